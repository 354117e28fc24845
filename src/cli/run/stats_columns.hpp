#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/run/simulation.hpp"

namespace tilelife::cli {

/// The columns of --stats. A row computes only the measures that they show.
class StatsColumns {
 public:
  /// Errors: bad_input for a name that is unknown or repeated.
  explicit StatsColumns(const std::optional<std::string>& given);

  /// Call before the first row. Under a rule with over two states, the default columns count them.
  [[nodiscard]] std::vector<std::string> header(unsigned states);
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
    kStateCounts,
    kBounds
  };

  void add(Column column);

  bool is_default_;
  std::vector<Column> columns_;
};

}  // namespace tilelife::cli
