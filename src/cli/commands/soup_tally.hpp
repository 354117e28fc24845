#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/terminal/json_object.hpp"
#include "tilelife/periods.hpp"

namespace tilelife::cli {

/// How many soups had each value of something, and which had it first.
class SoupHistogram {
 public:
  struct Bin {
    std::uint64_t soups = 0;
    std::uint64_t first_seed = 0;
  };

  void add(std::uint64_t value, std::uint64_t seed);

  [[nodiscard]] std::uint64_t soups() const noexcept { return soups_; }
  [[nodiscard]] const std::map<std::uint64_t, Bin>& bins() const noexcept { return bins_; }

  /// The shortest, median, mean and longest of values that are times. The text needs a soup.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::optional<JsonObject> json() const;

 private:
  [[nodiscard]] double mean() const;
  [[nodiscard]] double median() const;

  std::uint64_t soups_ = 0;
  std::map<std::uint64_t, Bin> bins_;
};

/// The summary of a survey. A soup's lifetime is the generation at which its cycle starts.
class SoupTally {
 public:
  SoupTally(std::uint64_t generation_limit, bool on_plane, bool with_census)
      : generation_limit_(generation_limit), on_plane_(on_plane), with_census_(with_census) {}

  void add(const SoupEnd& end);

  [[nodiscard]] std::uint64_t soups() const noexcept { return soups_; }
  [[nodiscard]] std::string text(double seconds) const;
  [[nodiscard]] JsonObject json() const;

 private:
  [[nodiscard]] std::string periods_text() const;
  [[nodiscard]] std::string census_text() const;
  [[nodiscard]] std::vector<std::pair<std::string, std::uint64_t>> commonest_objects() const;

  std::uint64_t generation_limit_;
  bool on_plane_;
  bool with_census_;
  std::uint64_t soups_ = 0;
  std::uint64_t extinct_ = 0;
  SoupHistogram lifetimes_;
  SoupHistogram settling_times_;
  SoupHistogram periods_;
  Census census_;
};

}  // namespace tilelife::cli
