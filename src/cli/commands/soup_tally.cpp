#include "cli/commands/soup_tally.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include "cli/options/values.hpp"

namespace tilelife::cli {

void SoupTally::add(std::uint64_t seed, const std::optional<Cycle>& cycle, Count population) {
  ++soups_;
  if (!cycle) return;
  ++periodic_;
  if (cycle->period == 1 && population == 0) ++extinct_;
  ++lifetimes_.try_emplace(cycle->from, Kind{0, seed}).first->second.soups;
  ++periods_.try_emplace(cycle->period, Kind{0, seed}).first->second.soups;
}

double SoupTally::mean_lifetime() const {
  double total = 0;
  for (const auto& [lifetime, kind] : lifetimes_) {
    total += static_cast<double>(lifetime) * static_cast<double>(kind.soups);
  }
  return total / static_cast<double>(periodic_);
}

double SoupTally::median_lifetime() const {
  const auto at_rank = [&](std::uint64_t rank) {
    auto entry = lifetimes_.begin();
    for (; rank >= entry->second.soups; ++entry) rank -= entry->second.soups;
    return static_cast<double>(entry->first);
  };
  return (at_rank((periodic_ - 1) / 2) + at_rank(periodic_ / 2)) / 2;
}

std::string SoupTally::text(double seconds) const {
  std::string text = fmt::format(
      "Soups      {} in {:.2f} s, {} a second\n"
      "Periodic   {}, of which {} died out\n"
      "Unsettled  {} at the limit of {} generations\n",
      group_digits(soups_), seconds, describe_amount(static_cast<double>(soups_) / seconds),
      group_digits(periodic_), group_digits(extinct_), group_digits(soups_ - periodic_),
      group_digits(generation_limit_));
  if (periodic_ == 0) return text;

  const auto& [longest, longest_kind] = *lifetimes_.rbegin();
  text += fmt::format("Lifetime   shortest {}, median {}, mean {:.1f}, longest {} (seed {})\n",
                      lifetimes_.begin()->first, median_lifetime(), mean_lifetime(), longest,
                      longest_kind.first_seed);

  // Some rules have as many periods as soups.
  constexpr std::size_t kMostListed = 20;
  std::vector<std::pair<std::uint64_t, Kind>> listed(periods_.begin(), periods_.end());
  std::ranges::stable_sort(listed, std::greater(),
                           [](const auto& row) { return row.second.soups; });
  listed.resize(std::min(listed.size(), kMostListed));
  text += fmt::format("\n{:>9} {:>11} {:>8}  {}\n", "Period", "Soups", "Share", "First seed");
  for (const auto& [period, kind] : listed) {
    text += fmt::format("{:>9} {:>11} {:>7.2f}%  {}\n", period, group_digits(kind.soups),
                        100 * static_cast<double>(kind.soups) / static_cast<double>(soups_),
                        kind.first_seed);
  }
  if (const std::size_t more = periods_.size() - listed.size(); more != 0) {
    text += fmt::format("and {} more, which --json lists\n", more);
  }
  return text;
}

JsonObject SoupTally::json() const {
  std::optional<JsonObject> lifetime;
  if (periodic_ != 0) {
    lifetime.emplace()
        .add("shortest", lifetimes_.begin()->first)
        .add("median", median_lifetime())
        .add("mean", mean_lifetime())
        .add("longest", lifetimes_.rbegin()->first)
        .add("longest_seed", lifetimes_.rbegin()->second.first_seed);
  }
  std::vector<JsonObject> periods;
  for (const auto& [period, kind] : periods_) {
    periods.emplace_back()
        .add("period", period)
        .add("soups", kind.soups)
        .add("first_seed", kind.first_seed);
  }
  return JsonObject()
      .add("soups", soups_)
      .add("periodic", periodic_)
      .add("extinct", extinct_)
      .add("at_limit", soups_ - periodic_)
      .add("lifetime", lifetime)
      .add("periods", periods);
}

}  // namespace tilelife::cli
