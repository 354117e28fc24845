#include "tilelife/universe.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <string>

#include "base/text.hpp"
#include "capi/arguments.hpp"
#include "capi/status.hpp"
#include "cells/for_languages.hpp"
#include "io/settings.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct tilelife_universe {
  tilelife::Universe life;
  std::atomic<bool> stop = false;
};

namespace tilelife::detail::capi {
namespace {

const Universe& life_of(const tilelife_universe* universe) {
  return required(universe, "universe")->life;
}

Universe& life_of(tilelife_universe* universe) { return required(universe, "universe")->life; }

Universe universe_of(Pattern pattern, const tilelife_options& chosen) {
  if (chosen.generation) pattern.set_generation(*chosen.generation);
  return Universe(pattern.set_perturbation(chosen.perturbation(pattern.perturbation())),
                  chosen.engine);
}

/// A universe of the pattern, under the rule and on the board that the options ask for.
Universe arranged(Pattern pattern, const tilelife_options* options) {
  const tilelife_options& chosen = or_defaults(options);
  if (chosen.rule) pattern.set_rule(*chosen.rule);
  pattern.centre_on(FileSettings::of(chosen.reading()).amended(pattern.topology()));
  return universe_of(pattern, chosen);
}

/// `advance(life, stop)` should add this many generations, unless it is stopped.
template <class Advance>
tilelife_status stoppable(tilelife_universe* universe, std::uint64_t generations,
                          const Advance& advance) {
  bool whole = true;
  const tilelife_status status = guarded([&] {
    Universe& life = life_of(universe);
    const std::uint64_t first = life.generation();
    advance(life, &universe->stop);
    whole = life.generation() - first == generations;
  });
  if (whole) return status;
  universe->stop = false;
  return report(TILELIFE_STOPPED, "the step was stopped on request");
}

static_assert(static_cast<Operation>(TILELIFE_AND) == Operation::bit_and &&
              static_cast<Operation>(TILELIFE_XOR) == Operation::bit_xor &&
              static_cast<Operation>(TILELIFE_AND_NOT) == Operation::and_not &&
              sizeof(tilelife_box) == sizeof(Box));

Series series_of(const tilelife_series& series, std::uint64_t* state_counts) {
  return {series.rows,
          series.population,
          series.births,
          series.deaths,
          reinterpret_cast<Box*>(series.bounds),
          state_counts};
}

[[noreturn]] void refuse_room_for_counts(const Universe& life, std::size_t room) {
  fail(ErrorKind::bad_input, "the rule has {} states, but there is room for {} counts",
       life.rule().states(), room);
}

std::uint64_t in_64_bits(Count count, std::string_view what) {
  if (count.high() == 0) return count.low();
  fail(ErrorKind::limit, "the {} of {} does not fit in 64 bits", what, to_string(count));
}

struct Property {
  std::string_view key;
  std::string (*text)(const Universe& life);
};

template <auto Getter>
std::string noise_text(const Universe& life) {
  return fmt::to_string((life.perturbation().*Getter)());
}

// clang-format off
constexpr auto kProperties = std::to_array<Property>({
  {"rule", [](const Universe& life) { return to_string(life.rule()); }},
  {"rule_length", [](const Universe& life) { return std::to_string(to_string(life.rule()).size()); }},
  {"states", [](const Universe& life) { return std::to_string(life.rule().states()); }},
  {"boundary", [](const Universe& life) { return to_string(life.topology().boundary()); }},
  {"topology", [](const Universe& life) { return to_string(life.topology()); }},
  {"population", [](const Universe& life) { return to_string(life.population()); }},
  {"engine", [](const Universe& life) { return to_string(life.engine()); }},
  {"isa", [](const Universe& life) { return life.isa(); }},
  {"device", [](const Universe& life) { return life.device(); }},
  {"threads", [](const Universe& life) { return std::to_string(life.threads()); }},
  {"birth_probability", noise_text<&Perturbation::birth_probability>},
  {"survival_probability", noise_text<&Perturbation::survival_probability>},
  {"update_probability", noise_text<&Perturbation::update_probability>},
  {"flip_probability", noise_text<&Perturbation::flip_probability>},
  {"noise_seed", noise_text<&Perturbation::noise_seed>},
});
// clang-format on

std::string property_of(const Universe& life, std::string_view key) {
  std::array<std::string_view, kProperties.size()> keys;
  std::ranges::transform(kProperties, keys.begin(), &Property::key);
  return kProperties[find_name(key, keys, "key")].text(life);
}

}  // namespace

}  // namespace tilelife::detail::capi

using namespace tilelife;
using namespace tilelife::detail;
using namespace tilelife::detail::capi;

tilelife_status tilelife_universe_create(tilelife_universe** universe,
                                         const tilelife_options* options) {
  return create(universe, "universe", [&] { return arranged(Pattern(), options); });
}

tilelife_status tilelife_universe_from_array(tilelife_universe** universe, tilelife_view cells,
                                             const tilelife_options* options) {
  return create(universe, "universe", [&] {
    return arranged(Pattern(cell_view(cells), or_defaults(options).rule.value_or(Rule())), options);
  });
}

tilelife_status tilelife_universe_soup(tilelife_universe** universe, uint64_t width,
                                       uint64_t height, double density, uint64_t seed,
                                       const tilelife_options* options) {
  return create(universe, "universe",
                [&] { return arranged(Pattern::soup(width, height, density, seed), options); });
}

tilelife_status tilelife_universe_load(tilelife_universe** universe, const char* path,
                                       const tilelife_options* options) {
  return create(universe, "universe", [path, &chosen = or_defaults(options)] {
    return universe_of(load(required(path, "path"), chosen.reading()), chosen);
  });
}

tilelife_status tilelife_universe_save(const tilelife_universe* universe, const char* path,
                                       const tilelife_options* options) {
  return guarded([&] {
    save(life_of(universe).snapshot(), required(path, "path"), or_defaults(options).file);
  });
}

tilelife_status tilelife_universe_copy(tilelife_universe** copy,
                                       const tilelife_universe* universe) {
  return create(copy, "copy", [&] { return life_of(universe).copy(); });
}

void tilelife_universe_free(tilelife_universe* universe) { delete universe; }

tilelife_status tilelife_universe_set_perturbation(tilelife_universe* universe,
                                                   const tilelife_options* options) {
  return guarded([&] {
    Universe& life = life_of(universe);
    Perturbation seeded;
    if (life.rule().has_chance()) seeded.set_noise_seed(life.perturbation().noise_seed());
    life.set_perturbation(keeping_fields(or_defaults(options).perturbation(seeded),
                                         life.perturbation(), life.rule()));
  });
}

tilelife_status tilelife_universe_set_field(tilelife_universe* universe, const char* name,
                                            tilelife_view probabilities) {
  return guarded(
      [&] { life_of(universe).set_field(required(name, "name"), cell_view(probabilities)); });
}

tilelife_status tilelife_universe_set_rule(tilelife_universe* universe, const char* rule) {
  return guarded([&] { life_of(universe).set_rule(stated_rule(required(rule, "rule"))); });
}

tilelife_status tilelife_universe_set_generation(tilelife_universe* universe, uint64_t generation) {
  return guarded([&] { life_of(universe).set_generation(generation); });
}

tilelife_status tilelife_universe_step(tilelife_universe* universe, uint64_t generations) {
  return stoppable(universe, generations, [=](Universe& life, const std::atomic<bool>* stop) {
    life.step(generations, stop);
  });
}

tilelife_status tilelife_universe_record(tilelife_universe* universe, uint64_t generations,
                                         uint64_t every, tilelife_series series) {
  return stoppable(universe, generations, [&](Universe& life, const std::atomic<bool>* stop) {
    life.record(generations, every, series_of(series, nullptr), stop);
  });
}

tilelife_status tilelife_universe_record_states(tilelife_universe* universe, uint64_t generations,
                                                uint64_t every, tilelife_series series,
                                                uint64_t* counts, size_t states) {
  return stoppable(universe, generations, [&](Universe& life, const std::atomic<bool>* stop) {
    if (states != life.rule().states()) refuse_room_for_counts(life, states);
    life.record(generations, every, series_of(series, required(counts, "counts")), stop);
  });
}

tilelife_status tilelife_universe_accumulate(tilelife_universe* universe, uint64_t generations,
                                             const tilelife_view* occupancy,
                                             const tilelife_view* flips) {
  const auto if_given = [](const tilelife_view* view) {
    return view != nullptr ? std::optional(cell_view(*view)) : std::nullopt;
  };
  return stoppable(universe, generations, [&](Universe& life, const std::atomic<bool>* stop) {
    life.accumulate(generations, if_given(occupancy), if_given(flips), stop);
  });
}

void tilelife_universe_stop(tilelife_universe* universe) {
  if (universe != nullptr) universe->stop = true;
}

tilelife_status tilelife_universe_generation(const tilelife_universe* universe,
                                             uint64_t* generation) {
  return guarded([&] { *required(generation, "generation") = life_of(universe).generation(); });
}

tilelife_status tilelife_universe_population(const tilelife_universe* universe, uint64_t* low,
                                             uint64_t* high) {
  return guarded([&] {
    const Count count = life_of(universe).population();
    *required(low, "low") = high == nullptr ? in_64_bits(count, "population") : count.low();
    if (high != nullptr) *high = count.high();
  });
}

tilelife_status tilelife_universe_state_counts(const tilelife_universe* universe, uint64_t* counts,
                                               size_t capacity) {
  return guarded([&] {
    const Universe& life = life_of(universe);
    if (capacity < life.rule().states()) refuse_room_for_counts(life, capacity);
    std::fill_n(required(counts, "counts"), capacity, 0);
    std::ranges::transform(life.state_counts(), counts,
                           [](Count count) { return in_64_bits(count, "count"); });
  });
}

tilelife_status tilelife_universe_bounds(const tilelife_universe* universe, tilelife_box* bounds) {
  return guarded([&] {
    const Box box = life_of(universe).bounds().value_or(Box{});
    *required(bounds, "bounds") = {box.x, box.y, box.width, box.height};
  });
}

tilelife_status tilelife_universe_size(const tilelife_universe* universe, uint64_t* width,
                                       uint64_t* height) {
  return guarded([&] {
    *required(width, "width") = life_of(universe).topology().width();
    *required(height, "height") = life_of(universe).topology().height();
  });
}

tilelife_status tilelife_universe_digest(const tilelife_universe* universe, uint64_t* digest) {
  return guarded([&] { *required(digest, "digest") = life_of(universe).digest(); });
}

tilelife_status tilelife_universe_describe(const tilelife_universe* universe, const char* key,
                                           char* text, size_t capacity) {
  return guarded([&] {
    const std::string value = property_of(life_of(universe), required(key, "key"));
    if (value.size() >= capacity) {
      fail(ErrorKind::bad_input, "the text needs {} bytes, but there is room for {}",
           value.size() + 1, capacity);
    }
    std::copy_n(value.c_str(), value.size() + 1, required(text, "text"));
  });
}

tilelife_status tilelife_universe_live_cells(const tilelife_universe* universe,
                                             tilelife_point* cells, size_t capacity,
                                             size_t* count) {
  return guarded([&] {
    const Count population = life_of(universe).population();
    if (population > capacity) {
      fail(ErrorKind::bad_input, "there are {} live cells, but there is room for {}",
           to_string(population), capacity);
    }
    *required(count, "count") = population.low();
    if (population == 0) return;
    std::ranges::transform(life_of(universe).live_cells(), required(cells, "cells"),
                           [](Point cell) {
                             return tilelife_point{cell.x, cell.y};
                           });
  });
}

tilelife_status tilelife_universe_get(const tilelife_universe* universe, int64_t x, int64_t y,
                                      int* state) {
  return guarded([&] {
    *required(state, "state") = static_cast<int>(life_of(universe).get({x, y}));
  });
}

tilelife_status tilelife_universe_set(tilelife_universe* universe, int64_t x, int64_t y,
                                      int state) {
  return guarded([&] { life_of(universe).write({x, y}, ConstCellView(&state, 1, 1)); });
}

tilelife_status tilelife_universe_read(const tilelife_universe* universe, int64_t x, int64_t y,
                                       tilelife_view out) {
  return guarded([&] {
    const Universe& life = life_of(universe);
    life.read({x, y}, view_for_states(out, life.rule().states()));
  });
}

tilelife_status tilelife_universe_write(tilelife_universe* universe, int64_t x, int64_t y,
                                        tilelife_view cells) {
  return guarded([&] { life_of(universe).write({x, y}, cell_view(cells)); });
}

tilelife_status tilelife_universe_place(tilelife_universe* universe, int64_t x, int64_t y,
                                        const tilelife_universe* pattern) {
  return guarded([&] {
    life_of(universe).place({x, y}, required(pattern, "pattern")->life.snapshot());
  });
}

tilelife_status tilelife_universe_combine(tilelife_universe* universe, tilelife_operation operation,
                                          const tilelife_universe* other,
                                          const tilelife_point* offset) {
  return guarded([&] {
    life_of(universe).combine(
        static_cast<Operation>(operation), required(other, "other")->life,
        offset != nullptr ? std::optional(Point{offset->x, offset->y}) : std::nullopt);
  });
}

tilelife_status tilelife_universe_distance(const tilelife_universe* universe,
                                           const tilelife_universe* other, uint64_t* distance) {
  return guarded([&] {
    const Count count = life_of(universe).distance(required(other, "other")->life);
    *required(distance, "distance") = in_64_bits(count, "distance");
  });
}

tilelife_status tilelife_universe_count_blocks(const tilelife_universe* universe, int64_t x,
                                               int64_t y, uint64_t side, tilelife_view out) {
  return guarded([&] { life_of(universe).count_blocks({x, y}, side, cell_view(out)); });
}

tilelife_status tilelife_universe_count_neighbours(const tilelife_universe* universe, int64_t x,
                                                   int64_t y, tilelife_view out) {
  return guarded([&] { life_of(universe).count_neighbours({x, y}, cell_view(out)); });
}
