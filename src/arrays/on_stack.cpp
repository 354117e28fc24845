#include "arrays/on_stack.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "arrays/array_checks.hpp"
#include "arrays/row_stream.hpp"
#include "base/fail.hpp"
#include "cells/view_access.hpp"
#include "engine/shortcuts.hpp"
#include "rule/rule_table.hpp"
#include "tilelife/step.hpp"

namespace tilelife {
namespace detail {
namespace {

constexpr std::int64_t kWidestStrip = 16384;

/// Some columns of a very wide array that is stepped in place, with the cell on each side of them.
/// The one before them ends a word of its own.
///
/// The strips on both sides of a seam need each other's old cells. So until the generation is
/// complete, an element at a seam holds 2 * old + new.
class Strip final : public Surface {
 public:
  Strip(ArraySurface& cells, std::int64_t left, bool torus) noexcept
      : cells_(cells),
        width_(cells.extent().right),
        left_(left),
        right_(std::min(left + kWidestStrip, width_)),
        torus_(torus) {}

  [[nodiscard]] Rect extent() const noexcept {
    return {0, 0, 64 + right_ - left_ + 1, cells_.extent().bottom};
  }

  void read(const Lines& lines, BitRows to) const noexcept override {
    cells_.read({left_, right_, lines.top, lines.count, 1}, {to.data + 8, to.pitch});
    for (std::int64_t y = lines.top; y < lines.top + lines.count; ++y, to.data += to.pitch) {
      const std::uint8_t before = was_alive(left_ - 1, y);
      const std::uint8_t after = was_alive(right_, y);
      copy_bits(to.data, 63, &before, 0, 1);
      copy_bits(to.data, static_cast<std::size_t>(64 + right_ - left_), &after, 0, 1);
    }
  }

  void write(const Lines& lines, BitRows from) noexcept override {
    for (std::int64_t y = lines.top; y < lines.top + lines.count; ++y, from.data += from.pitch) {
      const std::array<bool, 2> old{is_alive(left_, y), is_alive(right_ - 1, y)};
      cells_.write(Rect{left_, y, right_, y + 1}, {from.data + 8, 0});
      if (right_ == width_) continue;
      if (old[0]) set_element(left_, y, element(left_, y) + 2);
      if (old[1]) set_element(right_ - 1, y, element(right_ - 1, y) + 2);
    }
  }

  /// Call when the generation is complete.
  void clear_seams() const noexcept {
    for (std::int64_t y = 0; y < cells_.extent().bottom && right_ != width_; ++y) {
      for (const std::int64_t x : {left_, right_ - 1}) set_element(x, y, element(x, y) % 2);
    }
  }

 private:
  [[nodiscard]] bool is_alive(std::int64_t x, std::int64_t y) const noexcept {
    return cells_.row(y)(static_cast<std::size_t>(x), 0);
  }

  [[nodiscard]] bool was_alive(std::int64_t x, std::int64_t y) const noexcept {
    if (!torus_ && (x < 0 || x == width_)) return false;
    x = floor_mod(x, width_);
    return x < left_ ? element(x, y) >= 2 : is_alive(x, y);
  }

  [[nodiscard]] int element(std::int64_t x, std::int64_t y) const noexcept {
    const CellView row = cells_.row(y);
    return with_cell_type(row.type(), [&]<class T>(T /*zero*/) {
      return static_cast<int>(load_element<T>(address_of(row, {x, 0})));
    });
  }

  void set_element(std::int64_t x, std::int64_t y, int value) const noexcept {
    const CellView row = cells_.row(y);
    with_cell_type(row.type(), [&]<class T>(T /*zero*/) {
      store_element(address_of(row, {x, 0}), static_cast<T>(value));
    });
  }

  ArraySurface& cells_;
  std::int64_t width_;
  std::int64_t left_;
  std::int64_t right_;
  bool torus_;
};

/// Deriving it takes longer than a tiny step, and a thread seldom changes its rule.
const KernelRule& remembered_kernel_rule(const Rule& rule, bool by_columns) noexcept {
  struct Remembered {
    Rule rule;
    bool by_columns;
    KernelRule for_kernels;
  };
  thread_local std::optional<Remembered> last;
  if (!last || last->rule != rule || last->by_columns != by_columns) {
    last = {rule, by_columns, KernelRule(by_columns ? transposed_rule(rule) : rule)};
  }
  return last->for_kernels;
}

void step_in_strips(ArraySurface& cells, std::uint64_t generations, const KernelRule& rule,
                    bool torus) noexcept {
  const Kernels& kernels = kernels_for({});
  const Rect board = cells.extent();
  for (; generations != 0; --generations) {
    if (board.right <= kWidestStrip) {
      step_on_stack(kernels, rule, torus, board, cells, cells);
      continue;
    }
    for (std::int64_t left = 0; left < board.right; left += kWidestStrip) {
      Strip strip(cells, left, torus);
      step_on_stack(kernels, rule, torus, strip.extent(), strip, strip);
    }
    for (std::int64_t left = 0; left < board.right; left += kWidestStrip) {
      Strip(cells, left, torus).clear_seams();
    }
  }
}

}  // namespace

void step_on_stack(const Kernels& kernels, const KernelRule& rule, bool torus, const Rect& board,
                   const CellSource& from, Surface& to) noexcept {
  std::array<std::uint64_t, RowStream::kUsualWords> scratch;
  RowStream(kernels, from, board, torus, {0, board.bottom}, scratch).step(rule, to);
}

bool is_tiny_job(ConstCellView cells, std::uint64_t generations, const Rule& rule,
                 const Options& options) noexcept {
  constexpr std::uint64_t kMostWords = 512;
  if (cells.empty() || generations == 0 || generations > kMostWords) return false;
  return rule.is_table() && cells.width() <= 64 && cells.height() <= 64 &&
         cells.height() * generations <= kMostWords && options.engine() == Engine::automatic &&
         Shortcuts::are_on(options);
}

void step_tiny_job(ConstCellView in, CellView out, std::uint64_t generations, const Rule& rule,
                   bool torus, const Options& options) {
  const Kernels& kernels = kernels_for(options.isa());
  const bool by_columns = is_column_major(in) && is_column_major(out);
  const KernelRule& kernel_rule = remembered_kernel_rule(rule, by_columns);
  const ArraySurface from(by_columns ? transposed(in) : in, kernels);
  ArraySurface to(by_columns ? transposed(out) : out, kernels);
  for (std::uint64_t done = 0; done < generations; ++done) {
    step_on_stack(kernels, kernel_rule, torus, to.extent(), done == 0 ? from : to, to);
  }
}

}  // namespace detail

void step_in_place(std::vector<std::vector<int>>& board, std::uint64_t generations,
                   const Rule& rule, Boundary boundary) {
  if (!rule.is_table())
    return step_in_place(board, generations, rule, boundary, Options().set_threads(1));
  detail::require_array_boundary(boundary);
  detail::last_generation(0, generations);
  if (!detail::check_rows(board)) return;
  detail::ArraySurface surface(board, detail::kernels_for({}));
  detail::step_in_strips(surface, generations, detail::KernelRule(rule),
                         boundary == Boundary::torus);
}

void step_in_place(CellView cells, std::uint64_t generations, const Rule& rule, Boundary boundary) {
  if (!rule.is_table())
    return step_in_place(cells, generations, rule, boundary, Options().set_threads(1));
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
  const detail::KernelRule kernel_rule(by_columns ? detail::transposed_rule(rule) : rule);
  detail::step_in_strips(surface, generations, kernel_rule, boundary == Boundary::torus);
}

}  // namespace tilelife
