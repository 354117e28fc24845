#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include "cli/terminal/json_object.hpp"
#include "tilelife/error.hpp"
#include "tilelife/io.hpp"
#include "tilelife/options.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/topology.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::cli {

struct Changes {
  std::uint64_t births = 0;
  std::uint64_t deaths = 0;
};

/// What `run` needs of a universe, which may be split over ranks. Then every member is collective.
class Simulation {
 public:
  Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  virtual ~Simulation() = default;

  /// As Universe::step, but returns false if the run should end there.
  virtual bool advance(std::uint64_t generations, const std::atomic<bool>* stop,
                       const Universe::Progress& progress) = 0;

  [[nodiscard]] virtual std::uint64_t generation() const = 0;
  [[nodiscard]] virtual Count population() const = 0;
  [[nodiscard]] virtual std::vector<Count> state_counts() const = 0;
  [[nodiscard]] virtual unsigned states() const = 0;
  [[nodiscard]] virtual std::optional<Box> bounds() const = 0;
  [[nodiscard]] virtual std::uint64_t digest() const = 0;

  /// Those of the step that made this generation, if they were counted.
  [[nodiscard]] virtual std::optional<Changes> last_changes() const { return std::nullopt; }

  virtual void save(const std::string& path, const FileOptions& options) const = 0;
  virtual void save_checkpoint() const = 0;

  /// Ranks have their own clocks and signals, but must decide alike.
  [[nodiscard]] virtual bool on_any_rank(bool condition) const { return condition; }

  /// For files that only one rank writes. Its failure is that of all.
  virtual void on_first_rank(const std::function<void()>& action) const { action(); }
};

/// The keys that every summary has.
template <class AnyUniverse>
JsonObject common_summary(const AnyUniverse& universe, double seconds, std::optional<double> rate) {
  JsonObject json = JsonObject()
                        .add("generation", universe.generation())
                        .add("population", universe.population())
                        .add("bounding_box", universe.bounds())
                        .add("digest", fmt::format("{:016x}", universe.digest()))
                        .add("rule", universe.rule().name())
                        .add("boundary", to_string(universe.topology().boundary()))
                        .add("engine", to_string(universe.engine()))
                        .add("isa", universe.isa())
                        .add("threads", universe.threads())
                        .add("seconds", seconds)
                        .add("cell_updates_per_second", rate);
  const Perturbation perturbation = universe.perturbation();
  json.add_if(perturbation.has_noise(), "noise",
              JsonObject()
                  .add("birth_probability", perturbation.birth_probability())
                  .add("survival_probability", perturbation.survival_probability())
                  .add("update_probability", perturbation.update_probability())
                  .add("flip_probability", perturbation.flip_probability())
                  .add("noise_seed", perturbation.noise_seed()))
      .add("fixed_cells", perturbation.has_fixed_cells() || perturbation.lacks_keep_dead() ||
                              perturbation.lacks_keep_alive());
  if (universe.rule().has_chance()) json.add("noise_seed", perturbation.noise_seed());
  if (universe.rule().states() > 2) json.add("state_counts", universe.state_counts());
  if (const std::string device = universe.device(); !device.empty()) json.add("device", device);
  return json;
}

}  // namespace tilelife::cli
