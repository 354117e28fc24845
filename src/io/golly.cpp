#include "io/golly.hpp"

#include <utility>

#include "core/moved_cells.hpp"
#include "core/rule_table.hpp"
#include "core/text.hpp"
#include "io/inverted_cells.hpp"
#include "io/words.hpp"

namespace tilelife::detail {

RuleField parse_rule_field(std::string_view text, const FileSettings& settings) {
  const std::string_view name = text.substr(0, text.find(':'));
  RuleField field{.history = fold_spelling(name) == "lifehistory"};
  if (!field.history && !settings.rule) field.rule = Rule(trim(name));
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
