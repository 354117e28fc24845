#include "engine/state_backend.hpp"

#include <array>
#include <bit>
#include <vector>

#include "cells/digest.hpp"
#include "cells/queries.hpp"
#include "cells/states.hpp"
#include "engine/measures/number_rows.hpp"
#include "engine/state_arrays.hpp"

namespace tilelife::detail {

Uint128 StateBackend::population() const { return count_live(*snapshot(), kPlane); }
Rect StateBackend::bounds() const { return live_bounds(*snapshot(), kPlane); }
std::uint64_t StateBackend::digest() const { return digest_of(*snapshot(), kPlane); }

Uint128 StateBackend::distance(const CellSet& other) const {
  return count_differences(*snapshot(), other);
}

void StateBackend::read(Point origin, CellView out) const {
  check_view(out);
  if (out.empty()) return;
  const Rect window = checked_rect(origin.x, origin.y, out.width(), out.height());
  const Rect area = window.intersection(cells_of(context_.topology));
  if (area != window) clear_view(out);
  if (area.empty()) return;
  std::vector<std::uint8_t> row(static_cast<std::size_t>(area.width()));
  std::vector<std::uint64_t> live(ceil_div(row.size(), 64));
  for (std::int64_t y = area.top; y < area.bottom; ++y) {
    read_states({area.left, y}, row);
    const Point first{area.left - origin.x, y - origin.y};
    if (holds_bits(out)) {
      context_.kernels.pack[0]({row.data(), 0, live.data(), 0, row.size(), 1});
      write_view(out, first, row.size(), bytes_of(live.data()), 0);
    } else {
      store_numbers(context_.kernels, row.data(), row.size(), out, first);
    }
  }
}

void StateBackend::write(Point origin, ConstCellView cells) {
  std::vector<std::uint8_t> row(cells.width());
  for (std::int64_t y = 0; y < cells_of(cells).bottom; ++y) {
    load_states(context_.kernels, cells, {0, y}, row);
    write_states({origin.x, origin.y + y}, row);
  }
}

void StateBackend::place(const CellSet& cells) {
  for_each_state_word(cells, kPlane, [&](const StateWord& word) {
    const std::uint64_t live = word.live();
    const int first = std::countr_zero(live);
    const Point start{word.first.x + first, word.first.y};
    std::array<std::uint8_t, 64> row;
    const std::span part = std::span(row).first(64 - std::countl_zero(live) - first);
    read_states(start, part);
    for (std::uint64_t left = live; left != 0; left &= left - 1) {
      const int i = std::countr_zero(left);
      part[i - first] = static_cast<std::uint8_t>(word.state(i));
    }
    write_states(start, part);
  });
}

void StateBackend::combine(Operation operation, const CellSet& other) {
  if (context_.rule.states() == 2) return combine_by_rows(operation, other);
  const WordList mask(other, context_.cap);
  for_each_state(*snapshot(), kPlane, [&](Point cell, unsigned /*state*/) {
    if (mask.contains(cell) == (operation == Operation::and_not))
      write_states(cell, std::array<std::uint8_t, 1>{});
  });
}

}  // namespace tilelife::detail
