#include "rule/file/transitions.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace tilelife::detail {
namespace {

constexpr std::size_t kStepsOfLookup = 32;  // In a large hash table.

constexpr char32_t entry_of(std::uint32_t pattern, unsigned result) {
  return pattern << 8 | result;
}
constexpr std::uint32_t pattern_in(char32_t entry) { return entry >> 8; }
constexpr unsigned result_in(char32_t entry) { return entry % 256; }

StateSet common_states(StateSet a, const StateSet& b) noexcept {
  for (std::size_t i = 0; i < a.words.size(); ++i) a.words[i] &= b.words[i];
  return a;
}

/// Makes more of the lists that mean the same equal. The last pattern matches everything.
void tidy_list(std::u32string& list) {
  const char32_t last = list.back();
  while (!list.empty() && result_in(list.back()) == result_in(last)) list.pop_back();
  for (auto run = list.begin(); run != list.end();) {
    const auto end = std::find_if(
        run, list.end(), [&](char32_t entry) { return result_in(entry) != result_in(*run); });
    std::sort(std::exchange(run, end), end);
  }
  list.push_back(last);
}

}  // namespace

void TableEffort::refuse() const {
  fail(ErrorKind::limit, "the table is too large: to compile it would take {}",
       bytes_ > kMostBytes ? "over " + describe_bytes(kMostBytes) : "too long");
}

Transitions::Transitions(OrderedBuilder& builder, bool in_any_order, TableEffort& effort)
    : builder_(builder),
      cells_(builder.neighbours()),
      in_any_order_(in_any_order),
      effort_(effort),
      links_(1),
      pattern_visits_(1) {
  StateSet all;
  for (unsigned state = 0; state < builder.states(); ++state) all.add(state);
  number_of(all);
  // So the patterns up to cells_.size() are those that match everything.
  for (Pattern rest = 0; rest < cells_.size(); ++rest) link(0, rest);
}

Transitions::Set Transitions::number_of(const StateSet& states) {
  const auto [known, is_new] = set_numbers_.try_emplace(states, static_cast<Set>(sets_.size()));
  if (is_new) {
    effort_.keep(128);
    std::uint64_t size = 0;
    for (const std::uint64_t word : states.words) size += std::popcount(word);
    sets_.push_back(states);
    set_ranks_.push_back(size << 32 | known->second);
    set_visits_.push_back(0);
  }
  return known->second;
}

Transitions::Pattern Transitions::link(Set first, Pattern rest) {
  effort_.work(kStepsOfLookup / 4);
  const auto [known, is_new] =
      patterns_.try_emplace(std::uint64_t{first} << 32 | rest, static_cast<Pattern>(links_.size()));
  if (is_new) {
    effort_.keep(96);  // This also keeps a pattern within the 24 bits of an entry.
    links_.push_back({first, rest});
    pattern_visits_.push_back(0);
  }
  return known->second;
}

void Transitions::add(Set own, std::span<Set> neighbours, unsigned result) {
  if (in_any_order_) std::ranges::sort(neighbours, {}, [&](Set set) { return set_ranks_[set]; });
  Pattern pattern = 0;
  for (std::size_t i = neighbours.size(); i-- != 0;) pattern = link(neighbours[i], pattern);
  rows_.emplace_back(own, entry_of(pattern, result));
}

std::span<const Transitions::Link> Transitions::choices(Pattern pattern) const {
  return in_any_order_ ? std::span(choices_[pattern]) : std::span(links_).subspan(pattern, 1);
}

void Transitions::list_choices(Pattern pattern) {
  if (choices_.size() <= pattern) choices_.resize(links_.size());
  if (pattern == 0 || !choices_[pattern].empty()) return;
  const Link whole = links_[pattern];
  list_choices(whole.rest);
  std::vector<Link> all{whole};
  for (const Link other : choices_[whole.rest]) {
    if (other.first != whole.first) all.push_back({other.first, link(whole.first, other.rest)});
  }
  effort_.keep(64);
  choices_[pattern] = std::move(all);
}

/// Gives false once a pattern matches everything, so that no later one can matter.
bool Transitions::append(List& list, Pattern pattern, unsigned result) {
  if (std::exchange(pattern_visits_[pattern], visit_) != visit_) {
    list.push_back(entry_of(pattern, result));
  }
  return pattern > cells_.size();
}

Transitions::List Transitions::after(const List& list, unsigned state) {
  List next;
  ++visit_;
  for (const char32_t entry : list) {
    const std::span<const Link> all = choices(pattern_in(entry));
    effort_.work(all.size());
    for (auto choice = all.begin(); choice != all.end(); ++choice) {
      const StateSet& set = sets_[choice->first];
      // To give the cell a wider set than it needs leaves less for the other cells.
      const auto is_narrower = [&](Link other) {
        const StateSet& narrow = sets_[other.first];
        return narrow.has(state) && common_states(narrow, set) == narrow;
      };
      if (!set.has(state) || std::any_of(all.begin(), choice, is_narrower)) continue;
      if (!append(next, choice->rest, result_in(entry))) return next;
    }
  }
  return next;
}

std::vector<StateSet> Transitions::states_told_apart(const List& list) {
  std::vector<StateSet> groups{sets_[0]};
  ++visit_;
  for (const char32_t entry : list) {
    if (in_any_order_) list_choices(pattern_in(entry));
    for (const Link choice : choices(pattern_in(entry))) {
      if (std::exchange(set_visits_[choice.first], visit_) == visit_) continue;
      effort_.work(groups.size());
      for (std::size_t i = groups.size(); i-- != 0;) {
        const StateSet inside = common_states(groups[i], sets_[choice.first]);
        if (inside == StateSet() || inside == groups[i]) continue;
        for (std::size_t w = 0; w < inside.words.size(); ++w) groups[i].words[w] ^= inside.words[w];
        groups.push_back(inside);
      }
    }
  }
  return groups;
}

Ref Transitions::node_of(List list, std::size_t cell) {
  effort_.work(kStepsOfLookup + 4 * list.size());
  tidy_list(list);
  if (list.size() == 1) return result_in(list[0]);
  if (const auto known = nodes_.find(list); known != nodes_.end()) return known->second;
  std::vector<Ref> next(builder_.states());
  for (const StateSet& group : states_told_apart(list)) {
    std::optional<Ref> child;
    effort_.work(next.size() / 4);
    for (unsigned state = 0; state < next.size(); ++state) {
      if (!group.has(state)) continue;
      if (!child) child = node_of(after(list, state), cell + 1);
      next[state] = *child;
    }
  }
  const Ref node = builder_.ask(cells_[cell], next);
  effort_.keep(160 + sizeof(char32_t) * list.capacity() + sizeof(Ref) * next.size());
  return nodes_[std::move(list)] = node;
}

Rule Transitions::finish() {
  std::vector<Ref> roots(builder_.states());
  for (unsigned own = 0; own < roots.size(); ++own) {
    effort_.work(rows_.size());
    List list;
    ++visit_;
    const bool is_open = std::ranges::all_of(rows_, [&](const auto& row) {
      return !sets_[row.first].has(own) ||
             append(list, pattern_in(row.second), result_in(row.second));
    });
    if (is_open) append(list, static_cast<Pattern>(cells_.size()), own);
    roots[own] = node_of(std::move(list), 0);
  }
  return builder_.finish(std::move(roots));
}

}  // namespace tilelife::detail
