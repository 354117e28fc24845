#include "io/golly.hpp"

#include <utility>

#include "base/memory_cap.hpp"
#include "base/text.hpp"
#include "cells/queries.hpp"
#include "io/cell_walks.hpp"
#include "io/rule_search.hpp"
#include "io/text/tokens.hpp"
#include "rule/rule_table.hpp"

namespace tilelife::detail {

namespace {

/// Takes `History` or `Super` from the end of the name, and returns the states that it stands for.
unsigned cut_marking_suffix(std::string_view& name) {
  for (const auto& [suffix, states] :
       {std::pair<std::string_view, unsigned>{"history", 7}, {"super", 26}}) {
    if (!fold_spelling(name).ends_with(suffix)) continue;
    name.remove_suffix(suffix.size());
    return states;
  }
  return 2;
}

std::optional<Rule> as_table(std::string_view text) {
  try {
    const Rule rule(text);
    return rule.is_table() ? std::optional(rule) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

RuleField named_rule(std::string_view name, const FileSettings& settings) {
  std::string_view base = name;
  const unsigned states = cut_marking_suffix(base);
  if (settings.rule) {
    RuleField field = RuleField::given(settings);
    if (field.rule.is_table()) field.states = states;
    return field;
  }
  // An installed Golly comes last, so that a History file means the same on every machine.
  if (const std::optional<Rule> table = states != 2 ? as_table(base) : std::nullopt) {
    const std::optional<Rule> own = find_users_rule(name, settings);
    return own ? RuleField::of(*own) : RuleField{.rule = *table, .states = states};
  }
  return RuleField::of(seek_rule(name, settings));
}

}  // namespace

RuleField RuleField::given(const FileSettings& settings) {
  RuleField field = of(settings.rule.value_or(Rule()));
  field.replaced = settings.rule.has_value();
  return field;
}

unsigned RuleField::state_of(std::uint64_t state) const {
  constexpr std::uint64_t kBoundaryState = 6;
  if (state >= states) {
    fail(rule.is_table() ? ErrorKind::unsupported : ErrorKind::bad_input,
         "a cell has state {}, but the rule's states are 0 to {}", state, states - 1);
  }
  if (!rule.is_table()) return static_cast<unsigned>(state);
  if (state == kBoundaryState && !replaced) {
    fail(ErrorKind::unsupported,
         "a cell has the boundary state F, which kills the cells that touch it, and no two-state "
         "rule does that; name the rule to run (--rule), such as LifeHistory for all seven states, "
         "or B3/S23 to read it as a dead cell");
  }
  return state % 2;
}

bool is_rule_comment(std::string_view text, std::string_view mark) {
  if (text.size() <= mark.size() || !text.starts_with(mark)) return false;
  text.remove_prefix(mark.size());
  if (is_blank(text[0])) return true;
  if (starts_with_word(text, "b") || starts_with_word(text, "s")) text.remove_prefix(1);
  return !text.empty() && (is_digit(text[0]) || text[0] == '/');
}

RuleField parse_rule_field(std::string_view text, const FileSettings& settings) {
  const std::size_t colon = std::min(text.find(':'), text.size());
  const std::string_view name = trim(text.substr(0, colon));
  const std::optional<StoredRule>& stored = settings.stored_rule;
  const bool is_stored = stored && stored->label == name;
  RuleField field =
      is_stored && !settings.rule ? RuleField::of(stored->rule) : named_rule(name, settings);
  field.topology = Topology(trim(text.substr(colon)));
  if (!is_stored) field.topology = golly_grid(name, field.topology);
  return field;
}

std::string rule_field_of(const Rule& rule, const Topology& topology) {
  return rule_label(rule) + to_string(topology);
}

Pattern centred_cells_pattern(std::shared_ptr<const CellSet> cells, const RuleField& field) {
  const Point origin = file_origin(field.topology);
  cells = move_cells(std::move(cells), origin.x, origin.y);
  require_on_board(*cells, field.topology);
  return PatternAccess::make({.cells = cells, .rule = field.rule, .topology = field.topology});
}

PatternState toggle_background(PatternState state, const MemoryCap& cap) {
  if (has_b0(state.rule) && has_live_background(state.rule, state.generation) &&
      state.topology.is_bounded()) {
    state.cells = invert_cells(std::move(state.cells), cells_of(state.topology), cap);
  }
  return state;
}

}  // namespace tilelife::detail
