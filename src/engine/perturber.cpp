#include "engine/perturber.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "cells/fixed_cells.hpp"
#include "engine/engine_table.hpp"
#include "engine/noise.hpp"
#include "engine/packed/surface.hpp"

namespace tilelife::detail {

Perturber::Perturber(const Context& context, const Rect& area, Size board)
    : context_(context),
      area_(area),
      board_(board),
      seed_(context.perturbation.noise_seed()),
      dead_(cut_mask(context.perturbation.keep_dead(), area, board)),
      alive_(cut_mask(context.perturbation.keep_alive(), area, board)) {
  if (context.perturbation.has_noise()) odds_ = noise_odds(context.perturbation);
}

Uint128 Perturber::bytes_needed(const Context& context, const Rect& area) noexcept {
  if (!context.perturbation.has_fixed_cells()) return 0;
  return 2 * Bitmap::bytes_needed(area.width(), area.height());
}

void Perturber::finish(const Bitmap& before, Bitmap& after, std::int64_t top, std::int64_t bottom,
                       std::uint64_t generation) const noexcept {
  if (odds_) {
    const NoiseKeys keys = noise_keys(seed_, generation);
    const Rect rows{area_.left, area_.top + top, area_.right, area_.top + bottom};
    for_each_wrapped_piece(rows, board_, [&](const Rect& piece, Point on_board) {
      const Rect part = piece.moved(-area_.left, -area_.top);
      if (part.width() != area_.width() || on_board.x % 32 != 0) {
        return add_noise_unaligned(before, after, part, on_board, keys);
      }
      context_.kernels.noise->add_noise(*odds_, keys,
                                        {.before = before.row(part.top),
                                         .after = after.row(part.top),
                                         .count = static_cast<std::size_t>(part.height()),
                                         .pitch = after.pitch(),
                                         .width = static_cast<std::size_t>(part.width()),
                                         .column = static_cast<std::uint32_t>(on_board.x / 32),
                                         .y = static_cast<std::uint32_t>(on_board.y)});
    });
  }
  hold(after, top, bottom);
}

void Perturber::finish(const Bitmap& before, Bitmap& after, std::uint64_t generation) const {
  constexpr std::int64_t kCellsInTask = 1 << 21;
  const std::int64_t height = after.height();
  const std::int64_t tasks = std::min(height, 1 + after.width() * height / (kCellsInTask / cost()));
  context_.executor.run(static_cast<std::size_t>(tasks), [&](std::size_t task, unsigned /*slot*/) {
    const auto band = static_cast<std::int64_t>(task);
    finish(before, after, even_split(height, tasks, band), even_split(height, tasks, band + 1),
           generation);
  });
}

void Perturber::hold(Bitmap& cells, std::int64_t top, std::int64_t bottom) const noexcept {
  const auto words_of = [top](const std::shared_ptr<const Bitmap>& mask) {
    return mask ? reinterpret_cast<const std::uint64_t*>(mask->row(top)) : nullptr;
  };
  context_.kernels.noise->hold(reinterpret_cast<std::uint64_t*>(cells.row(top)), words_of(dead_),
                               words_of(alive_),
                               static_cast<std::size_t>(bottom - top) * cells.pitch() / 8);
}

// The random words belong to the board's columns, so the cells are brought into line with those.
void Perturber::add_noise_unaligned(const Bitmap& before, Bitmap& after, const Rect& part,
                                    Point on_board, const NoiseKeys& keys) const noexcept {
  constexpr std::int64_t kWords = 1024;
  std::array<std::array<std::uint32_t, kWords>, 2> lined_up{};
  const BitRows old_rows{const_cast<std::uint8_t*>(before.row(0)), before.pitch()};
  const BitRows new_rows{after.row(0), after.pitch()};
  for (Rect tile = part; tile.left < part.right; tile.left = tile.right) {
    const std::int64_t x = on_board.x + tile.left - part.left;
    tile.right = std::min(part.right, tile.left + 32 * kWords - x % 32);
    const std::int64_t words = ceil_div(x % 32 + tile.width(), 32);
    const auto rows_in = [&](std::size_t i) {
      return BitRows{reinterpret_cast<std::uint8_t*>(lined_up[i].data()),
                     static_cast<std::size_t>(4 * words), static_cast<std::size_t>(x % 32)};
    };
    for (tile.top = part.top; tile.top < part.bottom; tile.top = tile.bottom) {
      tile.bottom = std::min(part.bottom, tile.top + kWords / words);
      copy_rows(context_.kernels, rows_in(0), old_rows.within(after.extent(), tile), tile);
      copy_rows(context_.kernels, rows_in(1), new_rows.within(after.extent(), tile), tile);
      context_.kernels.noise->add_noise(
          *odds_, keys,
          {.before = rows_in(0).data,
           .after = rows_in(1).data,
           .count = static_cast<std::size_t>(tile.height()),
           .pitch = rows_in(1).pitch,
           .width = static_cast<std::size_t>(32 * words),
           .column = static_cast<std::uint32_t>(x / 32),
           .y = static_cast<std::uint32_t>(on_board.y + tile.top - part.top)});
      copy_rows(context_.kernels, new_rows.within(after.extent(), tile), rows_in(1), tile);
    }
  }
}

void require_perturbable(const Perturbation& perturbation, const Topology& board,
                         const Options& options) {
  require_perturbable(perturbation, board);
  if (perturbation.empty()) return;
  if (const EngineInfo& info = engine_info(options.engine()); info.skips_cells) {
    fail(ErrorKind::unsupported, "the {} engine skips cells, so it cannot honour {}; choose {}",
         info.name, perturbation.has_noise() ? "noise" : "fixed cells",
         engines_where([](const EngineInfo& other) { return !other.skips_cells; }));
  }
  if (options.in_place() && perturbation.has_noise()) {
    fail(ErrorKind::unsupported,
         "noise needs each cell's old state beside its new one, so it cannot be stepped in place");
  }
}

}  // namespace tilelife::detail
