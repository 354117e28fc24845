#include "capi/arguments.hpp"
#include "capi/status.hpp"
#include "cells/for_languages.hpp"
#include "cells/view_access.hpp"
#include "tilelife/step.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct tilelife_stepper {
  struct Position {
    tilelife::Point origin;
    tilelife::Size board;
  };

  tilelife::Stepper stepper;

  // What the stepper was told, for checking arrays and for making a copy.
  tilelife_options options;
  std::optional<Position> position{};
};

namespace tilelife::detail::capi {
namespace {

static_assert(static_cast<Region>(TILELIFE_INTERIOR) == Region::interior &&
              static_cast<Region>(TILELIFE_RIM) == Region::rim);

Ghosts ghosts_with(std::size_t depth, int walls) {
  if ((walls & ~(TILELIFE_LEFT | TILELIFE_RIGHT | TILELIFE_TOP | TILELIFE_BOTTOM)) != 0) {
    fail(ErrorKind::bad_input, "the walls {} are no combination of the four sides", walls);
  }
  return Ghosts(depth)
      .set_wall(Side::left, (walls & TILELIFE_LEFT) != 0)
      .set_wall(Side::right, (walls & TILELIFE_RIGHT) != 0)
      .set_wall(Side::top, (walls & TILELIFE_TOP) != 0)
      .set_wall(Side::bottom, (walls & TILELIFE_BOTTOM) != 0);
}

tilelife_stepper stepper_for(const tilelife_options& chosen) {
  Stepper stepper(chosen.rule.value_or(Rule()), chosen.array_boundary(), chosen.engine);
  stepper.set_perturbation(chosen.perturbation());
  stepper.set_generation(chosen.generation.value_or(0));
  return {std::move(stepper), chosen};
}

/// Errors: bad_input if the options state a grid of another size.
void require_stated_size(const tilelife_options& chosen, Size board) {
  const std::optional<Topology> grid = chosen.grid();
  if (!grid || Size{grid->width(), grid->height()} == board) return;
  fail(ErrorKind::bad_input, "the board is {}x{}, but the options state the grid {}", board.width,
       board.height, to_string(*grid));
}

CellView output_of(const tilelife_view& out, const tilelife_options& chosen) {
  return view_for_states(out, chosen.rule ? chosen.rule->states() : 2);
}

/// An array does not know its generation, and in a loop, 0 would be wrong.
void require_no_generation(const Rule& rule, const Perturbation& perturbation,
                           std::uint64_t generations) {
  const bool is_noisy = perturbation.has_noise() || rule.has_chance();
  if (!is_noisy && (generations % 2 == 0 || !asks_if_generation_is_odd(rule))) return;
  fail(ErrorKind::bad_input,
       "every call would {}; set the option generation, or use a stepper, which counts the "
       "generations",
       is_noisy ? "draw the same noise" : "start from an even generation");
}

/// Without a position, the array's own cells are the whole board.
Stepper& checked_stepper(tilelife_stepper* handle, const tilelife_view& in, std::size_t ghosts) {
  const auto own = [=](std::size_t side) { return side / 2 < ghosts ? 0 : side - 2 * ghosts; };
  const auto& position = required(handle, "stepper")->position;
  require_stated_size(handle->options,
                      position ? position->board : Size{own(in.width), own(in.height)});
  return handle->stepper;
}

}  // namespace

}  // namespace tilelife::detail::capi

using namespace tilelife;
using namespace tilelife::detail;
using namespace tilelife::detail::capi;

tilelife_view tilelife_rows(const void* data, tilelife_cell_type type, size_t width,
                            size_t height) {
  const ConstCellView row = elements_of({data, static_cast<CellType>(type), width, 1, 0, 0});
  const std::ptrdiff_t size = cell_size(row.type());
  // A product that wraps round needs a width that check_view refuses anyway.
  return {const_cast<void*>(data),
          type,
          width,
          height,
          size,
          static_cast<std::ptrdiff_t>(row.width() * size)};
}

tilelife_view tilelife_bits(const uint64_t* words, size_t width, size_t height) {
  return {const_cast<uint64_t*>(words),
          TILELIFE_BIT_LITTLE,
          width,
          height,
          1,
          ConstCellView::bits(words, width, height).y_stride()};
}

tilelife_status tilelife_step(tilelife_view in, tilelife_view out, uint64_t generations,
                              const tilelife_options* options) {
  return guarded([&] {
    const tilelife_options& chosen = or_defaults(options);
    const Boundary boundary = chosen.array_boundary();
    require_stated_size(chosen, {in.width, in.height});
    const Perturbation perturbation = chosen.perturbation();
    const Rule rule = chosen.rule ? *chosen.rule : Rule();
    if (!chosen.generation) require_no_generation(rule, perturbation, generations);
    if (!perturbation.empty() || !rule.is_table()) {
      return stepper_for(chosen).stepper.step(cell_view(in), output_of(out, chosen), generations);
    }
    step(cell_view(in), cell_view(out), generations, rule, boundary, chosen.engine);
  });
}

tilelife_status tilelife_step_in_place(tilelife_view cells, uint64_t generations,
                                       const tilelife_options* options) {
  return tilelife_step(cells, cells, generations, options);
}

tilelife_status tilelife_stepper_create(tilelife_stepper** stepper,
                                        const tilelife_options* options) {
  return create(stepper, "stepper", [&] { return stepper_for(or_defaults(options)); });
}

tilelife_status tilelife_stepper_copy(tilelife_stepper** copy, const tilelife_stepper* stepper) {
  return create(copy, "copy", [&] {
    tilelife_stepper twin = stepper_for(required(stepper, "stepper")->options);
    twin.stepper.set_generation(stepper->stepper.generation());
    twin.position = stepper->position;
    if (twin.position) twin.stepper.set_position(twin.position->origin, twin.position->board);
    return twin;
  });
}

void tilelife_stepper_free(tilelife_stepper* stepper) { delete stepper; }

tilelife_status tilelife_stepper_step(tilelife_stepper* stepper, tilelife_view in,
                                      tilelife_view out, uint64_t generations) {
  return guarded([&] {
    checked_stepper(stepper, in, 0)
        .step(cell_view(in), output_of(out, stepper->options), generations);
  });
}

tilelife_status tilelife_stepper_set_perturbation(tilelife_stepper* stepper,
                                                  const tilelife_options* options) {
  return guarded([&] {
    tilelife_options changed = required(stepper, "stepper")->options;
    const Rule rule = changed.rule.value_or(Rule());
    auto seed = changed.perturbation_keys.extract("noise_seed");
    changed.perturbation_keys = or_defaults(options).perturbation_keys;
    if (rule.has_chance()) changed.perturbation_keys.insert(std::move(seed));  // Unless stated.
    changed.fields = keeping_fields(or_defaults(options).fields, changed.fields, rule);
    stepper->stepper.set_perturbation(changed.perturbation());
    stepper->options = std::move(changed);
  });
}

tilelife_status tilelife_stepper_set_generation(tilelife_stepper* stepper, uint64_t generation) {
  return guarded([&] { required(stepper, "stepper")->stepper.set_generation(generation); });
}

tilelife_status tilelife_stepper_set_position(tilelife_stepper* stepper, int64_t x, int64_t y,
                                              uint64_t board_width, uint64_t board_height) {
  return guarded([&] {
    required(stepper, "stepper")->stepper.set_position({x, y}, {board_width, board_height});
    stepper->position = {{x, y}, {board_width, board_height}};
  });
}

tilelife_status tilelife_stepper_step_block(tilelife_stepper* stepper, tilelife_view in,
                                            tilelife_view out, uint64_t generations, size_t ghosts,
                                            int walls, tilelife_region region) {
  return guarded([&] {
    checked_stepper(stepper, in, ghosts)
        .step(cell_view(in), output_of(out, stepper->options), generations,
              ghosts_with(ghosts, walls), static_cast<Region>(region));
  });
}
