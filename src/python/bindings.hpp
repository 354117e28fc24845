#pragma once

// What the parts of tilelife._core share.

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "python/gil.hpp"
#include "python/numbers.hpp"
#include "tilelife/error.hpp"

namespace tilelife::python {

using WithoutGil = nb::call_guard<GilReleased>;
using Sides = std::array<std::uint64_t, 2>;

/// A message may quote a path that is not UTF-8.
inline nb::object decoded(std::string_view message) {
  return nb::bytes(message.data(), message.size()).attr("decode")("utf-8", "backslashreplace");
}

inline std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

/// For numpy.frombuffer.
template <class Element>
nb::bytearray bytes_of(const std::vector<Element>& elements) {
  return nb::bytearray(elements.data(), elements.size() * sizeof(Element));
}

void bind_arrays(nb::module_& module);
void bind_batch(nb::module_& module);
void bind_bench(nb::module_& module);
void bind_cells(nb::module_& module);
void bind_rules(nb::module_& module);
void bind_settings(nb::module_& module);
void bind_studies(nb::module_& module);
void bind_verify(nb::module_& module);

}  // namespace tilelife::python
