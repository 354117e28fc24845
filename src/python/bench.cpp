// A scaling study with kernels that are written in Python.

#include "tilelife/bench.hpp"

#include <chrono>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "python/kernel.hpp"

namespace tilelife::python {
namespace {

std::vector<Size> sizes_from(const nb::handle& list) {
  std::vector<Size> sizes;
  for (const Sides& size : nb::cast<std::vector<Sides>>(list)) sizes.push_back({size[0], size[1]});
  return sizes;
}

BenchOptions bench_options(const nb::dict& given) {
  BenchOptions options;
  if (const auto boundary = nb::cast<std::optional<std::string>>(given["boundary"])) {
    options.set_boundary(parse_boundary(*boundary));
  }
  if (const auto path = nb::cast<std::optional<nb::bytes>>(given["baseline"])) {
    options.set_baseline(view_of(*path));
  }
  if (const auto board = nb::cast<std::optional<Pattern>>(given["board"]))
    options.set_board(*board);
  if (const auto ratio = nb::cast<std::optional<double>>(given["fail_below"]))
    options.set_fail_below(*ratio);
  const auto fixed = nb::cast<Options>(given["options"]);
  if (!fixed.isa().empty()) options.set_isas({fixed.isa()});
  options.set_tile_sizes({{fixed.tile_width(), fixed.tile_height()}});
  std::vector<Engine> engines;
  for (const std::string& name : nb::cast<std::vector<std::string>>(given["engines"])) {
    engines.push_back(parse_engine(name));
  }
  options.set_soup(nb::cast<std::optional<double>>(given["density"]),
                   nb::cast<std::uint64_t>(given["seed"]));
  return options.set_sizes(sizes_from(given["sizes"]))
      .set_threads(nb::cast<std::vector<unsigned>>(given["threads"]))
      .set_engines(engines)
      .set_rules(nb::cast<std::vector<Rule>>(given["rules"]))
      .set_weak(nb::cast<bool>(given["weak"]))
      .set_generations(nb::cast<std::uint64_t>(given["generations"]))
      .set_step(nb::cast<std::uint64_t>(given["step"]))
      .set_repeats(nb::cast<unsigned>(given["repeats"]))
      .set_isolated(nb::cast<bool>(given["isolated"]))
      .set_timeout(std::chrono::duration<double>(nb::cast<double>(given["timeout"])))
      .set_engine_options(fixed);
}

BenchReport bench_kernels(const std::vector<std::pair<std::string, nb::callable>>& kernels,
                          const nb::dict& given) {
  BenchOptions options = bench_options(given);
  for (const auto& named : kernels) {
    options.add_kernel(named.first, [&named](ConstCellView in, CellView out, std::uint64_t count) {
      call_kernel(named.second, in, out, count);
    });
  }
  options.set_progress([](std::size_t /*done*/, std::size_t /*rows*/) {
    const GilHeld held;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  });
  return with_kernels(nb::cast<bool>(given["isolated"]), [&] { return bench(options); });
}

}  // namespace

void bind_bench(nb::module_& module) {
  nb::enum_<BenchFormat>(module, "BenchFormat")
      .value("table", BenchFormat::table)
      .value("csv", BenchFormat::csv)
      .value("json", BenchFormat::json)
      .value("svg", BenchFormat::svg);
  nb::class_<BenchReport>(module, "BenchReport")
      .def("text",
           [](const BenchReport& self, BenchFormat format) { return decoded(self.text(format)); })
      .def("save", [](const BenchReport& self, const nb::bytes& path, BenchFormat format) {
        self.save(view_of(path), format);
      });
  module.def("bench", bench_kernels);
}

}  // namespace tilelife::python
