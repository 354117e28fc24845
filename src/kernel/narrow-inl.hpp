// The kernel for the layout in narrow_layout.hpp.

#if defined(TILELIFE_NARROW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_NARROW_INL
#undef TILELIFE_NARROW_INL
#else
#define TILELIFE_NARROW_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "kernel/circuits-inl.hpp"
#include "kernel/narrow_layout.hpp"
#include "kernel/walk-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// A column of words, for walk_down. Bit 0 is the leftmost cell, so << moves the picture right.
/// Drawn with 8-bit words:
///
///     cells    a b c d e f g h
///     west     P a b c d e f g     P is the last cell of the word before
///     east     b c d e f g h N     N is the first cell of the word after
///
/// If the width is no multiple of 64, the columns at the edges are kRagged: the last cell of the
/// row is then not in bit 63, and the bits past it must stay zero.
template <class Ops, class Row, bool kRagged>
struct WordColumn {
  using Vec = typename Ops::Vec;

  struct Rows {
    Row left;
  };

  const std::uint64_t* before;
  const std::uint64_t* in;
  const std::uint64_t* after;
  std::uint64_t* out;
  int last_bit_before = 63;
  int last_bit = 63;
  std::size_t at = 0;

  HWY_INLINE void read(std::size_t i, Rows& rows) const {
    const std::size_t word = at + i * Ops::kLanes;
    const Vec cells = Ops::pin(Ops::load(in + word));
    const Vec previous = Ops::load(before + word);
    const Vec next = Ops::load(after + word);
    if constexpr (kRagged) {
      fill_row<Ops>(
          rows.left,
          Ops::template shift_left<1>(cells) | Ops::shift_right(previous, last_bit_before), cells,
          Ops::template shift_right<1>(cells) | Ops::shift_left(next, last_bit));
    } else {
      fill_row<Ops>(rows.left, Ops::west_of(cells, previous), cells, Ops::east_of(cells, next));
    }
  }

  HWY_INLINE void write(int /*column*/, const RowPair<Vec>& next) const {
    const Vec on_board = Ops::broadcast(~std::uint64_t{0} >> (63 - last_bit));
    Ops::store(kRagged ? next.upper & on_board : next.upper, out + at + Ops::kLanes);
    Ops::store(kRagged ? next.lower & on_board : next.lower, out + at + 2 * Ops::kLanes);
  }

  HWY_INLINE void advance() { at += 2 * Ops::kLanes; }
};

/// Gives each band its neighbours' rows, and the board the rows beyond its top and bottom.
template <class Ops>
class GhostRows {
 public:
  using Vec = typename Ops::Vec;

  explicit GhostRows(const NarrowLayout& layout)
      : last_vector_(layout.band_rows * Ops::kLanes),
        last_row_(layout.word_of_row(layout.height - 1)),
        below_last_row_(last_row_ - last_row_ % Ops::kLanes + Ops::kLanes),
        wrap_mask_(layout.wrap_y ? ~std::uint64_t{0} : 0),
        top_lane_(only_lane<Ops>(0)),
        bottom_lane_(only_lane<Ops>(last_row_ % Ops::kLanes)) {}

  // Whole vectors only: a vector load would stall on a narrower store just before it.
  HWY_INLINE void fill(std::uint64_t* column) const {
    const Vec above = Ops::template rotate_lanes<Ops::kLanes - 1>(Ops::load(column + last_vector_));
    const Vec below = Ops::template rotate_lanes<1>(Ops::load(column + Ops::kLanes));
    const Vec beyond_top = Ops::broadcast(column[last_row_] & wrap_mask_);
    const Vec beyond_bottom = Ops::broadcast(column[Ops::kLanes] & wrap_mask_);
    Ops::store(Ops::select(top_lane_, beyond_top, above), column);
    Ops::store(below, column + last_vector_ + Ops::kLanes);
    // If the rows do not fill the lanes, this one is not in the ghost vector but before it.
    std::uint64_t* const bottom = column + below_last_row_;
    Ops::store(Ops::select(bottom_lane_, beyond_bottom, Ops::load(bottom)), bottom);
  }

 private:
  std::size_t last_vector_;
  std::size_t last_row_;
  std::size_t below_last_row_;
  std::uint64_t wrap_mask_;
  Vec top_lane_;
  Vec bottom_lane_;
};

/// Where a column and its neighbours start, and the last bit of each word that is on the board.
struct ColumnPlace {
  HWY_INLINE ColumnPlace(const NarrowLayout& layout, std::size_t column)
      : at(column * layout.column_words) {
    const bool is_first = column == 0;
    const bool is_last = column + 1 == layout.columns;
    const std::size_t zeros = layout.columns;
    const std::size_t before_first = layout.wrap_x ? layout.columns - 1 : zeros;
    const std::size_t after_last = layout.wrap_x ? 0 : zeros;
    const auto last_bit_of_row = static_cast<int>((layout.width - 1) % 64);
    before = (is_first ? before_first : column - 1) * layout.column_words;
    after = (is_last ? after_last : column + 1) * layout.column_words;
    last_bit_before = is_first && layout.wrap_x ? last_bit_of_row : 63;
    last_bit = is_last ? last_bit_of_row : 63;
  }

  std::size_t before;
  std::size_t at;
  std::size_t after;
  int last_bit_before;
  int last_bit;
};

template <class Ops, class Circuit>
HWY_INLINE void step_column(const ColumnPlace& place, std::size_t rows, const std::uint64_t* cells,
                            std::uint64_t* next, const Circuit& circuit) {
  using Row = typename Circuit::Row;
  const auto [before, at, after, last_bit_before, last_bit] = place;
  if (last_bit_before != 63 || last_bit != 63) {
    walk_down(WordColumn<Ops, Row, true>{cells + before, cells + at, cells + after, next + at,
                                         last_bit_before, last_bit},
              rows, circuit);
  } else {
    walk_down(WordColumn<Ops, Row, false>{cells + before, cells + at, cells + after, next + at},
              rows, circuit);
  }
}

template <class Ops>
HWY_INLINE void step_column(const ColumnPlace& place, std::size_t rows, const std::uint64_t* cells,
                            std::uint64_t* next, const Walks& walks) {
  std::uint64_t* const out = next + place.at + Ops::kLanes;
  walks.words(cells + place.before, cells + place.at, cells + place.after, out, Ops::kBytes, rows,
              {{static_cast<std::uint64_t>(place.last_bit_before)},
               {static_cast<std::uint64_t>(place.last_bit)}});
  if (place.last_bit == 63) return;
  const auto on_board = Ops::broadcast(~std::uint64_t{0} >> (63 - place.last_bit));
  for (std::size_t word = 0; word < rows * Ops::kLanes; word += Ops::kLanes) {
    Ops::store(Ops::load(out + word) & on_board, out + word);
  }
}

/// `circuit` is a built-in one, or a compiled rule's Walks.
template <class Ops, class Circuit>
HWY_INLINE std::uint64_t* step_columns(const NarrowLayout layout, std::uint64_t* cells,
                                       std::uint64_t* spare, std::uint64_t generations,
                                       const Circuit& circuit) {
  const GhostRows<Ops> ghosts(layout);
  for (; generations != 0; --generations, std::swap(cells, spare)) {
    for (std::size_t column = 0; column < layout.columns; ++column) {
      ghosts.fill(cells + column * layout.column_words);
    }
    for (std::size_t column = 0; column < layout.columns; ++column) {
      step_column<Ops>(ColumnPlace(layout, column), layout.band_rows, cells, spare, circuit);
    }
  }
  return cells;
}

template <class Ops, class Circuit>
HWY_NOINLINE std::uint64_t* step_columns_by(const NarrowLayout& layout, std::uint64_t* cells,
                                            std::uint64_t* spare, std::uint64_t generations,
                                            const KernelRule& rule) {
  typename Circuit::Storage storage;
  const Circuit circuit(rule, storage);
  return step_columns<Ops>(layout, cells, spare, generations, circuit);
}

template <class Ops>
std::uint64_t* step_narrow(const NarrowLayout& layout, std::uint64_t* cells, std::uint64_t* spare,
                           std::uint64_t generations, const KernelRule& rule) noexcept {
  if (const Walks* walks = rule.walks_for(Ops::kLanes)) {
    return step_columns<Ops>(layout, cells, spare, generations, *walks);
  }
  return with_circuit<Ops>(rule, [&]<class Circuit>() {
    return step_columns_by<Ops, Circuit>(layout, cells, spare, generations, rule);
  });
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
