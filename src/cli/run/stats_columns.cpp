#include "cli/run/stats_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "cli/terminal/console.hpp"

namespace tilelife::cli {
namespace {

constexpr std::array<std::string_view, 11> kColumnNames{
    "generation", "population", "births", "deaths",       "x",     "y",
    "width",      "height",     "digest", "state_counts", "bounds"};

}  // namespace

StatsColumns::StatsColumns(const std::optional<std::string>& given) : is_default_(!given) {
  const std::string_view names =
      given ? std::string_view(*given) : "generation,population,bounds,digest";
  for (std::size_t at = 0, end = 0; at <= names.size(); at = end + 1) {
    end = std::min(names.find(',', at), names.size());
    const std::string_view name = names.substr(at, end - at);
    const auto column = static_cast<Column>(detail::find_name(name, kColumnNames, "column"));
    if (column != kBounds) add(column);
    if (column == kBounds)
      std::ranges::for_each(std::array{kX, kY, kWidth, kHeight}, [&](Column part) { add(part); });
  }
}

void StatsColumns::add(Column column) {
  if (std::ranges::count(columns_, column) != 0)
    refuse("the column {} is named twice", kColumnNames[column]);
  columns_.push_back(column);
}

bool StatsColumns::has_changes() const noexcept {
  return std::ranges::any_of(columns_,
                             [](Column column) { return column == kBirths || column == kDeaths; });
}

std::vector<std::string> StatsColumns::header(unsigned states) {
  if (std::exchange(is_default_, false) && states > 2) add(kStateCounts);
  std::vector<std::string> names;
  for (const Column column : columns_) {
    if (column != kStateCounts) names.emplace_back(kColumnNames[column]);
    for (unsigned state = 0; column == kStateCounts && state < states; ++state) {
      names.push_back(fmt::format("state_{}", state));
    }
  }
  return names;
}

std::vector<std::string> StatsColumns::row(const Simulation& simulation, bool is_first) const {
  const std::optional<Changes> changes = is_first ? Changes{} : simulation.last_changes();
  const bool has_bounds = std::ranges::any_of(
      columns_, [](Column column) { return kX <= column && column <= kHeight; });
  const std::optional<Box> box = has_bounds ? simulation.bounds() : std::nullopt;
  const auto field = [&](Column column) -> std::string {
    switch (column) {
      case kGeneration: return std::to_string(simulation.generation());
      case kPopulation: return to_string(simulation.population());
      case kBirths: return changes ? std::to_string(changes->births) : "";
      case kDeaths: return changes ? std::to_string(changes->deaths) : "";
      case kX: return box ? std::to_string(box->x) : "";
      case kY: return box ? std::to_string(box->y) : "";
      case kWidth: return std::to_string(box.value_or(Box{}).width);
      case kHeight: return std::to_string(box.value_or(Box{}).height);
      default: return fmt::format("{:016x}", simulation.digest());
    }
  };
  std::vector<std::string> fields;
  for (const Column column : columns_) {
    if (column != kStateCounts) {
      fields.push_back(field(column));
    } else {
      for (const Count count : simulation.state_counts()) fields.push_back(to_string(count));
    }
  }
  return fields;
}

}  // namespace tilelife::cli
