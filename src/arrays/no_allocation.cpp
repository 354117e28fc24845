// Stepping in place with no memory but the stack. A few rows at a time are packed, stepped by the
// direct kernel and written back, while the old rows that the next ones need stay packed.
//
// A very wide array is taken in strips. The strips on both sides of a seam need each other's old
// cells, so until the generation is complete, an element at a seam holds 2 * old + new.

#include <algorithm>
#include <array>

#include "arrays/array_checks.hpp"
#include "base/fail.hpp"
#include "cells/view_access.hpp"
#include "engine/packed/surface.hpp"
#include "rule/rule_table.hpp"
#include "tilelife/step.hpp"

namespace tilelife {
namespace detail {
namespace {

constexpr std::int64_t kWidestStrip = 16384;  // That takes 27 KiB of the stack.

class StackStepper {
 public:
  StackStepper(ArraySurface& cells, const Rule& rule, Boundary boundary)
      : cells_(cells), board_(cells.extent()), rule_(rule), torus_(boundary == Boundary::torus) {}

  void run(std::uint64_t generations) {
    for (; generations != 0; --generations) {
      for (left_ = 0; left_ < board_.right; left_ += kWidestStrip) step_strip();
      for (left_ = 0; left_ + kWidestStrip < board_.right; left_ += kWidestStrip) {
        for (std::int64_t y = 0; y < board_.bottom; ++y) {
          for (const std::int64_t x : seams()) set_element({x, y}, element({x, y}) % 2);
        }
      }
    }
  }

 private:
  static constexpr std::int64_t kRows = BitBand::kGroupRows;

  // A packed row has a word for the cell before the strip, the strip, and the cell after it.
  static constexpr std::size_t kMostWords = kWidestStrip / 64 + 2;

  void step_strip() {
    right_ = std::min(left_ + kWidestStrip, board_.right);
    words_ = std::max(static_cast<std::size_t>(right_ - left_) / 64 + 2, kernels_.lanes + 1);
    std::fill_n(in_.data(), (kRows + 2) * words_, 0);
    if (torus_) pack(board_.bottom - 1, in(0));
    pack(0, in(1));
    std::copy_n(in(1), words_, first_row_.data());
    if (!torus_) std::fill_n(first_row_.data(), words_, 0);

    for (std::int64_t top = 0; top < board_.bottom; top += kRows) {
      for (std::int64_t y = top + 1; y <= std::min(top + kRows, board_.bottom); ++y) {
        if (y < board_.bottom) pack(y, in(y - top + 1));
        if (y == board_.bottom) std::copy_n(first_row_.data(), words_, in(y - top + 1));
      }
      kernels_.step_direct({.in = in_.data(),
                            .out = out_.data(),
                            .pitch_words = words_,
                            .width = 64 * words_,
                            .height = kRows + 2,
                            .top = 1,
                            .bottom = kRows + 1,
                            .wrap = false,
                            .bypass_cache = false},
                           rule_);
      unpack({left_, top, right_, std::min(top + kRows, board_.bottom)});
      std::copy_n(in(kRows), 2 * words_, in(0));
    }
  }

  void pack(std::int64_t y, std::uint64_t* row) const {
    cells_.read({left_, y, right_, y + 1}, {bytes_of(row + 1), 0});
    const auto was_alive = [&](std::int64_t x) -> std::uint8_t {
      if (!torus_ && (x < 0 || x == board_.right)) return 0;
      x = floor_mod(x, board_.right);
      return (x < left_ ? element({x, y}) >= 2 : bool{cells_.row(y)(x, 0)}) ? 1 : 0;
    };
    const std::uint8_t after = was_alive(right_);
    row[0] = std::uint64_t{was_alive(left_ - 1)} << 63;
    copy_bits(bytes_of(row + 1), static_cast<std::size_t>(right_ - left_), &after, 0, 1);
  }

  void unpack(const Rect& area) {
    cells_.write(area, {bytes_of(&out_[words_ + 1]), 8 * words_});
    if (right_ == board_.right) return;
    for (std::int64_t y = area.top; y < area.bottom; ++y) {
      for (const std::int64_t x : seams()) {
        const bool old = test_bit(bytes_of(in(y - area.top + 1) + 1), x - left_);
        set_element({x, y}, element({x, y}) + (old ? 2 : 0));
      }
    }
  }

  /// The columns of a strip, other than the last, that later strips may need.
  [[nodiscard]] std::array<std::int64_t, 2> seams() const {
    return {left_, left_ + kWidestStrip - 1};
  }

  [[nodiscard]] int element(Point cell) const {
    const CellView row = cells_.row(cell.y);
    return with_cell_type(row.type(), [&]<class T>(T /*zero*/) {
      return static_cast<int>(load_element<T>(address_of(row, {cell.x, 0})));
    });
  }

  void set_element(Point cell, int value) const {
    const CellView row = cells_.row(cell.y);
    with_cell_type(row.type(), [&]<class T>(T /*zero*/) {
      store_element(address_of(row, {cell.x, 0}), static_cast<T>(value));
    });
  }

  std::uint64_t* in(std::int64_t row) { return &in_[static_cast<std::size_t>(row) * words_]; }

  ArraySurface& cells_;
  Rect board_;
  KernelRule rule_;
  bool torus_;
  const Kernels& kernels_ = kernels_for({});
  std::int64_t left_ = 0;
  std::int64_t right_ = 0;
  std::size_t words_ = 0;
  std::array<std::uint64_t, (kRows + 2) * kMostWords> in_;
  std::array<std::uint64_t, (kRows + 1) * kMostWords> out_;
  std::array<std::uint64_t, kMostWords> first_row_;  // As the last row sees it.
};

}  // namespace
}  // namespace detail

void step_in_place(std::vector<std::vector<int>>& board, std::uint64_t generations,
                   const Rule& rule, Boundary boundary) {
  detail::require_array_boundary(boundary);
  detail::last_generation(0, generations);
  if (!detail::check_rows(board)) return;
  detail::ArraySurface surface(board, detail::kernels_for({}));
  detail::StackStepper(surface, rule, boundary).run(generations);
}

void step_in_place(CellView cells, std::uint64_t generations, const Rule& rule, Boundary boundary) {
  detail::require_array_boundary(boundary);
  detail::last_generation(0, generations);
  detail::check_view(cells);
  if (cells.empty()) return;
  if (detail::holds_bits(cells) && cells.width() > detail::kWidestStrip) {
    detail::fail(ErrorKind::unsupported,
                 "a bit array more than {} cells wide needs scratch memory; pass Options too",
                 detail::kWidestStrip);
  }
  const bool by_columns = detail::is_column_major(cells);  // The kernels work along rows.
  detail::ArraySurface surface(by_columns ? detail::transposed(cells) : cells,
                               detail::kernels_for({}));
  detail::StackStepper(surface, by_columns ? detail::transposed_rule(rule) : rule, boundary)
      .run(generations);
}

}  // namespace tilelife
