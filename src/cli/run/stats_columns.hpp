#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/run/simulation.hpp"

namespace tilelife::cli {

/// The columns of --stats. A row computes only the measures that they show.
class StatsColumns {
 public:
  static constexpr std::string_view kDefault = "generation,population,bounds,digest";

  /// Errors: bad_input for a name that is unknown or repeated.
  explicit StatsColumns(std::string_view names);

  [[nodiscard]] std::vector<std::string> header() const;
  [[nodiscard]] std::vector<std::string> row(const Simulation& simulation, bool is_first) const;

  [[nodiscard]] bool starts_with_generation() const noexcept { return columns_[0] == kGeneration; }
  [[nodiscard]] bool has_changes() const noexcept;

 private:
  enum Column {
    kGeneration,
    kPopulation,
    kBirths,
    kDeaths,
    kX,
    kY,
    kWidth,
    kHeight,
    kDigest,
    kBounds
  };

  void add(Column column);

  std::vector<Column> columns_;
};

}  // namespace tilelife::cli
