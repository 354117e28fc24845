#pragma once

// The values of options. Errors, throughout: bad_input, showing what a good value looks like.

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "tilelife/geometry.hpp"

namespace tilelife::cli {

/// `1000`, `1_000`, `1e6`, `2.5e3` or `2^30`, exactly: no step goes through floating point.
std::uint64_t parse_count(std::string_view text);

/// A count from 1 to `most`.
std::uint64_t parse_positive(std::string_view text, std::uint64_t most);

/// A count from 1 to the limit of generations.
inline std::uint64_t parse_positive_count(std::string_view text) {
  return parse_positive(text, kMaxGeneration);
}

/// `WxH`, or `N` for a square.
Size parse_size(std::string_view text);

/// A count with an optional unit: `500M`, `1.5GiB`. K, M, G and T are powers of 1024.
std::uint64_t parse_bytes(std::string_view text);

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
