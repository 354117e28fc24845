#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "cli/terminal/json_object.hpp"
#include "tilelife/periods.hpp"

namespace tilelife::cli {

/// The summary of a survey. A soup's lifetime is the generation at which its cycle starts.
class SoupTally {
 public:
  explicit SoupTally(std::uint64_t generation_limit) : generation_limit_(generation_limit) {}

  void add(std::uint64_t seed, const std::optional<Cycle>& cycle, Count population);

  [[nodiscard]] std::uint64_t soups() const noexcept { return soups_; }
  [[nodiscard]] std::string text(double seconds) const;
  [[nodiscard]] JsonObject json() const;

 private:
  struct Kind {
    std::uint64_t soups = 0;
    std::uint64_t first_seed = 0;
  };
  using Histogram = std::map<std::uint64_t, Kind>;

  // These need a soup that repeated.
  [[nodiscard]] double mean_lifetime() const;
  [[nodiscard]] double median_lifetime() const;

  std::uint64_t generation_limit_;
  std::uint64_t soups_ = 0;
  std::uint64_t periodic_ = 0;
  std::uint64_t extinct_ = 0;
  Histogram lifetimes_;
  Histogram periods_;
};

}  // namespace tilelife::cli
