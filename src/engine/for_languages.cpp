#include "cells/for_languages.hpp"

#include <cmath>
#include <cstdint>
#include <vector>

#include "base/memory_cap.hpp"
#include "cells/fixed_cells.hpp"
#include "engine/measures/number_rows.hpp"
#include "rule/diagram/builder.hpp"

namespace tilelife::detail {

Pattern pattern_with_any_states(ConstCellView cells) {
  constexpr unsigned kLastState = Rule::kMaxStates - 1;
  check_view(cells);
  const auto are_up_to = [&](unsigned last) {
    return !find_misfit(kernels_for({}), cells, last, /*are_whole=*/true);
  };
  if (cells.empty() || holds_bits(cells) || are_up_to(1)) return Pattern(cells, Rule());
  const Rule with_all_states = DiagramBuilder({.states = Rule::kMaxStates}).finish(0);
  if (are_up_to(kLastState)) return Pattern(cells, with_all_states);

  require_default_room(Uint128{cells.width()} * cells.height(), "a copy of the array");
  std::vector<std::uint8_t> states;
  states.reserve(cells.width() * cells.height());
  for (Point cell; cell.y < cells_of(cells).bottom; ++cell.y) {
    for (cell.x = 0; cell.x < cells_of(cells).right; ++cell.x) {
      const double value = number_at(cells, cell);
      const bool is_state = value >= 0 && value <= kLastState && value == std::floor(value);
      states.push_back(static_cast<std::uint8_t>(is_state ? value : kLastState));
    }
  }
  return Pattern(ConstCellView(states.data(), cells.width(), cells.height()), with_all_states);
}

void share_field(Perturbation& to, std::string_view new_name, const Perturbation& from,
                 std::string_view name) {
  check_field_name(new_name);
  auto field = PerturbationAccess::field(from, name);
  PerturbationAccess::edit_fields(to)[std::string(new_name)] = std::move(field);
}

Perturbation keeping_fields(Perturbation given, const Perturbation& own, const Rule& rule) {
  for (const std::string& name : rule.fields()) {
    if (PerturbationAccess::fields(own).contains(name) &&
        !PerturbationAccess::fields(given).contains(name)) {
      share_field(given, name, own, name);
    }
  }
  return given;
}

bool asks_if_generation_is_odd(const Rule& rule) noexcept {
  return !rule.is_table() && diagram_of(rule)->asks(Question::Kind::generation_odd);
}

}  // namespace tilelife::detail
