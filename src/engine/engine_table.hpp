#pragma once

// What each engine can do. Code outside an engine's folder asks this table, and never for a name.

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "tilelife/options.hpp"
#include "tilelife/perturbation.hpp"
#include "tilelife/topology.hpp"

namespace tilelife::detail {

class Backend;
struct BackendStart;
struct Context;

struct EngineInfo {
  Engine engine;
  std::string_view name;
  using Maker = std::unique_ptr<Backend> (*)(Context& context, const BackendStart& start);
  Maker make;
  Maker make_for_diagram = nullptr;  ///< For a rule that is not a table.

  bool on_boards = false;  ///< Bounded in both directions.
  bool on_strips = false;  ///< Bounded in one.
  bool on_plane = false;
  bool on_twisted = true;  ///< Edges that are neither dead nor joined straight across.
  bool in_place = false;

  unsigned bits_per_cell = 0;  ///< In one copy of a board; 0 if the memory follows the pattern.
  bool uses_kernels = false;   ///< And so the instruction set, the tile size and the threads.
  bool uses_device = false;    ///< So it may be missing, and runs only when it is asked for.
  bool skips_cells = false;
  bool memoizes = false;  ///< It keeps a quadtree, and fills its memory with what it has computed.

  bool has_packed_core = false;    ///< Callers' arrays and MPI's blocks can be stepped directly.
  bool steps_byte_arrays = false;  ///< It steps one generation of a caller's bytes where they lie.
  bool suits_auto = false;

  [[nodiscard]] bool runs_on(const Topology& topology) const noexcept {
    return topology.is_bounded() ? on_boards : topology == Topology() ? on_plane : on_strips;
  }
};

/// All but `auto`. Of those that suit `auto`, the ones that skip more come later.
std::span<const EngineInfo> all_engines() noexcept;

/// Exported for the Python module. Errors: bad_input for a number that is no engine.
TILELIFE_API const EngineInfo& engine_info(Engine engine);

/// For messages, such as `bytes or packed`.
std::string engines_where(bool (*is_able)(const EngineInfo& info));

/// Errors: unsupported if the options' engine cannot honour it; those of the form in
/// fixed_cells.hpp.
void require_perturbable(const Perturbation& perturbation, const Topology& board, const Rule& rule,
                         const Options& options);

/// Errors: unsupported unless the engine takes rules of this kind.
void require_engine_takes(const Rule& rule, const EngineInfo& info);

/// Errors: unsupported if no engine can run the rule on this topology.
void require_runnable(const Rule& rule, const Topology& topology);

/// For the engine in the context's options. Errors: unsupported if it cannot do the job; limit.
std::unique_ptr<Backend> make_backend(Context& context, const BackendStart& start);

}  // namespace tilelife::detail
