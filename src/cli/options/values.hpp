#pragma once

// The values that only the programs read or write, beside those of every language.
// Errors, throughout: bad_input, showing what a good value looks like.

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/values.hpp"
#include "tilelife/geometry.hpp"

namespace tilelife::cli {

using detail::parse_count;
using detail::parse_size;

/// A count from 1 to `most`.
inline std::uint64_t parse_positive(std::string_view text, std::uint64_t most) {
  return detail::parse_between(text, 1, most);
}

/// A count from 1 to the limit of generations.
inline std::uint64_t parse_positive_count(std::string_view text) {
  return parse_positive(text, kMaxGeneration);
}

/// `0.35` or `35%`.
double parse_density(std::string_view text);

/// A number of generations or, if that is 0, a time.
struct Interval {
  std::uint64_t generations = 0;
  std::chrono::nanoseconds time{};
};

/// A count of generations, or a time such as `500ms`, `30s`, `1.5m` or `2h`.
Interval parse_interval(std::string_view text);

std::string group_digits(Count count);
std::string describe_amount(double amount);
std::string describe_seconds(double seconds);

}  // namespace tilelife::cli
