// Stepping in place with no memory to spare. Bit 0 of each element is the cell, and while a
// generation is being computed bit 1 carries its next state.

#include "arrays/array_checks.hpp"
#include "base/fail.hpp"
#include "base/function_ref.hpp"
#include "cells/view_access.hpp"
#include "tilelife/step.hpp"

namespace tilelife {
namespace {

/// Rows of elements that may lie anywhere.
struct Rows {
  detail::FunctionRef<std::uint8_t*(std::int64_t y)> start;
  std::int64_t width;
  std::int64_t height;
  std::ptrdiff_t x_stride;
};

template <class T>
class SpareBitStepper {
 public:
  SpareBitStepper(const Rows& rows, const Rule& rule, Boundary boundary)
      : rows_(rows), rule_(rule), torus_(boundary == Boundary::torus) {}

  void run(std::uint64_t generations) const {
    if (generations == 0) return;
    transform([](T value) { return value != 0; });
    for (; generations != 0; --generations) {
      for (std::int64_t y = 0; y < rows_.height; ++y) mark_next_states(y);
      transform([](T value) { return value >= 2; });
    }
  }

 private:
  template <class IsAlive>
  void transform(IsAlive is_alive) const {
    const Rows rows = rows_;  // A copy, which the stores cannot alias.
    for (std::int64_t y = 0; y < rows.height; ++y) {
      std::uint8_t* const row = rows.start(y);
      for (std::int64_t x = 0; x < rows.width; ++x) {
        std::uint8_t* const cell = row + x * rows.x_stride;
        detail::store_element(cell, static_cast<T>(is_alive(detail::load_element<T>(cell))));
      }
    }
  }

  [[nodiscard]] const std::uint8_t* row_or_dead(std::int64_t y) const {
    if (y >= 0 && y < rows_.height) return rows_.start(y);
    return torus_ ? rows_.start(y < 0 ? rows_.height - 1 : 0) : nullptr;
  }

  void mark_next_states(std::int64_t y) const {
    const std::uint8_t* const above = row_or_dead(y - 1);
    const std::uint8_t* const below = row_or_dead(y + 1);
    std::uint8_t* const row = rows_.start(y);
    const std::int64_t width = rows_.width;
    const std::ptrdiff_t stride = rows_.x_stride;

    const auto alive = [stride](const std::uint8_t* cells, std::int64_t x) {
      if (cells == nullptr) return 0U;
      return static_cast<unsigned>(detail::load_element<T>(cells + x * stride)) & 1U;
    };
    // Three cells, placed as the east column of a neighbourhood.
    const auto column = [&](std::int64_t x) {
      return alive(above, x) << 6 | alive(row, x) << 3 | alive(below, x);
    };

    const unsigned beyond_east = torus_ ? column(0) : 0;
    unsigned neighbourhood = (torus_ ? column(width - 1) << 1 : 0) | column(0);
    for (std::int64_t x = 0; x < width; ++x) {
      neighbourhood =
          (neighbourhood << 1 & 0b110'110'110U) | (x + 1 < width ? column(x + 1) : beyond_east);
      const unsigned both = (neighbourhood >> 4 & 1U) | (rule_.next_state(neighbourhood) ? 2U : 0U);
      detail::store_element(row + x * stride, static_cast<T>(both));
    }
  }

  Rows rows_;
  Rule rule_;
  bool torus_;
};

}  // namespace

void step_in_place(std::vector<std::vector<int>>& board, std::uint64_t generations,
                   const Rule& rule, Boundary boundary) {
  detail::require_array_boundary(boundary);
  detail::last_generation(0, generations);
  if (!detail::check_rows(board)) return;
  const auto start = [&](std::int64_t y) {
    return reinterpret_cast<std::uint8_t*>(board[static_cast<std::size_t>(y)].data());
  };
  const Rows rows{start, std::ssize(board[0]), std::ssize(board), sizeof(int)};
  SpareBitStepper<int>(rows, rule, boundary).run(generations);
}

void step_in_place(CellView cells, std::uint64_t generations, const Rule& rule, Boundary boundary) {
  detail::require_array_boundary(boundary);
  detail::last_generation(0, generations);
  detail::check_view(cells);
  if (cells.empty()) return;
  const auto start = [&](std::int64_t y) { return detail::address_of(cells, {0, y}); };
  const Rows rows{start, static_cast<std::int64_t>(cells.width()),
                  static_cast<std::int64_t>(cells.height()), cells.x_stride()};
  detail::with_cell_type(cells.type(), [&]<class T>(T /*zero*/) {
    SpareBitStepper<T>(rows, rule, boundary).run(generations);
  });
}

}  // namespace tilelife
