#include "engine/state_arrays.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "cells/states.hpp"
#include "engine/measures/number_rows.hpp"

namespace tilelife::detail {

void require_states(const Kernels& kernels, ConstCellView cells, const Rule& rule, Point origin) {
  if (rule.is_table() || holds_bits(cells)) return;
  if (const auto misfit = find_misfit(kernels, cells, rule.states() - 1, /*are_whole=*/true)) {
    refuse_state({origin.x + misfit->x, origin.y + misfit->y}, number_at(cells, *misfit),
                 rule.states());
  }
}

void require_room_for_states(ConstCellView cells, const Rule& rule) {
  if (rule.states() == 2 || !holds_bits(cells)) return;
  fail(ErrorKind::bad_input, "an array of bits cannot hold the rule's {} states", rule.states());
}

void load_states(const Kernels& kernels, ConstCellView cells, Point first,
                 std::span<std::uint8_t> states, unsigned mask) noexcept {
  if (holds_bits(cells)) {
    for (std::size_t i = 0; i < states.size(); ++i) {
      states[i] = cells(first.x + i, first.y) ? mask & 1 : 0;
    }
    return;
  }
  for_each_adjacent_run(cells, first, states.size(),
                        [&](const void* elements, std::size_t done, std::size_t count) {
                          kernels.counting->load[static_cast<std::size_t>(cells.type())](
                              elements, count, mask, &states[done]);
                        });
}

void read_plane(const Kernels& kernels, ConstCellView cells, std::int64_t x, std::size_t count,
                std::size_t plane, BitRows to) noexcept {
  std::array<std::uint8_t, kNumbersAtOnce> bytes;
  for (std::int64_t y = 0; y < cells_of(cells).bottom; ++y, to.data += to.pitch) {
    for (std::size_t done = 0; done < count; done += bytes.size()) {
      const std::span part = std::span(bytes).first(std::min(bytes.size(), count - done));
      load_states(kernels, cells, {x + static_cast<std::int64_t>(done), y}, part, 1U << plane);
      kernels.pack[0]({part.data(), 0, reinterpret_cast<std::uint64_t*>(to.data) + done / 64, 0,
                       part.size(), 1});
    }
  }
}

void add_plane(const Kernels& kernels, CellView cells, std::int64_t x, std::size_t count,
               std::size_t plane, BitRows from) noexcept {
  std::array<std::uint8_t, kNumbersAtOnce> bytes;
  std::array<std::uint64_t, kNumbersAtOnce / 64> words{};
  for (std::int64_t y = 0; y < cells_of(cells).bottom; ++y, from.data += from.pitch) {
    for (std::size_t done = 0; done < count; done += bytes.size()) {
      const std::size_t part = std::min(bytes.size(), count - done);
      copy_bits(bytes_of(words.data()), 0, from.data, from.bit + done, part);
      kernels.counting->sum_strings(words.data(), 0, 1, /*is_binary=*/false, bytes.data(),
                                    ceil_div(part, 64));
      store_numbers(kernels, bytes.data(), part, cells, {x + static_cast<std::int64_t>(done), y},
                    /*weight=*/1 << plane);
    }
  }
}

}  // namespace tilelife::detail
