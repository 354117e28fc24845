// The kernels for the layout in strided_layout.hpp.

#if defined(TILELIFE_STRIDED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_STRIDED_INL
#undef TILELIFE_STRIDED_INL
#else
#define TILELIFE_STRIDED_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "kernel/circuits-inl.hpp"
#include "kernel/staged_walk-inl.hpp"
#include "kernel/strided_layout.hpp"
#include "kernel/walk-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// All ones in the first `count` bytes, and zeros in the others.
template <class Ops>
HWY_INLINE auto first_bytes(std::size_t count) {
  static constexpr auto kOnesThenZeros = [] {
    std::array<std::uint8_t, 2 * Ops::kBytes> bytes{};
    std::fill_n(bytes.begin(), Ops::kBytes, 0xFF);
    return bytes;
  }();
  return Ops::load(kOnesThenZeros.data() + Ops::kBytes - count);
}

/// A column of vectors, for walk_down.
template <class Ops, class Row>
struct ByteColumn {
  using Vec = typename Ops::Vec;

  struct Rows {
    Row left;
  };

  const std::uint8_t* in;
  std::uint8_t* out;
  std::size_t pitch;

  HWY_INLINE void read(std::size_t i, Rows& rows) const {
    const std::uint8_t* const cells = in + i * pitch;
    fill_row<Ops>(rows.left, Ops::pin(Ops::load(cells - 1)), Ops::pin(Ops::load(cells)),
                  Ops::pin(Ops::load(cells + 1)));
  }

  HWY_INLINE void write(int /*column*/, const RowPair<Vec>& next) const {
    Ops::store(next.upper, out);
    Ops::store(next.lower, out + pitch);
  }

  HWY_INLINE void advance() {
    in += 2 * pitch;
    out += 2 * pitch;
  }
};

/// The same at an edge of the board, where the neighbours on a torus lie a row's width away, and
/// where the bytes past the row must stay zero.
template <class Ops, class Row>
struct EdgeByteColumn : ByteColumn<Ops, Row> {
  using Base = ByteColumn<Ops, Row>;
  using Vec = typename Ops::Vec;

  std::ptrdiff_t to_west;
  std::ptrdiff_t to_east;
  Vec wraps_west;
  Vec wraps_east;
  Vec on_board;

  HWY_INLINE void read(std::size_t i, typename Base::Rows& rows) const {
    const std::uint8_t* const cells = this->in + i * this->pitch;
    fill_row<Ops>(rows.left, Ops::load(cells - 1) | (Ops::load(cells + to_west) & wraps_west),
                  Ops::pin(Ops::load(cells)),
                  Ops::load(cells + 1) | (Ops::load(cells + to_east) & wraps_east));
  }

  HWY_INLINE void write(int column, const RowPair<Vec>& next) const {
    Base::write(column, {next.upper & on_board, next.lower & on_board});
  }
};

template <class Ops, class Circuit>
HWY_NOINLINE void step_byte_columns(const StridedLayout& layout, const StridedRows rows,
                                    const KernelRule& rule) {
  using Row = typename Circuit::Row;
  typename Circuit::Storage storage;
  const Circuit circuit(rule, storage);
  const std::size_t width = layout.width;
  const std::size_t pitch = layout.pitch;
  const auto across = static_cast<std::ptrdiff_t>(width - 1);
  for (std::size_t x = 0; x < width; x += Ops::kBytes) {
    const ByteColumn<Ops, Row> column{rows.in - pitch + x, rows.out + x, pitch};
    const std::size_t cells = std::min(width - x, Ops::kBytes);
    const bool wraps_west = rows.wrap && x == 0;
    const bool wraps_east = rows.wrap && x + cells == width;
    if (cells == Ops::kBytes && !wraps_west && !wraps_east) {
      if constexpr (requires { circuit.walks; }) {
        circuit.walks.planes(column.in - 1, column.in, column.in + 1, column.out, pitch,
                             rows.count);
      } else {
        walk_down(column, rows.count, circuit);
      }
      continue;
    }
    const auto on_board = first_bytes<Ops>(cells);
    walk_down(EdgeByteColumn<Ops, Row>{column, wraps_west ? across : 0, wraps_east ? -across : 0,
                                       first_bytes<Ops>(wraps_west ? 1 : 0),
                                       on_board ^ first_bytes<Ops>(wraps_east ? cells - 1 : cells),
                                       on_board},
              rows.count, circuit);
  }
}

template <class Ops>
void step_strided(const StridedLayout& layout, const StridedRows& rows,
                  const KernelRule& rule) noexcept {
  if (rule.walks_for(Ops::kLanes) != nullptr) {
    return step_byte_columns<Ops, CompiledCircuit<Ops>>(layout, rows, rule);
  }
  with_circuit<Ops>(rule,
                    [&]<class Circuit>() { step_byte_columns<Ops, Circuit>(layout, rows, rule); });
}

/// Shifting each byte by one bit brings a band's row to the next band.
template <class Ops>
void fill_strided_ghosts(const StridedLayout& layout, std::uint8_t* cells, bool wrap) noexcept {
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  const auto tall = Ops::broadcast(layout.last_row_mask());
  const auto first_band = Ops::broadcast(kEachByte);
  const auto last_band = Ops::broadcast(kEachByte << 7);
  const auto wraps = Ops::broadcast(wrap ? ~std::uint64_t{0} : 0);
  const std::size_t pitch = layout.pitch;
  const std::size_t last_row = (layout.rows - 1) * pitch;
  for (std::uint8_t* const end = cells + layout.width; cells < end; cells += Ops::kBytes) {
    const auto tops = Ops::load(cells);
    const auto last = Ops::load(cells + last_row);
    const auto bottoms = Ops::select(tall, last, Ops::load(cells + last_row - pitch));
    const auto above = Ops::select(first_band, Ops::template shift_right<7>(bottoms) & wraps,
                                   Ops::template shift_left<1>(bottoms));
    const auto below = Ops::select(last_band, Ops::template shift_left<7>(tops) & wraps,
                                   Ops::template shift_right<1>(tops));
    Ops::store(above, cells - pitch);
    Ops::store(Ops::select(tall, last, below), cells + last_row);
    Ops::store(below, cells + last_row + pitch);
  }
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
