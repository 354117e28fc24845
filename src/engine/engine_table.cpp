#include "engine/engine_table.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cells/fixed_cells.hpp"
#include "engine/auto/auto_backend.hpp"
#include "rule/diagram/diagram.hpp"

namespace tilelife {
namespace detail {
namespace {

// clang-format off
constexpr auto kEngines = std::to_array<EngineInfo>({  // In the order of the enumeration.
  {.engine = Engine::automatic, .name = "auto", .make = make_auto_backend,
   .make_for_diagram = make_auto_for_diagram,
   .on_boards = true, .on_strips = true, .on_plane = true, .in_place = true,
   .uses_kernels = true, .has_packed_core = true},
  {.engine = Engine::reference, .name = "reference", .make = make_reference_backend,
   .make_for_diagram = make_reference_for_diagram,
   .on_boards = true, .on_strips = true, .on_plane = true, .bits_per_cell = 8},
  {.engine = Engine::bytes, .name = "bytes", .make = make_bytes_backend,
   .make_for_diagram = make_bytes_for_diagram,
   .on_boards = true, .in_place = true,
   .bits_per_cell = 8, .uses_kernels = true, .steps_byte_arrays = true},
  {.engine = Engine::packed, .name = "packed", .make = make_packed_backend,
   .make_for_diagram = make_packed_backend,
   .on_boards = true, .in_place = true,
   .bits_per_cell = 1, .uses_kernels = true, .has_packed_core = true, .suits_auto = true},
  {.engine = Engine::sparse, .name = "sparse", .make = make_sparse_backend,
   .make_for_diagram = make_sparse_for_diagram,
   .on_boards = true, .on_strips = true, .on_plane = true,
   .uses_kernels = true, .skips_cells = true, .suits_auto = true},
  {.engine = Engine::hashlife, .name = "hashlife", .make = make_hashlife_backend,
   .on_plane = true,
   .uses_kernels = true, .skips_cells = true, .memoizes = true, .suits_auto = true},
  {.engine = Engine::gpu, .name = "gpu", .make = make_gpu_backend,
   .on_boards = true, .on_twisted = false, .bits_per_cell = 1, .uses_device = true},
});
// clang-format on

constexpr auto kEngineNames = [] {
  std::array<std::string_view, kEngines.size()> names;
  std::ranges::transform(kEngines, names.begin(), &EngineInfo::name);
  return names;
}();

}  // namespace

std::span<const EngineInfo> all_engines() noexcept { return std::span(kEngines).subspan(1); }

const EngineInfo& engine_info(Engine engine) {
  const auto index = static_cast<std::size_t>(engine);
  if (index >= kEngines.size()) fail(ErrorKind::bad_input, "unknown engine number {}", index);
  return kEngines[index];
}

std::string engines_where(bool (*is_able)(const EngineInfo& info)) {
  std::string names;
  for (const EngineInfo& info : all_engines()) {
    if (is_able(info)) names += fmt::format("{}{}", names.empty() ? "" : " or ", info.name);
  }
  return names;
}

void require_perturbable(const Perturbation& perturbation, const Topology& board, const Rule& rule,
                         const Options& options) {
  require_perturbable(perturbation, board, rule);
  if (const EngineInfo& info = engine_info(options.engine());
      info.skips_cells && !perturbation.empty()) {
    fail(ErrorKind::unsupported, "the {} engine skips cells, so it cannot honour {}; choose {}",
         info.name, perturbation.has_noise() ? "noise" : "fixed cells",
         engines_where([](const EngineInfo& other) { return !other.skips_cells; }));
  }
}

void require_engine_takes(const Rule& rule, const EngineInfo& info) {
  if (rule.is_table() || info.make_for_diagram != nullptr) return;
  fail(ErrorKind::unsupported,
       "the {} engine runs only two-state rules of the 3x3 cells without chance or parities; "
       "choose the auto engine",
       info.name);
}

void require_runnable(const Rule& rule, const Topology& topology) {
  const Diagram* const diagram = diagram_of(rule);
  if (diagram == nullptr) return;
  if (!topology.is_bounded() && (rule.has_chance() || !diagram->keeps_space_empty())) {
    fail(ErrorKind::unsupported, "a rule {} needs a bounded board; give the board a size",
         rule.has_chance() ? "with chance" : "that brings empty space to life");
  }
  if (rule.radius() > 1 && is_twisted(topology)) {
    fail(ErrorKind::unsupported,
         "a rule of radius {} runs only with dead edges and on the plain torus, not on {}",
         rule.radius(), to_string(topology));
  }
}

std::unique_ptr<Backend> make_backend(Context& context, const BackendStart& start) {
  const EngineInfo& info = engine_info(context.options.engine());
  require_engine_takes(context.rule, info);
  require_runnable(context.rule, context.topology);
  if (!info.runs_on(context.topology)) {
    fail(ErrorKind::unsupported, "the {} engine needs {} the auto engine", info.name,
         info.on_boards ? "a bounded board; give the board a size, or choose"
                        : "the infinite plane; choose the sparse or");
  }
  if (!info.on_twisted && is_twisted(context.topology)) {
    fail(ErrorKind::unsupported,
         "the {} engine runs only dead edges and the plain torus, not {}; choose the auto engine",
         info.name, to_string(context.topology));
  }
  if (context.options.in_place() && !context.topology.is_bounded()) {
    fail(ErrorKind::unsupported, "stepping in place needs a bounded board; give the board a size");
  }
  if (context.options.in_place() && !info.in_place) {
    fail(ErrorKind::unsupported, "the {} engine cannot step in place; choose {}", info.name,
         engines_where([](const EngineInfo& other) { return other.in_place; }));
  }
  return (context.rule.is_table() ? info.make : info.make_for_diagram)(context, start);
}

}  // namespace detail

std::string to_string(Engine engine) { return std::string(detail::engine_info(engine).name); }

Engine parse_engine(std::string_view name) {
  return static_cast<Engine>(detail::find_name(name, detail::kEngineNames, "engine"));
}

}  // namespace tilelife
