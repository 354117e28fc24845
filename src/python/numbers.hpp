#pragma once

// Python's integers, which have no limit, to and from the library's.

#include <nanobind/nanobind.h>

#include <cstdint>

#include "python/gil.hpp"
#include "tilelife/geometry.hpp"

namespace tilelife::python {

/// Errors: TypeError, ValueError or LimitError unless `value` is an integer in [0, 2^bits).
std::uint64_t count_of(const char* name, nb::handle value, unsigned bits = 64);

/// Errors: TypeError or LimitError unless both are integers within the limit of coordinates.
Point point_of(nb::handle x, nb::handle y);

nb::object integer_of(Count count);

}  // namespace tilelife::python

template <>
struct nanobind::detail::type_caster<tilelife::Count> {
  NB_TYPE_CASTER(tilelife::Count, const_name("int"))

  static handle from_cpp(tilelife::Count count, rv_policy /*policy*/, cleanup_list* /*cleanup*/) {
    return tilelife::python::integer_of(count).release();
  }
};
