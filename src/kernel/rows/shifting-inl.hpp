// One generation of bits in reading order, where a cell's side neighbours take shifts. It serves
// the single steps of callers' arrays, for which folding and unfolding would cost far more.

#if defined(TILELIFE_SHIFTING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_SHIFTING_INL
#undef TILELIFE_SHIFTING_INL
#else
#define TILELIFE_SHIFTING_INL
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

#include "kernel/circuit/circuits-inl.hpp"
#include "kernel/circuit/walk-inl.hpp"
#include "kernel/vector_ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// A column of vectors, for walk_down.
struct ShiftedColumn {
  using Ops = VectorOps;

  const std::uint64_t* in;
  std::uint64_t* out;
  std::size_t pitch;

  template <class Row>
  HWY_INLINE void read(std::size_t i, Row& row) const {
    const std::uint64_t* const words = in + i * pitch;
    const Ops::Vec cells = Ops::pin(Ops::load(words));
    fill_row<Ops>(row, Ops::west_of(cells, Ops::load(words - 1)), cells,
                  Ops::east_of(cells, Ops::load(words + 1)));
  }

  HWY_INLINE void write(const RowPair<Ops::Vec>& next) const {
    hn::StoreU(next.upper, Ops::Tag(), out);
    hn::StoreU(next.lower, Ops::Tag(), out + pitch);
  }

  HWY_INLINE void advance() {
    in += 2 * pitch;
    out += 2 * pitch;
  }
};

// A vector that passes the end of its row goes on in the next, whose words it also gets right.
inline void step_words(const std::uint64_t* in, std::uint64_t* out, std::size_t pitch,
                       std::size_t rows, const KernelRule& rule) noexcept {
  with_any_circuit<VectorOps>(rule, [&]<class Circuit>() HWY_ATTR {
    typename Circuit::Storage storage;
    const Circuit circuit(rule, storage);
    for (std::size_t x = 0; x < pitch; x += VectorOps::kLanes) {
      const std::uint64_t* const above = in - pitch + x;
      if constexpr (requires { circuit.walks; }) {
        circuit.walks.words(above - 1, above, above + 1, out + x, 8 * pitch, rows);
      } else {
        walk_down(ShiftedColumn{above, out + x, pitch}, rows, circuit);
      }
    }
  });
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
