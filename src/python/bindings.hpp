#pragma once

// What the parts of tilelife._core share.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <array>
#include <cstdint>
#include <string_view>

#include "python/gil.hpp"

namespace tilelife::python {

using WithoutGil = py::call_guard<GilReleased>;
using Sides = std::array<std::uint64_t, 2>;

/// A message may quote a path that is not UTF-8.
inline py::str decoded(std::string_view message) {
  return py::bytes(message).attr("decode")("utf-8", "backslashreplace");
}

void bind_batch(py::module_& module);
void bind_bench(py::module_& module);
void bind_settings(py::module_& module);
void bind_studies(py::module_& module);
void bind_verify(py::module_& module);

}  // namespace tilelife::python
