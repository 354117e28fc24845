// tilelife._core. Defaults, conversions and documentation are left to the package around it.

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "python/bindings.hpp"
#include "python/signals.hpp"
#include "tilelife/tilelife.hpp"

namespace tilelife::python {
namespace {

nb::object exception_for(ErrorKind kind) {
  const auto builtin = [](PyObject* type) { return nb::borrow(type); };
  switch (kind) {
    case ErrorKind::limit: return nb::module_::import_("tilelife").attr("LimitError");
    case ErrorKind::out_of_memory: return builtin(PyExc_MemoryError);
    case ErrorKind::write_failed: return builtin(PyExc_OSError);
    default: return builtin(PyExc_ValueError);
  }
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    PyErr_SetObject(exception_for(error.kind()).ptr(), decoded(error.what()).ptr());
  }
}

/// Whether a DLPack capsule lends the producer's own memory for writing. Before version 1 a capsule
/// had no flags, and a producer had to refuse to export what is read-only.
bool is_writable_dlpack(const nb::object& capsule) {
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

auto diff_patterns(const Pattern& a, const Pattern& b, std::size_t max_listed) {
  const Difference found =
      with_cells(a, [&](const Pattern& cells) { return diff(cells, b, max_listed); });
  std::vector<std::tuple<std::int64_t, std::int64_t, unsigned, unsigned>> cells;
  for (const Difference::Cell& cell : found.first_cells()) {
    cells.emplace_back(cell.position.x, cell.position.y, cell.state_in_a, cell.state_in_b);
  }
  return std::tuple(found.count(), found.only_in_a(), found.only_in_b(), cells,
                    to_string(found.relation()), std::pair(found.shift().x, found.shift().y),
                    found.report());
}

/// Warnings are added to the list. It and the checker must outlive the options.
FileOptions file_options(std::string_view format, bool inverted, nb::list& warnings,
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

std::vector<std::filesystem::path> paths_of(const std::vector<nb::bytes>& names) {
  std::vector<std::filesystem::path> paths;
  std::ranges::transform(names, std::back_inserter(paths), view_of);
  return paths;
}

Rule find_rule_in_path(std::string_view text, const std::vector<nb::bytes>& rule_path) {
  const FileOptions options = FileOptions().set_rule_path(paths_of(rule_path));
  const GilReleased released;
  return find_rule(text, options);
}

Rule load_rule_from(const nb::bytes& path) {
  SignalChecker check_signals;
  const std::string name(view_of(path));
  const GilReleased released;
  return load_rule(name, FileOptions().set_progress(std::ref(check_signals)));
}

void save_rule_to(const Rule& rule, const nb::bytes& path) {
  const std::string name(view_of(path));
  const GilReleased released;
  save_rule(rule, name);
}

Pattern load_file(const nb::bytes& path, std::string_view format, bool inverted, nb::list warnings,
                  const std::optional<Rule>& rule, const std::optional<Topology>& topology,
                  std::optional<Sides> size, std::optional<std::string> boundary,
                  const Options& limits, std::string_view alive,
                  const std::vector<nb::bytes>& rule_path) {
  SignalChecker check_signals;
  FileOptions options = file_options(format, inverted, warnings, check_signals);
  options.set_max_memory(limits.max_memory()).set_alive(alive).set_rule_path(paths_of(rule_path));
  if (rule) options.set_rule(*rule);
  if (topology) options.centre_on(*topology);
  if (size) options.set_size((*size)[0], (*size)[1]);
  if (boundary) options.set_boundary(parse_boundary(*boundary));
  const std::string name(view_of(path));
  const GilReleased released;
  return load(name, options);
}

void save_file(const nb::bytes& path, std::string_view format, bool inverted, nb::list warnings,
               const Pattern& pattern) {
  SignalChecker check_signals;
  const FileOptions options = file_options(format, inverted, warnings, check_signals);
  const std::string name(view_of(path));
  const GilReleased released;
  save(detail::watched(pattern, std::ref(check_signals)), name, options);
}

}  // namespace

NB_MODULE(_core, module) {
  nb::set_leak_warnings(false);  // A daemon thread's objects outlive the interpreter.
  nb::register_exception_translator(translate);
  bind_rules(module);
  bind_settings(module);
  bind_cells(module);
  bind_arrays(module);
  bind_batch(module);
  bind_studies(module);
  bind_verify(module);
  bind_bench(module);
  module.def("count", count_of, nb::arg(), nb::arg().none(), nb::arg() = 64);
  module.def(
      "point",
      [](nb::handle x, nb::handle y) {
        const Point point = point_of(x, y);
        return std::pair(point.x, point.y);
      },
      nb::arg().none(), nb::arg().none());
  module.def("diff", diff_patterns);
  module.def("is_writable_dlpack", is_writable_dlpack);
  module.def("load", load_file);
  module.def("save", save_file);
  module.def("find_rule", find_rule_in_path);
  module.def("load_rule", load_rule_from);
  module.def("save_rule", save_rule_to);
  module.def("version", version);
  module.def("available_devices", available_devices);
  module.def("default_max_memory", default_max_memory);
}

}  // namespace tilelife::python
