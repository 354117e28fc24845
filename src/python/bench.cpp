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

std::vector<Size> sizes_from(const py::handle& list) {
  std::vector<Size> sizes;
  for (const Sides& size : list.cast<std::vector<Sides>>()) sizes.push_back({size[0], size[1]});
  return sizes;
}

BenchOptions bench_options(const py::dict& given) {
  BenchOptions options;
  if (const auto boundary = given["boundary"].cast<std::optional<std::string>>()) {
    options.set_boundary(parse_boundary(*boundary));
  }
  if (const auto path = given["baseline"].cast<std::optional<std::string>>()) {
    options.set_baseline(*path);
  }
  const auto fixed = given["options"].cast<Options>();
  if (!fixed.isa().empty()) options.set_isas({fixed.isa()});
  options.set_tile_sizes({{fixed.tile_width(), fixed.tile_height()}});
  std::vector<Engine> engines;
  for (const std::string& name : given["engines"].cast<std::vector<std::string>>()) {
    engines.push_back(parse_engine(name));
  }
  return options.set_sizes(sizes_from(given["sizes"]))
      .set_threads(given["threads"].cast<std::vector<unsigned>>())
      .set_engines(engines)
      .set_rules(given["rules"].cast<std::vector<Rule>>())
      .set_weak(given["weak"].cast<bool>())
      .set_generations(given["generations"].cast<std::uint64_t>())
      .set_step(given["step"].cast<std::uint64_t>())
      .set_repeats(given["repeats"].cast<unsigned>())
      .set_isolated(given["isolated"].cast<bool>())
      .set_timeout(std::chrono::duration<double>(given["timeout"].cast<double>()))
      .set_engine_options(fixed);
}

BenchReport bench_kernels(const std::vector<std::pair<std::string, py::function>>& kernels,
                          const py::dict& given) {
  BenchOptions options = bench_options(given);
  for (const auto& named : kernels) {
    options.add_kernel(named.first, [&named](ConstCellView in, CellView out, std::uint64_t count) {
      call_kernel(named.second, in, out, count);
    });
  }
  options.set_progress([](std::size_t /*done*/, std::size_t /*rows*/) {
    const GilHeld held;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  });
  return with_kernels(given["isolated"].cast<bool>(), [&] { return bench(options); });
}

}  // namespace

void bind_bench(py::module_& module) {
  py::enum_<BenchFormat>(module, "BenchFormat")
      .value("table", BenchFormat::table)
      .value("csv", BenchFormat::csv)
      .value("json", BenchFormat::json)
      .value("svg", BenchFormat::svg);
  py::class_<BenchReport>(module, "BenchReport")
      .def("text",
           [](const BenchReport& self, BenchFormat format) { return decoded(self.text(format)); })
      .def("save", [](const BenchReport& self, const std::string& path, BenchFormat format) {
        self.save(path, format);
      });
  module.def("bench", bench_kernels);
}

}  // namespace tilelife::python
