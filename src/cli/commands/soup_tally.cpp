#include "cli/commands/soup_tally.hpp"

#include <algorithm>
#include <functional>

#include "cli/options/values.hpp"

namespace tilelife::cli {
namespace {

/// Some rules have as many periods, or kinds of object, as soups.
constexpr std::size_t kMostListed = 20;

std::string mention_the_rest(std::size_t rows) {
  return rows <= kMostListed ? ""
                             : fmt::format("and {} more, which --json lists\n", rows - kMostListed);
}

}  // namespace

void SoupHistogram::add(std::uint64_t value, std::uint64_t seed) {
  ++soups_;
  ++bins_.try_emplace(value, Bin{0, seed}).first->second.soups;
}

double SoupHistogram::mean() const {
  double total = 0;
  for (const auto& [value, bin] : bins_) {
    total += static_cast<double>(value) * static_cast<double>(bin.soups);
  }
  return total / static_cast<double>(soups_);
}

double SoupHistogram::median() const {
  const auto at_rank = [&](std::uint64_t rank) {
    auto entry = bins_.begin();
    for (; rank >= entry->second.soups; ++entry) rank -= entry->second.soups;
    return static_cast<double>(entry->first);
  };
  return (at_rank((soups_ - 1) / 2) + at_rank(soups_ / 2)) / 2;
}

std::string SoupHistogram::text() const {
  const auto& [longest, bin] = *bins_.rbegin();
  return fmt::format("shortest {}, median {}, mean {:.1f}, longest {} (seed {})",
                     bins_.begin()->first, median(), mean(), longest, bin.first_seed);
}

std::optional<JsonObject> SoupHistogram::json() const {
  if (soups_ == 0) return std::nullopt;
  return JsonObject()
      .add("shortest", bins_.begin()->first)
      .add("median", median())
      .add("mean", mean())
      .add("longest", bins_.rbegin()->first)
      .add("longest_seed", bins_.rbegin()->second.first_seed);
}

void SoupTally::add(const SoupEnd& end) {
  ++soups_;
  if (end.settled_from) settling_times_.add(*end.settled_from, end.seed);
  for (const auto& [apgcode, count] : end.census) census_[apgcode] += count;
  if (!end.cycle) return;
  if (end.cycle->period == 1 && end.population == 0) ++extinct_;
  lifetimes_.add(end.cycle->from, end.seed);
  periods_.add(end.cycle->period, end.seed);
}

std::string SoupTally::text(double seconds) const {
  const std::uint64_t settled = settling_times_.soups();
  std::string text = fmt::format(
      "Soups      {} in {:.2f} s, {} a second\n"
      "Periodic   {}, of which {} died out\n",
      group_digits(soups_), seconds, describe_amount(static_cast<double>(soups_) / seconds),
      group_digits(periods_.soups()), group_digits(extinct_));
  if (on_plane_)
    text += fmt::format("Settled    {}, the periodic included\n", group_digits(settled));
  text += fmt::format("Unsettled  {} at the limit of {} generations\n",
                      group_digits(soups_ - settled), group_digits(generation_limit_));
  if (lifetimes_.soups() != 0) text += fmt::format("Lifetime   {}\n", lifetimes_.text());
  if (on_plane_ && settled != 0) text += fmt::format("Settling   {}\n", settling_times_.text());
  return text + periods_text() + census_text();
}

std::string SoupTally::periods_text() const {
  if (periods_.soups() == 0) return {};
  std::vector<std::pair<std::uint64_t, SoupHistogram::Bin>> listed(periods_.bins().begin(),
                                                                   periods_.bins().end());
  std::ranges::stable_sort(listed, std::greater(),
                           [](const auto& row) { return row.second.soups; });
  listed.resize(std::min(listed.size(), kMostListed));
  std::string text =
      fmt::format("\n{:>9} {:>11} {:>8}  {}\n", "Period", "Soups", "Share", "First seed");
  for (const auto& [period, bin] : listed) {
    text += fmt::format("{:>9} {:>11} {:>7.2f}%  {}\n", period, group_digits(bin.soups),
                        100 * static_cast<double>(bin.soups) / static_cast<double>(soups_),
                        bin.first_seed);
  }
  return text + mention_the_rest(periods_.bins().size());
}

std::vector<std::pair<std::string, std::uint64_t>> SoupTally::commonest_objects() const {
  std::vector<std::pair<std::string, std::uint64_t>> objects(census_.begin(), census_.end());
  std::ranges::stable_sort(objects, std::greater(), [](const auto& row) { return row.second; });
  return objects;
}

std::string SoupTally::census_text() const {
  if (census_.empty()) return {};
  auto listed = commonest_objects();
  listed.resize(std::min(listed.size(), kMostListed));
  std::string text = fmt::format("\n{:>13} {:>9}  {}\n", "Objects", "Per soup", "apgcode");
  for (const auto& [apgcode, count] : listed) {
    text += fmt::format("{:>13} {:>9.4f}  {}\n", group_digits(count),
                        static_cast<double>(count) / static_cast<double>(soups_), apgcode);
  }
  return text + mention_the_rest(census_.size());
}

JsonObject SoupTally::json() const {
  std::vector<JsonObject> periods;
  for (const auto& [period, bin] : periods_.bins()) {
    periods.emplace_back()
        .add("period", period)
        .add("soups", bin.soups)
        .add("first_seed", bin.first_seed);
  }
  JsonObject summary;
  summary.add("soups", soups_)
      .add("periodic", periods_.soups())
      .add("extinct", extinct_)
      .add("at_limit", soups_ - periods_.soups())
      .add("lifetime", lifetimes_.json())
      .add("periods", periods)
      .add("settled", settling_times_.soups())
      .add("settling_time", settling_times_.json());
  if (!with_census_) return summary;
  JsonObject census;
  for (const auto& [apgcode, count] : commonest_objects()) census.add(apgcode, count);
  return summary.add("census", census);
}

}  // namespace tilelife::cli
