// A small soup on the plane runs on a AshField. What does not settle there, or is to run on a
// chosen engine, runs on a Universe, which is taken apart each time that its age has doubled. Both
// end in the same proof, so they give the same results.

#include "periods/settler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/fail.hpp"
#include "cells/fixed_cells.hpp"
#include "engine/context.hpp"
#include "periods/ash/census.hpp"
#include "periods/ash/small_soup.hpp"
#include "periods/replay.hpp"

namespace tilelife::detail {
namespace {

/// A soup that has just settled may have a spaceship too close to something for the proof.
constexpr std::uint64_t kGenerationsToClear = 64;

/// Tracks are computed in floating point, so positions are taken from the soup's corner.
CellList cells_from_corner(const Universe& life, const Pattern& soup) {
  const Box start = soup.bounds().value_or(Box{});
  CellList cells = life.live_cells();
  for (Point& cell : cells) cell = {cell.x - start.x, cell.y - start.y};
  return cells;
}

std::uint64_t span_of(const Universe& life) {
  const Box box = life.bounds().value_or(Box{});
  return box.width / 2 + box.height / 2;
}

/// Null if the soup's ash can be taken apart.
const char* unmet_need_of_census(const Pattern& soup) {
  if (!soup.rule().is_table())
    return "a two-state rule of the 3x3 cells without chance or parities";
  if (soup.topology() != Topology()) return "the infinite plane; make the boundary infinite";
  return soup.rule().next_state(0) ? "empty space to stay empty, which it does not under B0"
                                   : nullptr;
}

/// Nothing if the objects drift apart, or take more than `most` generations to repeat together.
std::optional<Cycle> cycle_of(std::span<const Object> objects, std::uint64_t most) {
  std::uint64_t period = 1;
  for (const Object& object : objects) {
    const auto own = static_cast<std::uint64_t>(object.kind().period());
    const Uint128 both = Uint128{period / std::gcd(period, own)} * own;
    if (!object.track().moves_with(objects[0].track()) || both > most) return std::nullopt;
    period = static_cast<std::uint64_t>(both);
  }
  if (period > most) return std::nullopt;
  if (objects.empty()) return Cycle{.period = period};
  const Kind& kind = objects[0].kind();
  const std::int64_t laps = static_cast<std::int64_t>(period) / kind.period();
  return Cycle{0, period, {laps * kind.displacement.x, laps * kind.displacement.y}};
}

}  // namespace

struct Settler::Tools {
  Tools(const Rule& rule, const Options& options)
      : context(rule, Topology(), options), catalogue(rule), ash(catalogue) {
    if (options.engine() == Engine::automatic && !options.in_place() &&
        context.cap.bytes() >= 4 * AshField::kMostBytes) {
      small.emplace(context, catalogue, ash);
    }
  }

  Context context;
  Catalogue catalogue;
  Ash ash;
  std::optional<SmallSoup> small;
};

namespace {

Universe build_unless_stopped(const Pattern& soup, const Options& options,
                              const std::atomic<bool>* stop) {
  return Universe(soup, options, [stop] {
    if (stop != nullptr && *stop) throw StepCutShort();
  });
}

}  // namespace

Settler::Settler(const Options& options, std::uint64_t max_generations, bool with_census,
                 const std::atomic<bool>* stop)
    : options_(options),
      max_generations_(max_generations),
      with_census_(with_census),
      stop_(stop) {}

Settler::~Settler() = default;

SoupEnd Settler::operator()(const Pattern& soup) try {
  last_generation(soup.generation(), max_generations_);
  if (!soup.topology().is_bounded())
    require_perturbable(soup.perturbation(), soup.topology(), soup.rule());
  const Rule rule = soup.rule();
  if (const char* const need = unmet_need_of_census(soup)) {
    if (!with_census_) return search_for_cycle(soup, max_generations_);
    fail(ErrorKind::unsupported, "a census needs {}", need);
  }
  if (!tools_ || tools_->context.rule != rule) tools_ = std::make_unique<Tools>(rule, options_);
  constexpr std::uint64_t kMostCatalogueBytes = std::uint64_t{32} << 20;
  if (tools_->catalogue.bytes_held() >
      std::min(kMostCatalogueBytes, tools_->context.cap.bytes() / 8)) {
    tools_->catalogue.clear();
  }
  if (tools_->small) {
    // Running past the limit is the quickest way to prove that a soup has not settled by then.
    constexpr std::uint64_t kLongestOnField = 1 << 14;
    const auto most = static_cast<std::int64_t>(4 * std::min(max_generations_, kLongestOnField));
    if (const auto settled_after = tools_->small->settle(soup, most)) {
      return end_of_ash(soup, *settled_after);
    }
  }
  return settle_on_universe(soup);
} catch (const StepCutShort&) {
  return {};
}

SoupEnd Settler::settle_on_universe(const Pattern& soup) {
  const std::uint64_t last =
      std::min(max_generations_ + kGenerationsToClear, kMaxGeneration - soup.generation());
  Universe life = build_unless_stopped(soup, options_, stop_);
  std::uint64_t widest = span_of(life);
  for (std::uint64_t age = 0; age < last;) {
    const std::uint64_t next = std::min(last, std::max<std::uint64_t>(2 * age, 256));
    step_fully(life, next - std::exchange(age, next), stop_);
    const auto now = static_cast<std::int64_t>(age);
    if (take_apart(life, soup) && !tools_->ash.last_clash(now)) {
      life = Universe(Pattern());  // Its memory is needed.
      return end_of_ash(soup, find_settling(soup, now));
    }
    // What has stopped growing may repeat with too long a period to be taken apart.
    const std::uint64_t span = span_of(life);
    if (span <= widest && age < max_generations_ && age >= 4096) {
      const Pattern paused = life.snapshot();
      life = Universe(Pattern());
      if (SoupEnd end = search_for_cycle(soup, age); end.cycle) return end;
      life = Universe(paused, options_);
    }
    widest = std::max(widest, span);
  }
  life = Universe(Pattern());
  return search_for_cycle(soup, max_generations_);
}

SoupEnd Settler::search_for_cycle(const Pattern& soup, std::uint64_t most) {
  Universe life = build_unless_stopped(soup, options_, stop_);
  SoupEnd end{.cycle = step_until_periodic(life, most, stop_), .population = life.population()};
  if (!end.cycle) return end;
  end.settled_from = end.cycle->from;
  if (!with_census_) return end;
  if (take_apart(life, soup, end.cycle->period)) {
    end.census = take_census(tools_->ash.objects(), tools_->catalogue, soup.rule());
  } else if (end.cycle->period == 1 && end.cycle->displacement == Point{}) {
    end.census[fmt::format("ov_s{}", to_string(end.population))] = 1;
  } else {
    const char letter = end.cycle->displacement == Point{} ? 'p' : 'q';
    end.census[fmt::format("ov_{}{}", letter, end.cycle->period)] = 1;
  }
  return end;
}

// The effort grows with the run, of which it stays a modest part. `period` is that of the whole
// pattern, if it is known.
bool Settler::take_apart(const Universe& life, const Pattern& soup, std::uint64_t period) {
  constexpr std::uint64_t kBytesPerCell = 256;
  constexpr std::uint64_t kMostCells = 1 << 20;
  const std::uint64_t most_cells =
      std::min(kMostCells, tools_->context.cap.bytes() / kBytesPerCell);
  const auto age = static_cast<std::int64_t>(life.generation() - soup.generation());
  if (age > Ash::kLastGeneration / 2 || life.population() > most_cells ||
      span_of(life) > Ash::kLastGeneration) {
    return false;
  }
  const double wanted = period != 0 ? 0x1p60 : 512 * static_cast<double>(age);
  const Effort effort{
      .longest_period = std::max(SmallSoup::kEffort.longest_period,
                                 period != 0 ? static_cast<std::int64_t>(period) : age / 4),
      .most_work = std::max(SmallSoup::kEffort.most_work,
                            std::min(wanted, 4 * static_cast<double>(most_cells)))};
  return tools_->ash.take_apart(cells_from_corner(life, soup), {}, age, effort);
}

// After the last clash, a generation that is the ash is followed only by others that are.
std::int64_t Settler::find_settling(const Pattern& soup, std::int64_t proved_at) {
  std::int64_t low = tools_->ash.last_clash(0).value_or(-1) + 1;
  std::int64_t high = proved_at;
  Pattern before = soup;
  while (low < high) {
    const std::int64_t middle = low + (high - low) / 2;
    Universe life(before, options_);
    step_fully(life, soup.generation() + static_cast<std::uint64_t>(middle) - life.generation(),
               stop_);
    const CellList ash = tools_->ash.cells_at(middle);
    if (life.population() == ash.size() && cells_from_corner(life, soup) == ash) {
      high = middle;
    } else {
      low = middle + 1;
      before = life.snapshot();
    }
  }
  return low;
}

SoupEnd Settler::end_of_ash(const Pattern& soup, std::int64_t settled_after) {
  const auto age = static_cast<std::uint64_t>(settled_after);
  if (age > max_generations_) {
    Universe life = build_unless_stopped(soup, options_, stop_);
    life.step(max_generations_, stop_);
    return {.population = life.population()};
  }
  const std::span<const Object> objects = tools_->ash.objects();
  SoupEnd end{.cycle = cycle_of(objects, max_generations_ - age),
              .settled_from = soup.generation() + age};
  if (end.cycle) end.cycle->from = soup.generation() + age;
  const std::int64_t last = end.cycle ? settled_after : static_cast<std::int64_t>(max_generations_);
  std::uint64_t population = 0;
  for (const Object& object : objects) population += object.phase_at(last).cells.size();
  end.population = population;
  if (with_census_) end.census = take_census(objects, tools_->catalogue, soup.rule());
  return end;
}

}  // namespace tilelife::detail
