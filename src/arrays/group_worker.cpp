#include "arrays/group_worker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/bits.hpp"
#include "cells/view_access.hpp"
#include "engine/noise.hpp"
#include "engine/packed/surface.hpp"

namespace tilelife::detail {
namespace {

constexpr std::size_t kGroupBoards = GroupLayout::kBoards;

/// Noise takes rows of whole words of 32 cells.
std::size_t noisy_row_bits(const GroupLayout& layout) noexcept {
  return round_up(layout.width, 32);
}

std::size_t most_string_words(const GroupLayout& layout) noexcept {
  return kGroupBoards * round_up(ceil_div(noisy_row_bits(layout) * layout.height, 64), 8);
}

/// A load waits for an earlier store whose address agrees with its own in the low 12 bits.
std::size_t spare_words(const GroupLayout& layout) noexcept {
  return round_up(layout.words, 512) + 256;
}

/// Calls `copy(surface, row, bits)` for a board's rows, or once if they follow without gaps.
template <class Copy>
void for_each_run(ConstCellView board, const Kernels& kernels, std::uint64_t* string,
                  const Copy& copy) noexcept {
  const auto width = static_cast<std::int64_t>(board.width());
  if (!holds_bits(board) && board.y_stride() == board.x_stride() * width) {
    board = {board.data(), board.type(), board.width() * board.height(), 1, board.x_stride(), 0};
  }
  ArraySurface surface(board, kernels);
  const Rect cells = cells_of(board);
  for (std::int64_t y = 0; y < cells.bottom; ++y) {
    copy(surface, Rect{0, y, cells.right, y + 1},
         BitRows{bytes_of(string), 0, static_cast<std::size_t>(y * width)});
  }
}

}  // namespace

GroupWorker::GroupWorker(const Context& context, const GroupLayout& layout)
    : context_(context),
      kernels_(*context.kernels.batch),
      layout_(layout),
      scratch_(16 * (spare_words(layout) + most_string_words(layout))) {}

void GroupWorker::require_room(const Context& context, Size board, Uint128 groups) {
  // Clamped far beyond any cap, so that the sum cannot overflow.
  const auto words = [&](unsigned margin) {
    return std::min((Uint128{board.width} + margin) * (Uint128{board.height} + 3),
                    Uint128{1} << 64);
  };
  const Uint128 workers = groups > 1 ? context.executor.threads() : 1;
  context.cap.require(
      8 * (words(10) * groups + 4 * words(32) * workers),
      fmt::format("a batch of {}x{} boards, in groups of 64,", board.width, board.height));
}

GroupWorker::Strings GroupWorker::strings(std::size_t which, std::size_t row_bits) const noexcept {
  return {spare(2) + which * most_string_words(layout_),
          round_up(ceil_div(row_bits * layout_.height, 64), context_.kernels.lanes), row_bits};
}

std::uint64_t* GroupWorker::spare(std::size_t which) const noexcept {
  return reinterpret_cast<std::uint64_t*>(scratch_.data()) + which * spare_words(layout_);
}

// Once transposed, bit i of every string is word i / 64 of string i % 64.

void GroupWorker::take_apart(const std::uint64_t* group, const Strings& to) const noexcept {
  const GroupLayout layout = layout_;
  const auto [words, pitch, row_bits] = to;
  if (layout.width * layout.height != 64 * pitch) std::fill_n(words, kGroupBoards * pitch, 0);
  for (std::size_t y = 0; y < layout.height; ++y) {
    const std::uint64_t* cell = group + layout.origin + y * layout.pitch;
    for (std::size_t i = y * row_bits, end = i + layout.width; i < end;) {
      std::uint64_t* word = words + i % 64 * pitch + i / 64;
      const std::size_t run = std::min(end - i, 64 - i % 64);
#pragma GCC unroll 4
      for (std::size_t left = run; left != 0; --left, word += pitch) *word = *cell++;
      i += run;
    }
  }
  kernels_.transpose(words, pitch);
}

void GroupWorker::put_together(const Strings& from, std::uint64_t* group) const noexcept {
  const GroupLayout layout = layout_;
  const auto [words, pitch, row_bits] = from;
  kernels_.transpose(words, pitch);
  for (std::size_t y = 0; y < layout.height; ++y) {
    std::uint64_t* cell = group + layout.origin + y * layout.pitch;
    for (std::size_t i = y * row_bits, end = i + layout.width; i < end;) {
      const std::uint64_t* word = words + i % 64 * pitch + i / 64;
      const std::size_t run = std::min(end - i, 64 - i % 64);
#pragma GCC unroll 4
      for (std::size_t left = run; left != 0; --left, word += pitch) *cell++ = *word;
      i += run;
    }
  }
}

void GroupWorker::write(const ConstBatchView& boards, std::uint64_t* group,
                        std::size_t first) noexcept {
  const Strings bits = strings(0, layout_.width);
  if (boards.count != kGroupBoards) take_apart(group, bits);
  for (std::size_t i = 0; i < boards.count; ++i) {
    for_each_run(boards_of(boards, i, 1).first, context_.kernels, bits.of(first + i),
                 [](ArraySurface& board, const Rect& row, BitRows to) { board.read(row, to); });
  }
  put_together(bits, group);
}

void GroupWorker::read(const std::uint64_t* group, std::size_t first,
                       const BatchView& boards) noexcept {
  const Strings bits = strings(0, layout_.width);
  take_apart(group, bits);
  for (std::size_t i = 0; i < boards.count; ++i) {
    for_each_run(
        boards_of(boards, i, 1).first, context_.kernels, bits.of(first + i),
        [](ArraySurface& board, const Rect& row, BitRows from) { board.write(row, from); });
  }
}

void GroupWorker::count(const std::uint64_t* group, std::span<std::uint64_t> populations) noexcept {
  const Strings bits = strings(0, layout_.width);
  take_apart(group, bits);
  for (std::size_t i = 0; i < populations.size(); ++i) {
    populations[i] = context_.kernels.count_bits({bits.of(i), bits.pitch});
  }
}

void GroupWorker::step(std::uint64_t* group, const GroupConditions& conditions,
                       std::uint64_t generation, std::uint64_t generations) noexcept {
  const std::uint64_t* const result = advance(group, conditions, generation, generations);
  if (result != group) std::memcpy(group, result, 8 * layout_.words);
}

void GroupWorker::step(const ConstBatchView& in, const BatchView& out,
                       std::uint64_t generations) noexcept {
  write(in, spare(1), 0);
  read(advance(spare(1), {}, 0, generations), 0, out);
}

std::uint64_t* GroupWorker::advance(std::uint64_t* group, const GroupConditions& conditions,
                                    std::uint64_t generation, std::uint64_t generations) noexcept {
  if (conditions.odds != nullptr) take_apart(group, strings(0, noisy_row_bits(layout_)));
  const bool has_fixed_cells = conditions.dead != nullptr || conditions.alive != nullptr;
  std::uint64_t* next = spare(0);
  for (std::uint64_t done = 0; done < generations; ++done, std::swap(group, next)) {
    kernels_.step_group(layout_, group, next, context_.kernel_rule, conditions.own_rules);
    if (conditions.odds != nullptr) add_noise(next, conditions, generation + done);
    if (has_fixed_cells) {
      context_.kernels.noise->hold(next, conditions.dead, conditions.alive, layout_.words);
    }
  }
  return group;
}

// The first strings hold the old generation, and then the new one. They may be wrong at the fixed
// cells, but noise cannot show there.
void GroupWorker::add_noise(std::uint64_t* group, const GroupConditions& conditions,
                            std::uint64_t generation) noexcept {
  const Strings before = strings(0, noisy_row_bits(layout_));
  const Strings after = strings(1, before.row_bits);
  take_apart(group, after);
  for (std::size_t i = 0; i < conditions.noise_seeds.size(); ++i) {
    context_.kernels.noise->add_noise(*conditions.odds,
                                      noise_keys(conditions.noise_seeds[i], generation),
                                      {.before = bytes_of(before.of(i)),
                                       .after = bytes_of(after.of(i)),
                                       .count = layout_.height,
                                       .pitch = after.row_bits / 8,
                                       .width = layout_.width,
                                       .column = 0,
                                       .y = 0});
    std::copy_n(after.of(i), after.pitch, before.of(i));
  }
  put_together(after, group);
}

void GroupWorkers::for_each(std::size_t groups, std::uint64_t generations,
                            FunctionRef<void(GroupWorker& worker, std::size_t group)> work) {
  constexpr double kWordsInTask = 1 << 15;  // About 15 microseconds.
  const double worth = static_cast<double>(groups) * static_cast<double>(layout_.words) *
                       static_cast<double>(generations) / kWordsInTask;
  std::size_t tasks = std::min<std::size_t>(groups, 1);
  if (worth >= 2) {  // Asking oneTBB would take as long as a small step.
    const double most = 8.0 * context_.executor.threads();
    tasks = std::min(groups, static_cast<std::size_t>(std::min(worth, most)));
  }
  const std::size_t slots = tasks > 1 ? context_.executor.slots() : 1;
  if (workers_.size() < slots) workers_.resize(slots);
  // Before any work, so that a failure leaves every board as it was.
  for (std::size_t slot = 0; slot < slots; ++slot) {
    if (!workers_[slot]) workers_[slot].emplace(context_, layout_);
  }
  context_.executor.run(tasks, [&](std::size_t task, unsigned slot) {
    for (std::size_t i = groups * task / tasks; i < groups * (task + 1) / tasks; ++i) {
      work(*workers_[tasks > 1 ? slot : 0], i);
    }
  });
}

}  // namespace tilelife::detail
