#pragma once

// What `run` computes and reports alike in tilelife and in tilelife-mpi.

#include <fmt/format.h>

#include <cstdint>
#include <optional>

#include "json_object.hpp"
#include "tilelife/error.hpp"
#include "tilelife/options.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/topology.hpp"

namespace tilelife::cli {

/// The generation at which a run from `first` ends.
inline std::uint64_t last_generation(std::uint64_t first, std::uint64_t generations) {
  if (generations <= kMaxGeneration - first) return first + generations;
  throw Error(ErrorKind::limit,
              fmt::format("{} generations past generation {} is beyond the limit of 2^62",
                          generations, first));
}

/// The keys that every summary has.
template <class AnyUniverse>
JsonObject common_summary(const AnyUniverse& universe, double seconds, std::optional<double> rate) {
  return JsonObject()
      .add_count("generation", universe.generation())
      .add_count("population", universe.population())
      .add_box("bounding_box", universe.bounds())
      .add_string("digest", fmt::format("{:016x}", universe.digest()))
      .add_string("rule", to_string(universe.rule()))
      .add_string("boundary", to_string(universe.topology().boundary()))
      .add_string("engine", to_string(universe.engine()))
      .add_string("isa", universe.isa())
      .add_count("threads", universe.threads())
      .add_real("seconds", seconds)
      .add_real("cell_updates_per_second", rate);
}

}  // namespace tilelife::cli
