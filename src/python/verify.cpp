// Checking a kernel that is written in Python.

#include "tilelife/verify.hpp"

#include <optional>

#include "python/bindings.hpp"
#include "python/buffers.hpp"
#include "tilelife/step.hpp"

namespace tilelife::python {
namespace {

/// Not a std::exception, which the verifier would take for the kernel's crash.
struct Interruption {
  py::error_already_set error;
};

/// `kernel` takes the board's bytes, width and height, and returns the next board or what failed.
Verdict verify_function(const py::function& kernel, const VerifyOptions& options) {
  const auto call = [&](ConstCellView in, CellView out) {
    const GilHeld acquired;
    py::object result;
    try {
      const py::bytearray cells(static_cast<const char*>(in.data()), in.width() * in.height());
      result = call_python(kernel, py::make_tuple(cells, in.width(), in.height()));
    } catch (const py::error_already_set& error) {
      throw Interruption{error};
    }
    if (py::isinstance<py::str>(result)) throw std::runtime_error(result.cast<std::string>());
    step(LentArray(result, "the result", LentArray::kRead).view(), out, 0);
  };
  try {
    const GilReleased released;
    return verify(call, options);
  } catch (const Interruption& interruption) {
    throw interruption.error;
  }
}

py::tuple verify_kernel(const py::function& kernel, const Rule& rule, std::string_view boundary,
                        std::uint64_t seed, Sides min_size, std::optional<Sides> max_size,
                        Sides multiple, bool square, std::uint64_t generations) {
  VerifyOptions options;
  options.set_rule(rule).set_boundary(parse_boundary(boundary)).set_seed(seed).set_square(square);
  options.set_min_size(min_size[0], min_size[1]).set_size_multiple(multiple[0], multiple[1]);
  if (max_size) options.set_max_size((*max_size)[0], (*max_size)[1]);
  const Verdict verdict = verify_function(kernel, options.set_max_generations(generations));
  std::optional<std::pair<std::int64_t, std::int64_t>> cell;
  if (const std::optional<Point> point = verdict.cell()) cell = {point->x, point->y};
  return py::make_tuple(decoded(verdict.report()), to_string(verdict.fault()),
                        to_string(verdict.mistake()), verdict.board(), verdict.generations(), cell,
                        verdict.expected(), verdict.actual());
}

}  // namespace

void bind_verify(py::module_& module) { module.def("verify", verify_kernel); }

}  // namespace tilelife::python
