// Fortran sees an array of assumed type only through C. With class(*) it could look for itself, but
// then gfortran 12 gives a component such as sites%alive the wrong address and strides.

#include <algorithm>
#include <array>

#include "fortran_binding.h"
#include "tilelife/tilelife.h"

namespace {

/// As in capi/arguments.hpp. With it, the library refuses to write states to logicals.
constexpr tilelife_cell_type kLogicalMark = 1 << 16;

bool is_among(int code, const std::array<int, 4>& codes) {
  return std::ranges::count(codes, code) != 0;
}

bool is_logical(const CFI_cdesc_t& array) {
#ifdef CFI_type_Logical  // The standard has a code for only one kind of logical.
  return (array.type & CFI_type_mask) == CFI_type_Logical;
#else
  // Flang gives its other kinds the codes of the least-width integers.
  return is_among(array.type, {CFI_type_Bool, CFI_type_int_least16_t, CFI_type_int_least32_t,
                               CFI_type_int_least64_t});
#endif
}

/// -1, which the library refuses, for what cannot be a cell.
tilelife_cell_type cell_type_of(const CFI_cdesc_t& array) {
  if (array.type == CFI_type_float) return TILELIFE_FLOAT32;
  if (array.type == CFI_type_double) return TILELIFE_FLOAT64;
  const bool integer =
      is_among(array.type, {CFI_type_int8_t, CFI_type_int16_t, CFI_type_int32_t, CFI_type_int64_t});
  switch (is_logical(array) || integer ? array.elem_len : 0) {
    case 1: return TILELIFE_INT8;
    case 2: return TILELIFE_INT16;
    case 4: return TILELIFE_INT32;
    case 8: return TILELIFE_INT64;
    default: return -1;
  }
}

}  // namespace

extern "C" tilelife_view tilelife_fortran_view(const CFI_cdesc_t* array) {
  const auto extent = [&](int axis) {
    return static_cast<size_t>(std::max<CFI_index_t>(array->dim[axis].extent, 0));
  };
  const tilelife_cell_type type = cell_type_of(*array) | (is_logical(*array) ? kLogicalMark : 0);
  return {array->base_addr, type, extent(0), extent(1), array->dim[0].sm, array->dim[1].sm};
}

/// The same for counts, which a logical cannot hold.
extern "C" tilelife_view tilelife_fortran_counters(const CFI_cdesc_t* array) {
  tilelife_view view = tilelife_fortran_view(array);
  if (is_logical(*array)) {  // The library refuses bits as too narrow.
    view.type = TILELIFE_BIT_LITTLE;
    view.x_stride = 1;
  }
  return view;
}
