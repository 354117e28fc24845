#include "rule/diagram/diagram.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace tilelife {
namespace detail {
namespace {

constexpr std::array<std::string_view, 4> kNeighbourhoodNames{"moore", "von_neumann", "hexagonal",
                                                              "circular"};

}  // namespace

void RuleShape::check() const {
  if (states < 2 || states > Rule::kMaxStates) {
    fail(ErrorKind::bad_input, "a rule has from 2 to {} states, not {}", Rule::kMaxStates, states);
  }
  if (radius < 1 || std::cmp_greater(radius, Rule::kMaxRadius)) {
    fail(ErrorKind::bad_input, "a rule's radius is from 1 to {}, not {}", Rule::kMaxRadius, radius);
  }
  to_string(neighbourhood);
}

std::array<int, 2> RuleShape::row(int dy) const noexcept {
  int reach = radius;
  switch (neighbourhood) {
    case Neighbourhood::moore: break;
    case Neighbourhood::von_neumann: reach -= std::abs(dy); break;
    case Neighbourhood::hexagonal: return {std::max(0, dy) - radius, std::min(0, dy) + radius};
    case Neighbourhood::circular:
      reach = static_cast<int>(std::sqrt(radius * (radius + 1) - dy * dy));
  }
  return {-reach, reach};
}

bool RuleShape::sees(int dx, int dy) const noexcept {
  return -radius <= dy && dy <= radius && row(dy)[0] <= dx && dx <= row(dy)[1];
}

std::uint32_t RuleShape::neighbours() const noexcept {
  int cells = 0;
  for (int dy = -radius; dy <= radius; ++dy) cells += row(dy)[1] - row(dy)[0] + 1;
  return static_cast<std::uint32_t>(cells - 1);
}

std::vector<unsigned> StateSet::list() const {
  std::vector<unsigned> states;
  for (unsigned state = 0; state < Rule::kMaxStates; ++state) {
    if (has(state)) states.push_back(state);
  }
  return states;
}

std::uint32_t Question::answers(const RuleShape& shape) const noexcept {
  if (kind == Kind::cell) return shape.states;
  return kind == Kind::count ? shape.neighbours() + 1 : 2;
}

bool Diagram::asks(Question::Kind kind) const noexcept {
  return std::ranges::find(questions_, kind, &Question::kind) != questions_.end();
}

bool Diagram::keeps_space_empty() const {
  std::vector<bool> stays_empty(end());
  stays_empty[0] = true;
  for (Ref node = kFirstNode; node < end(); ++node) {
    const Question& question = questions_[question_of(node)];
    const bool is_full = question.kind == Question::Kind::count && question.states.has(0);
    const bool is_open = question.kind > Question::Kind::count;
    stays_empty[node] = ((is_full && !is_open) || stays_empty[branches(node).front().next]) &&
                        (!(is_full || is_open) || stays_empty[branches(node).back().next]);
  }
  return stays_empty[root_];
}

bool operator==(const Diagram& a, const Diagram& b) noexcept {
  return a.shape_ == b.shape_ && a.root_ == b.root_ && a.nodes_ == b.nodes_ &&
         a.branches_ == b.branches_ && a.questions_ == b.questions_;
}

Rule RuleAccess::make(const Table& table) noexcept {
  Rule rule;
  rule.table_ = table;
  return rule;
}

Rule RuleAccess::make(Diagram diagram) {
  Rule rule = make(Table{});
  rule.diagram_ = std::make_shared<const Diagram>(std::move(diagram));
  return rule;
}

Rule with_labels(const Rule& rule, std::string name, std::vector<std::uint32_t> colours) {
  if (rule.is_table()) return rule;
  Diagram diagram = *diagram_of(rule);
  diagram.name = std::move(name);
  diagram.colours = std::move(colours);
  return RuleAccess::make(std::move(diagram));
}

}  // namespace detail

std::string to_string(Neighbourhood neighbourhood) {
  return detail::name_at(static_cast<std::size_t>(neighbourhood), detail::kNeighbourhoodNames,
                         "neighbourhood");
}

Neighbourhood parse_neighbourhood(std::string_view name) {
  return static_cast<Neighbourhood>(
      detail::find_name(name, detail::kNeighbourhoodNames, "neighbourhood"));
}

unsigned Rule::states() const noexcept { return diagram_ ? diagram_->shape().states : 2; }

unsigned Rule::radius() const noexcept {
  return diagram_ ? static_cast<unsigned>(diagram_->shape().radius) : 1;
}

bool Rule::has_chance() const noexcept {
  return diagram_ && diagram_->asks(detail::Question::Kind::below);
}

std::vector<std::string> Rule::fields() const {
  if (!diagram_) return {};
  std::set<std::string> names;
  for (const detail::Question& question : diagram_->questions()) {
    names.insert(question.threshold.fields.begin(), question.threshold.fields.end());
  }
  return {names.begin(), names.end()};
}

std::vector<std::uint32_t> Rule::colours() const {
  return diagram_ ? diagram_->colours : std::vector<std::uint32_t>();
}

bool Rule::has_diagram_of(const Rule& other) const noexcept {
  return diagram_ && other.diagram_ && *diagram_ == *other.diagram_;
}

}  // namespace tilelife
