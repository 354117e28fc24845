// Checking a kernel that is written in Python.

#include "tilelife/verify.hpp"

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "platform/interrupt_flag.hpp"
#include "python/kernel.hpp"

namespace tilelife::python {
namespace {

VerifyOptions verify_options(const py::dict& given) {
  VerifyOptions options;
  if (!given["rule"].is_none()) options.set_rule(given["rule"].cast<Rule>());
  if (const auto boundary = given["boundary"].cast<std::optional<std::string>>()) {
    options.set_boundary(parse_boundary(*boundary));
  }
  const auto least = given["min_size"].cast<Sides>();
  const auto multiple = given["size_multiple"].cast<Sides>();
  if (const auto most = given["max_size"].cast<std::optional<Sides>>()) {
    options.set_max_size((*most)[0], (*most)[1]);
  }
  for (const Sides& size : given["sizes"].cast<std::vector<Sides>>()) {
    options.add_size(size[0], size[1]);
  }
  for (const Pattern& board : given["boards"].cast<std::vector<Pattern>>())
    options.add_board(board);
  return options.set_min_size(least[0], least[1])
      .set_size_multiple(multiple[0], multiple[1])
      .set_square(given["square"].cast<bool>())
      .set_seed(given["seed"].cast<std::uint64_t>())
      .set_max_generations(given["max_generations"].cast<std::uint64_t>())
      .set_repeats(given["repeats"].cast<std::uint64_t>())
      .set_threads(given["threads"].cast<std::vector<unsigned>>())
      .set_shrinking(given["shrinking"].cast<bool>())
      .set_isolated(given["isolated"].cast<bool>())
      .set_timeout(std::chrono::duration<double>(given["timeout"].cast<double>()));
}

py::tuple verify_kernel(const py::function& kernel, bool takes_generations, const py::dict& given,
                        const py::function& progress) {
  VerifyOptions options = verify_options(given);
  // Ctrl-C reaches a kernel in this process by itself, but not a wait for one in another.
  const bool isolated = given["isolated"].cast<bool>();
  detail::InterruptFlag stop;
  if (isolated) options.set_stop(&stop.get());
  options.set_progress([&](std::uint64_t done, std::uint64_t total) {
    const GilHeld held;
    call_python(progress, py::make_tuple(done, total));
  });
  const Verdict verdict = with_kernels(isolated, [&] {
    const auto many = [&](ConstCellView in, CellView out, std::uint64_t generations) {
      call_kernel(kernel, in, out, generations);
    };
    const auto once = [&](ConstCellView in, CellView out) { many(in, out, 1); };
    return takes_generations ? verify(many, options) : verify(once, options);
  });
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();

  std::optional<std::pair<std::int64_t, std::int64_t>> cell;
  if (const std::optional<Point> point = verdict.cell()) cell = {point->x, point->y};
  return py::make_tuple(decoded(verdict.report()), to_string(verdict.fault()),
                        to_string(verdict.mistake()), verdict.board(), verdict.generations(), cell,
                        verdict.expected(), verdict.actual(), verdict.threads());
}

}  // namespace

void bind_verify(py::module_& module) { module.def("verify", verify_kernel); }

}  // namespace tilelife::python
