// tilelife._core. Defaults, conversions and documentation are left to the package around it.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "engine/engine_table.hpp"
#include "io/pickle.hpp"
#include "python/bindings.hpp"
#include "python/buffers.hpp"
#include "python/shared_universe.hpp"
#include "tilelife/tilelife.hpp"

namespace tilelife::python {
namespace {

py::object exception_for(ErrorKind kind) {
  const auto builtin = [](PyObject* type) { return py::reinterpret_borrow<py::object>(type); };
  switch (kind) {
    case ErrorKind::limit: return py::module_::import("tilelife").attr("LimitError");
    case ErrorKind::out_of_memory: return builtin(PyExc_MemoryError);
    case ErrorKind::write_failed: return builtin(PyExc_OSError);
    default: return builtin(PyExc_ValueError);
  }
}

void translate(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const Error& error) {
    PyErr_SetObject(exception_for(error.kind()).ptr(), decoded(error.what()).ptr());
  }
}

/// Whether one call of a Stepper, which nothing can interrupt, is over within a second or a pass.
bool is_brief(ConstCellView cells, std::uint64_t generations, Engine engine, bool is_perturbed) {
  const bool packs = detail::engine_info(engine).has_packed_core && !is_perturbed;
  const auto padded = [](std::size_t side) { return std::max(static_cast<double>(side), 64.0); };
  const double updates =
      padded(cells.width()) * padded(cells.height()) * static_cast<double>(generations);
  return cells.empty() || generations > kMaxGeneration /* Refused at once. */ ||
         generations <= (packs ? 128 : 1) || updates <= (packs ? 0x1p32 : 0x1p26);
}

void step_array(const py::object& array, const py::object& result, std::uint64_t generations,
                const Rule& rule, std::string_view boundary_name, const Options& options,
                const Perturbation* perturbation, std::uint64_t generation) {
  const LentArray in(array, "the array", LentArray::kRead);
  const LentArray out(result, "out", LentArray::kWrite);
  const Boundary boundary = parse_boundary(boundary_name);
  Pattern start;
  {
    const GilReleased released;
    // With no generations, this still checks the arguments.
    const bool brief = is_brief(in.view(), generations, options.engine(), perturbation != nullptr);
    if (perturbation == nullptr) {
      step(in.view(), out.view(), brief ? generations : 0, rule, boundary, options);
    } else {
      Stepper stepper(rule, boundary, options);
      stepper.set_perturbation(*perturbation);
      stepper.set_generation(generation);
      stepper.step(in.view(), out.view(), brief ? generations : 0);
    }
    if (brief) return;
    start = Pattern(in.view());
    start.set_rule(rule).set_topology({boundary, in.view().width(), in.view().height()});
    start.set_generation(generation);
    if (perturbation != nullptr) start.set_perturbation(*perturbation);
  }
  SharedUniverse universe(start, options);
  start = {};
  universe.step(generations);
  universe.with_lock([&](const Universe& life) { life.read({}, out.view()); });
}

/// Ghost cells limit a step to few generations, so it needs no way to be interrupted.
void step_block(const py::object& array, const py::object& result, std::uint64_t generations,
                const Rule& rule, const Options& options, std::size_t depth,
                std::array<bool, 4> walls, int region, const Perturbation* perturbation,
                std::uint64_t generation,
                std::optional<std::pair<std::array<std::int64_t, 2>, Sides>> position) {
  const LentArray in(array, "the array", LentArray::kRead);
  const LentArray out(result, "out", LentArray::kWrite);
  Ghosts ghosts(depth);
  for (std::size_t side = 0; side < walls.size(); ++side)
    ghosts.set_wall(static_cast<Side>(side), walls[side]);
  const GilReleased released;
  Stepper stepper(rule, Boundary::dead, options);
  if (perturbation != nullptr) stepper.set_perturbation(*perturbation);
  stepper.set_generation(generation);
  if (position) {
    const auto [origin, board] = *position;
    stepper.set_position({origin[0], origin[1]}, {board[0], board[1]});
  }
  stepper.step(in.view(), out.view(), generations, ghosts, static_cast<Region>(region));
}

/// Whether a DLPack capsule lends the producer's own memory for writing. Before version 1 a capsule
/// had no flags, and a producer had to refuse to export what is read-only.
bool is_writable_dlpack(const py::object& capsule) {
  struct VersionedTensor {
    std::uint32_t major, minor;
    void* context;
    void* deleter;
    std::uint64_t flags;
  };
  constexpr const char* kName = "dltensor_versioned";
  constexpr std::uint64_t kReadOnly = 1, kCopied = 2;
  if (PyCapsule_IsValid(capsule.ptr(), kName) == 0) return true;
  const auto* const tensor =
      static_cast<VersionedTensor*>(PyCapsule_GetPointer(capsule.ptr(), kName));
  return (tensor->flags & (kReadOnly | kCopied)) == 0;
}

/// What patterns and universes have in common.
template <class Cells>
py::class_<Cells> bind_cells(py::module_& module, const char* name) {
  py::class_<Cells> type(module, name);
  const auto query = [&](const char* method, auto ask) {
    type.def(method, [ask](Cells& self) { return with_cells(self, ask); });
  };
  query("generation", [](const auto& cells) { return cells.generation(); });
  query("digest", [](const auto& cells) { return cells.digest(); });
  query("rule", [](const auto& cells) { return to_string(cells.rule()); });
  query("topology", [](const auto& cells) { return to_string(cells.topology()); });
  query("boundary", [](const auto& cells) { return to_string(cells.topology().boundary()); });
  query("perturbation", [](const auto& cells) { return cells.perturbation(); });
  query("population", [](const auto& cells) { return to_string(cells.population()); });
  query("size", [](const auto& cells) {
    return std::pair(cells.topology().width(), cells.topology().height());
  });
  query("bounds", [](const auto& cells) {
    const Box box = cells.bounds().value_or(Box{});
    return std::tuple(box.x, box.y, box.width, box.height);
  });
  type.def("live_cells", [](Cells& self) {
    const auto points = with_cells(self, [](const auto& cells) { return cells.live_cells(); });
    return py::bytearray(reinterpret_cast<const char*>(points.data()),
                         points.size() * sizeof(Point));
  });
  type.def("read", [](Cells& self, std::int64_t x, std::int64_t y, const py::object& array) {
    const LentArray out(array, "out", LentArray::kWrite);
    with_cells(self, [&](const auto& cells) { cells.read({x, y}, out.view()); });
  });
  return type;
}

void bind_pattern(py::module_& module) {
  bind_cells<Pattern>(module, "Pattern")
      .def(py::init())
      .def(py::init([](const py::object& array) {
        const LentArray cells(array, "the array", LentArray::kRead);
        const GilReleased released;
        return Pattern(cells.view());
      }))
      .def_static("soup", &Pattern::soup)
      .def_static("deserialize", &detail::deserialize, WithoutGil())
      .def("serialize",
           [](const Pattern& self) { return py::bytes(with_cells(self, detail::serialize)); })
      .def("equals",
           [](const Pattern& a, const Pattern& b) {
             return with_cells(a, [&](const Pattern& cells) { return cells == b; });
           })
      .def("densities",
           [](const Pattern& self, std::int64_t x, std::int64_t y, int log2_scale,
              const py::object& array) {
             const LentArray out(array, "out", LentArray::kWrite);
             with_cells(self, [&](const Pattern& cells) {
               cells.densities({x, y}, log2_scale, out.view());
             });
           })
      .def("with_rule", [](Pattern copy, const Rule& rule) { return copy.set_rule(rule); })
      .def("with_generation",
           [](Pattern copy, std::uint64_t generation) { return copy.set_generation(generation); })
      .def("with_perturbation",
           [](Pattern copy, const Perturbation& given) { return copy.set_perturbation(given); })
      .def(
          "centred_on", [](Pattern copy, const Topology& board) { return copy.centre_on(board); },
          WithoutGil());
}

/// Each array is None, or has a row of 64-bit integers for each row of the series.
void record(SharedUniverse& universe, std::uint64_t every, std::size_t rows,
            const std::array<py::object, 4>& arrays) {
  std::array<std::optional<LentArray>, 4> lent;
  const auto data = [&](std::size_t i) {
    return arrays[i].is_none()
               ? nullptr
               : lent[i].emplace(arrays[i], "a column", LentArray::kWrite).view().data();
  };
  const auto counts = [&](std::size_t i) { return static_cast<std::uint64_t*>(data(i)); };
  universe.record(every, {rows, counts(0), counts(1), counts(2), static_cast<Box*>(data(3))});
}

void bind_universe(py::module_& module) {
  using Self = SharedUniverse;
  bind_cells<Self>(module, "Universe")
      .def(py::init<const Pattern&, const Options&>())
      .def("step", &Self::step)
      .def("get",
           [](Self& self, std::int64_t x, std::int64_t y) {
             return self.with_lock([&](const Universe& life) { return life.get({x, y}); });
           })
      .def("set",
           [](Self& self, std::int64_t x, std::int64_t y, bool alive) {
             self.with_lock([&](Universe& life) { life.set({x, y}, alive); });
           })
      .def("write",
           [](Self& self, std::int64_t x, std::int64_t y, const py::object& array) {
             const LentArray cells(array, "the array", LentArray::kRead);
             self.with_lock([&](Universe& life) { life.write({x, y}, cells.view()); });
           })
      .def("place",
           [](Self& self, std::int64_t x, std::int64_t y, const Pattern& pattern) {
             self.with_lock([&](Universe& life) { life.place({x, y}, pattern); });
           })
      .def("record", record)
      .def("set_perturbation",
           [](Self& self, const Perturbation& perturbation) {
             self.with_lock([&](Universe& life) { life.set_perturbation(perturbation); });
           })
      .def("set_rule",
           [](Self& self, const Rule& rule) {
             self.with_lock([&](Universe& life) { life.set_rule(rule); });
           })
      .def("set_generation",
           [](Self& self, std::uint64_t generation) {
             self.with_lock([&](Universe& life) { life.set_generation(generation); });
           })
      .def("combine",
           [](Self& self, int operation, const Pattern& other,
              std::optional<std::array<std::int64_t, 2>> by) {
             const auto offset = by ? std::optional(Point{(*by)[0], (*by)[1]}) : std::nullopt;
             self.with_lock([&](Universe& life) {
               life.combine(static_cast<Operation>(operation), other, offset);
             });
           })
      .def("distance",
           [](Self& self, const Pattern& other) {
             return to_string(
                 self.with_lock([&](const Universe& life) { return life.distance(other); }));
           })
      .def("count_blocks",
           [](Self& self, std::int64_t x, std::int64_t y, std::uint64_t side,
              const py::object& array) {
             const LentArray out(array, "out", LentArray::kWrite);
             self.with_lock([&](const Universe& life) {
               life.count_blocks({x, y}, side, out.view());
             });
           })
      .def("count_neighbours",
           [](Self& self, std::int64_t x, std::int64_t y, const py::object& array) {
             const LentArray out(array, "out", LentArray::kWrite);
             self.with_lock([&](const Universe& life) {
               life.count_neighbours({x, y}, out.view());
             });
           })
      .def("snapshot", [](Self& self) { return self.with_lock(std::mem_fn(&Universe::snapshot)); })
      .def("options", [](Self& self) { return self.with_lock(std::mem_fn(&Universe::options)); })
      .def("engine",
           [](Self& self) { return to_string(self.with_lock(std::mem_fn(&Universe::engine))); })
      .def("device", [](Self& self) { return self.with_lock(std::mem_fn(&Universe::device)); })
      .def("threads", [](Self& self) { return self.with_lock(std::mem_fn(&Universe::threads)); });
}

auto diff_patterns(const Pattern& a, const Pattern& b, std::size_t max_listed) {
  const Difference found =
      with_cells(a, [&](const Pattern& cells) { return diff(cells, b, max_listed); });
  std::vector<std::tuple<std::int64_t, std::int64_t, bool>> cells;
  for (const auto& [position, alive_in_a] : found.first_cells()) {
    cells.emplace_back(position.x, position.y, alive_in_a);
  }
  return std::tuple(to_string(found.only_in_a()), to_string(found.only_in_b()), cells,
                    to_string(found.relation()), std::pair(found.shift().x, found.shift().y),
                    found.report());
}

/// Warnings are added to the list. It and the checker must outlive the options.
FileOptions file_options(std::string_view format, bool inverted, py::list& warnings,
                         SignalChecker& check_signals) {
  return FileOptions()
      .set_progress(std::ref(check_signals))
      .set_format(parse_format(format))
      .set_inverted(inverted)
      .set_warning_handler([&warnings](const std::string& message) {
        const GilHeld acquired;
        warnings.append(decoded(message));
      });
}

Pattern load_file(const std::string& path, std::string_view format, bool inverted,
                  py::list warnings, const Rule* rule, const Topology* topology,
                  std::optional<Sides> size, std::optional<std::string> boundary,
                  const Options& limits, std::string_view alive) {
  SignalChecker check_signals;
  FileOptions options = file_options(format, inverted, warnings, check_signals);
  options.set_max_memory(limits.max_memory()).set_alive(alive);
  if (rule != nullptr) options.set_rule(*rule);
  if (topology != nullptr) options.centre_on(*topology);
  if (size) options.set_size((*size)[0], (*size)[1]);
  if (boundary) options.set_boundary(parse_boundary(*boundary));
  const GilReleased released;
  return load(path, options);
}

void save_file(const std::string& path, std::string_view format, bool inverted, py::list warnings,
               const Pattern& pattern) {
  SignalChecker check_signals;
  const FileOptions options = file_options(format, inverted, warnings, check_signals);
  const GilReleased released;
  save(detail::watched(pattern, std::ref(check_signals)), path, options);
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  py::register_local_exception_translator(translate);
  bind_settings(module);
  bind_pattern(module);
  bind_batch(module);
  bind_universe(module);
  bind_studies(module);
  bind_verify(module);
  bind_bench(module);
  module.def("step", step_array);
  module.def("step_block", step_block);
  module.def("diff", diff_patterns);
  module.def("is_writable_dlpack", is_writable_dlpack);
  module.def("load", load_file);
  module.def("save", save_file);
  module.def("version", version);
  module.def("available_devices", available_devices);
  module.def("default_max_memory", default_max_memory);
}

}  // namespace tilelife::python
