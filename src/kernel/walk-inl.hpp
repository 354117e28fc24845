// The loop that all the bit kernels share.

#if defined(TILELIFE_WALK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_WALK_INL
#undef TILELIFE_WALK_INL
#else
#define TILELIFE_WALK_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// All ones in that lane, and zeros in the others: how a column picks out an edge.
template <class Ops>
HWY_INLINE auto only_lane(std::size_t lane) {
  static constexpr auto kOneInTheMiddle = [] {
    std::array<std::uint64_t, 2 * Ops::kLanes> words{};
    words[Ops::kLanes] = ~std::uint64_t{0};
    return words;
  }();
  return Ops::load(kOneInTheMiddle.data() + Ops::kLanes - lane);
}

template <class Columns, class Circuit, class Rows>
HWY_INLINE void step_pair(Columns& columns, const Circuit& circuit, const Rows& above,
                          const Rows& upper, Rows& lower, Rows& below) {
  columns.read(2, lower);
  columns.read(3, below);
  columns.write(0, circuit(above.left, upper.left, lower.left, below.left));
  if constexpr (requires { above.right; }) {
    columns.write(1, circuit(above.right, upper.right, lower.right, below.right));
  }
  columns.advance();
}

/// Steps `count` rows, an even number and not 0, keeping the row sums in registers between pairs.
///
/// `columns` is one or two columns of vectors, and its Rows a `left` and perhaps a `right`
/// Circuit::Row. read(i, rows) fills input row i, write(c, pair) stores what becomes of rows 1 and
/// 2 in column c, and advance() moves down two rows.
template <class Columns, class Circuit>
HWY_INLINE void walk_down(Columns columns, std::size_t count, const Circuit& circuit) {
  typename Columns::Rows first;
  typename Columns::Rows second;
  typename Columns::Rows third;
  typename Columns::Rows fourth;
  columns.read(0, first);
  columns.read(1, second);
  // Two pairs a turn, in which the rows trade roles instead of registers.
  for (;; count -= 4) {
    step_pair(columns, circuit, first, second, third, fourth);
    if (count == 2) return;
    step_pair(columns, circuit, third, fourth, first, second);
    if (count == 4) return;
  }
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
