#include "rule/diagram/possibilities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include "base/fail.hpp"

namespace tilelife::detail {
namespace {

bool is_about_neighbour(const Question& question) noexcept {
  return question.kind == Question::Kind::cell && (question.dx != 0 || question.dy != 0);
}

std::int64_t count_in(const StateSet& set, std::span<const unsigned> states) {
  return std::ranges::count_if(states, [&](unsigned state) { return set.has(state); });
}

std::string spell(const Answered& given) {
  const auto& [question, answer] = given;
  switch (question.kind) {
    case Question::Kind::cell:
      if (!is_about_neighbour(question)) return fmt::format("state = {}", answer);
      return fmt::format("at({}, {}) = {}", question.dx, question.dy, answer);
    case Question::Kind::count:
      return fmt::format("count({}) = {}", fmt::join(question.states.list(), ", "), answer);
    case Question::Kind::x_odd: return fmt::format("x_odd = {}", answer != 0);
    case Question::Kind::y_odd: return fmt::format("y_odd = {}", answer != 0);
    default: return fmt::format("generation_odd = {}", answer != 0);
  }
}

}  // namespace

Possibilities::Possibilities(const RuleShape& shape, std::span<const Answered> given,
                             std::int64_t& budget)
    : shape_(shape), given_(given), budget_(budget) {
  for (const auto& [question, answer] : given) {
    if (is_about_neighbour(question)) known_neighbours_.push_back(answer);
  }
  sums_.push_back({shape.neighbours() - std::ssize(known_neighbours_)});
  std::vector<const StateSet*> counted;
  for (const auto& [question, answer] : given) {
    if (question.kind != Question::Kind::count) continue;
    sums_.push_back({answer - count_in(question.states, known_neighbours_)});
    counted.push_back(&question.states);
  }

  // The groups that are in no count come last, and so take the cells that are left.
  std::map<std::uint64_t, Group, std::greater<>> by_counts;
  static_assert(Rule::kMaxQuestions <= 64);
  for (unsigned state = 0; state < shape.states; ++state) {
    std::uint64_t counts = 0;
    for (const StateSet* const states : counted) counts = 2 * counts + (states->has(state) ? 1 : 0);
    by_counts[counts].states.push_back(state);
  }
  for (auto& [counts, group] : by_counts) {
    for (std::size_t sum = 0; sum < sums_.size(); ++sum) {
      if (sum != 0 && !counted[sum - 1]->has(group.states[0])) continue;
      group.sums.push_back(sum);
      sums_[sum].last_group = groups_.size();
    }
    groups_.push_back(std::move(group));
  }
}

template <class Take>
bool Possibilities::search(std::size_t group, const Take& take) {
  if (group == groups_.size()) return take();
  Group& own = groups_[group];
  std::int64_t least = 0;
  std::int64_t most = std::numeric_limits<std::int64_t>::max();
  for (const std::size_t sum : own.sums) {
    most = std::min(most, sums_[sum].left);
    if (sums_[sum].last_group == group) least = std::max(least, sums_[sum].left);
  }
  bool goes_on = true;
  for (own.cells = least; goes_on && own.cells <= most; ++own.cells) {
    if (--budget_ < 0) {
      fail(ErrorKind::limit, "the rule's function counts too many sets of states that overlap");
    }
    for (const std::size_t sum : own.sums) sums_[sum].left -= own.cells;
    goes_on = search(group + 1, take);
    for (const std::size_t sum : own.sums) sums_[sum].left += own.cells;
  }
  return goes_on;
}

std::vector<std::uint32_t> Possibilities::counts_of(const StateSet& states) {
  std::vector<std::int64_t> members;
  for (const Group& group : groups_) members.push_back(count_in(states, group.states));
  // Each way gives a range of counts, whose ends are marked.
  std::map<std::int64_t, std::int64_t> ends;
  search(0, [&, known = count_in(states, known_neighbours_)] {
    std::int64_t least = known;
    std::int64_t most = known;
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      least += members[i] == std::ssize(groups_[i].states) ? groups_[i].cells : 0;
      most += members[i] != 0 ? groups_[i].cells : 0;
    }
    ends[least] = std::max(ends[least], most);
    return true;
  });
  std::vector<std::uint32_t> counts;
  for (std::int64_t next = 0; const auto& [least, most] : ends) {
    for (next = std::max(next, least); next <= most; ++next) {
      counts.push_back(static_cast<std::uint32_t>(next));
    }
  }
  return counts;
}

std::vector<std::uint32_t> Possibilities::answers_to(const Question& question) {
  if (question.kind == Question::Kind::count) return counts_of(question.states);
  std::vector<std::uint32_t> answers(question.answers(shape_));
  std::iota(answers.begin(), answers.end(), 0);
  if (!is_about_neighbour(question) || sums_.size() == 1) return answers;
  StateSet possible;
  search(0, [&] {
    for (const Group& group : groups_) {
      if (group.cells == 0 || possible.has(group.states[0])) continue;
      for (const unsigned state : group.states) possible.add(state);
    }
    return true;
  });
  std::erase_if(answers, [&](std::uint32_t state) { return !possible.has(state); });
  return answers;
}

std::string Possibilities::draw() {
  std::vector<unsigned> unknown;
  search(0, [&] {
    for (const Group& group : groups_) unknown.insert(unknown.end(), group.cells, group.states[0]);
    return false;
  });
  std::string lines;
  auto next = unknown.begin();
  for (int dy = -1; dy <= 1; ++dy) {
    lines += "\n   ";
    for (int dx = -1; dx <= 1; ++dx) {
      const auto known = std::ranges::find(given_, Question::about(dx, dy), &Answered::question);
      if (!shape_.sees(dx, dy)) {
        lines += "   .";
      } else if (known != given_.end()) {
        lines += fmt::format("{:4}", known->answer);
      } else {
        lines += fmt::format("{:4}", dx == 0 && dy == 0 ? 0 : *next++);
      }
    }
  }
  return lines;
}

std::string Possibilities::describe() {
  std::vector<std::string> answers;
  std::ranges::transform(given_, std::back_inserter(answers), spell);
  const std::string cell =
      answers.empty() ? "any cell" : fmt::format("a cell with {}", fmt::join(answers, ", "));
  return shape_.radius == 1 ? cell + ", such as the middle one here:" + draw() : cell;
}

}  // namespace tilelife::detail
