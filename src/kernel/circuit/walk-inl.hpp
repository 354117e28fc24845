// The loop that runs a built-in circuit.

#if defined(TILELIFE_WALK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_WALK_INL
#undef TILELIFE_WALK_INL
#else
#define TILELIFE_WALK_INL
#endif

#include <hwy/highway.h>

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

template <class Column, class Circuit, class Row>
HWY_INLINE void step_pair(Column& column, const Circuit& circuit, const Row& above,
                          const Row& upper, Row& lower, Row& below) {
  column.read(2, lower);
  column.read(3, below);
  column.write(circuit(above, upper, lower, below));
  column.advance();
}

/// Steps `count` rows of a column of vectors, an even number and not 0, and keeps the row sums in
/// registers between pairs.
///
/// The column's read(i, row) fills a Circuit::Row from input row i, write(pair) stores what becomes
/// of rows 1 and 2, and advance() moves down two rows.
template <class Column, class Circuit>
HWY_INLINE void walk_down(Column column, std::size_t count, const Circuit& circuit) {
  typename Circuit::Row first;
  typename Circuit::Row second;
  typename Circuit::Row third;
  typename Circuit::Row fourth;
  column.read(0, first);
  column.read(1, second);
  // Two pairs a turn, in which the rows trade roles instead of registers.
  for (;; count -= 4) {
    step_pair(column, circuit, first, second, third, fourth);
    if (count == 2) return;
    step_pair(column, circuit, third, fourth, first, second);
    if (count == 4) return;
  }
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
