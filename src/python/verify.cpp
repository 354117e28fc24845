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

VerifyOptions verify_options(const nb::dict& given) {
  VerifyOptions options;
  if (!given["rule"].is_none()) options.set_rule(nb::cast<Rule>(given["rule"]));
  if (const auto boundary = nb::cast<std::optional<std::string>>(given["boundary"])) {
    options.set_boundary(parse_boundary(*boundary));
  }
  const auto least = nb::cast<Sides>(given["min_size"]);
  const auto multiple = nb::cast<Sides>(given["size_multiple"]);
  if (const auto most = nb::cast<std::optional<Sides>>(given["max_size"])) {
    options.set_max_size((*most)[0], (*most)[1]);
  }
  for (const Sides& size : nb::cast<std::vector<Sides>>(given["sizes"])) {
    options.add_size(size[0], size[1]);
  }
  for (const Pattern& board : nb::cast<std::vector<Pattern>>(given["boards"]))
    options.add_board(board);
  return options.set_min_size(least[0], least[1])
      .set_size_multiple(multiple[0], multiple[1])
      .set_square(nb::cast<bool>(given["square"]))
      .set_seed(nb::cast<std::uint64_t>(given["seed"]))
      .set_max_generations(nb::cast<std::uint64_t>(given["max_generations"]))
      .set_repeats(nb::cast<std::uint64_t>(given["repeats"]))
      .set_threads(nb::cast<std::vector<unsigned>>(given["threads"]))
      .set_shrinking(nb::cast<bool>(given["shrinking"]))
      .set_isolated(nb::cast<bool>(given["isolated"]))
      .set_timeout(std::chrono::duration<double>(nb::cast<double>(given["timeout"])));
}

nb::tuple verify_kernel(const nb::callable& kernel, bool takes_generations, const nb::dict& given,
                        const nb::callable& progress) {
  VerifyOptions options = verify_options(given);
  // Ctrl-C reaches a kernel in this process by itself, but not a wait for one in another.
  const bool isolated = nb::cast<bool>(given["isolated"]);
  detail::InterruptFlag stop;
  if (isolated) options.set_stop(&stop.get());
  options.set_progress([&](std::uint64_t done, std::uint64_t total) {
    const GilHeld held;
    call_python(progress, nb::make_tuple(done, total));
  });
  const Verdict verdict = with_kernels(isolated, [&] {
    const auto many = [&](ConstCellView in, CellView out, std::uint64_t generations) {
      call_kernel(kernel, in, out, generations);
    };
    const auto once = [&](ConstCellView in, CellView out) { many(in, out, 1); };
    return takes_generations ? verify(many, options) : verify(once, options);
  });
  if (PyErr_CheckSignals() != 0) throw nb::python_error();

  std::optional<std::pair<std::int64_t, std::int64_t>> cell;
  if (const std::optional<Point> point = verdict.cell()) cell = {point->x, point->y};
  return nb::make_tuple(decoded(verdict.report()), to_string(verdict.fault()),
                        to_string(verdict.mistake()), verdict.board(), verdict.generations(), cell,
                        verdict.expected(), verdict.actual(), verdict.threads());
}

}  // namespace

void bind_verify(nb::module_& module) { module.def("verify", verify_kernel); }

}  // namespace tilelife::python
