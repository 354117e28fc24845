#include "io/golly.hpp"

#include <utility>

#include "base/memory_cap.hpp"
#include "base/text.hpp"
#include "cells/queries.hpp"
#include "io/cell_walks.hpp"
#include "io/text/tokens.hpp"
#include "rule/rule_table.hpp"

namespace tilelife::detail {

bool RuleField::is_alive(std::uint64_t state) const {
  constexpr std::uint64_t kBoundaryState = 6;
  if (state >= states) {
    fail(ErrorKind::unsupported, "a cell has state {}, but {}", state,
         states == 2 ? "tilelife runs two-state rules only" : "the rule has no such state");
  }
  if (state == kBoundaryState && !replaced) {
    fail(ErrorKind::unsupported,
         "a cell has the boundary state F, which kills the cells that touch it, and no two-state "
         "rule does that; to read it as a dead cell, name the rule to run (--rule)");
  }
  return state % 2 == 1;
}

bool is_rule_comment(std::string_view text, std::string_view mark) {
  if (text.size() <= mark.size() || !text.starts_with(mark)) return false;
  text.remove_prefix(mark.size());
  if (is_blank(text[0])) return true;
  if (starts_with_word(text, "b") || starts_with_word(text, "s")) text.remove_prefix(1);
  return !text.empty() && (is_digit(text[0]) || text[0] == '/');
}

RuleField parse_rule_field(std::string_view text, const FileSettings& settings) {
  const std::string_view name = text.substr(0, text.find(':'));
  RuleField field{.replaced = settings.rule.has_value()};
  std::string_view base = trim(name);
  for (const auto& [suffix, states] :
       {std::pair<std::string_view, unsigned>{"history", 7}, {"super", 26}}) {
    if (field.states != 2 || !fold_spelling(base).ends_with(suffix)) continue;
    base.remove_suffix(suffix.size());
    field.states = states;
  }
  if (!field.replaced) field.rule = Rule(base);
  field.topology = Topology(trim(text.substr(name.size())));
  return field;
}

Pattern centred_cells_pattern(std::shared_ptr<const CellSet> cells, const RuleField& field) {
  const Point origin = file_origin(field.topology);
  cells = move_cells(std::move(cells), origin.x, origin.y);
  require_on_board(*cells, field.topology);
  return PatternAccess::make({.cells = cells, .rule = field.rule, .topology = field.topology});
}

PatternState toggle_background(PatternState state, const MemoryCap& cap) {
  if (has_live_background(state.rule, state.generation) && state.topology.is_bounded()) {
    state.cells = invert_cells(std::move(state.cells), cells_of(state.topology), cap);
  }
  return state;
}

}  // namespace tilelife::detail
