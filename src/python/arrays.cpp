// Stepping the caller's own arrays.

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "engine/engine_table.hpp"
#include "python/bindings.hpp"
#include "python/buffers.hpp"
#include "python/shared_universe.hpp"
#include "tilelife/step.hpp"

namespace tilelife::python {
namespace {

/// Whether one call of a Stepper, which nothing can interrupt, is over within a second or a pass.
bool is_brief(ConstCellView cells, std::uint64_t generations, Engine engine, bool is_plain) {
  const bool packs = detail::engine_info(engine).has_packed_core && is_plain;
  const auto padded = [](std::size_t side) { return std::max(static_cast<double>(side), 64.0); };
  const double updates =
      padded(cells.width()) * padded(cells.height()) * static_cast<double>(generations);
  return cells.empty() || generations > kMaxGeneration /* Refused at once. */ ||
         generations <= (packs ? 128 : 1) || updates <= (packs ? 0x1p32 : 0x1p26);
}

void step_array(nb::handle array, nb::handle result, std::uint64_t generations, const Rule& rule,
                std::string_view boundary_name, const Options& options,
                const Perturbation& perturbation, std::uint64_t generation) {
  const LentArray in(array, "the array", LentArray::kRead);
  const LentArray out(result, "out", LentArray::kWrite);
  const Boundary boundary = parse_boundary(boundary_name);
  out.require_room_for(rule);
  const bool is_plain = perturbation.empty() && rule.is_table();
  const bool brief = is_brief(in.view(), generations, options.engine(), is_plain);
  // With no generations, this still checks the arguments.
  const std::uint64_t at_once = brief ? generations : 0;
  work_on(in.cells() * (static_cast<double>(at_once) + 1), [&] {
    if (is_plain) return step(in.view(), out.view(), at_once, rule, boundary, options);
    Stepper stepper(rule, boundary, options);
    stepper.set_perturbation(perturbation);
    stepper.set_generation(generation);
    stepper.step(in.view(), out.view(), at_once);
  });
  if (brief) return;

  Pattern start = work_on(in.cells(), [&] { return Pattern(in.view(), rule); });
  start.set_topology({boundary, in.view().width(), in.view().height()});
  start.set_generation(generation).set_perturbation(perturbation);
  SharedUniverse universe(start, options);
  start = {};
  universe.step(generations);
  universe.with_lock([&](const Universe& life) { life.read({}, out.view()); });
}

/// Ghost cells limit a step to few generations, so it needs no way to be interrupted.
void step_block(nb::handle array, nb::handle result, std::uint64_t generations, const Rule& rule,
                const Options& options, std::size_t depth, std::array<bool, 4> walls, int region,
                const Perturbation& perturbation, std::uint64_t generation,
                std::optional<std::pair<std::array<std::int64_t, 2>, Sides>> position) {
  const LentArray in(array, "the array", LentArray::kRead);
  const LentArray out(result, "out", LentArray::kWrite);
  out.require_room_for(rule);
  Ghosts ghosts(depth);
  for (std::size_t side = 0; side < walls.size(); ++side)
    ghosts.set_wall(static_cast<Side>(side), walls[side]);
  const GilReleased released;
  Stepper stepper(rule, Boundary::dead, options);
  if (!perturbation.empty() || rule.has_chance()) stepper.set_perturbation(perturbation);
  stepper.set_generation(generation);
  if (position) {
    const auto [origin, board] = *position;
    stepper.set_position({origin[0], origin[1]}, {board[0], board[1]});
  }
  stepper.step(in.view(), out.view(), generations, ghosts, static_cast<Region>(region));
}

}  // namespace

void bind_arrays(nb::module_& module) {
  module.def("step", step_array);
  module.def("step_block", step_block);
}

}  // namespace tilelife::python
