// Fortran sees an array of assumed type only through C. With class(*) it could look for itself, but
// then gfortran 12 gives a component such as sites%alive the wrong address and strides.

#include <ISO_Fortran_binding.h>

#include <algorithm>

#include "tilelife/tilelife.h"

namespace {

/// -1, which the library refuses, for what cannot be a cell.
tilelife_cell_type cell_type_of(const CFI_cdesc_t& array) {
  if (array.type == CFI_type_float) return TILELIFE_FLOAT32;
  if (array.type == CFI_type_double) return TILELIFE_FLOAT64;
#ifdef CFI_type_Logical  // The standard has a code for only one kind of logical.
  const bool logical = (array.type & CFI_type_mask) == CFI_type_Logical;
#else
  const bool logical = array.type == CFI_type_Bool;
#endif
  const bool integer = array.type == CFI_type_int8_t || array.type == CFI_type_int16_t ||
                       array.type == CFI_type_int32_t || array.type == CFI_type_int64_t;
  switch (logical || integer ? array.elem_len : 0) {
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
  return {array->base_addr, cell_type_of(*array), extent(0),
          extent(1),        array->dim[0].sm,     array->dim[1].sm};
}
