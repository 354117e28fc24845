#include "cli/options/values.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cli/terminal/console.hpp"

namespace tilelife::cli {

double parse_density(std::string_view text) {
  const double density = detail::parse_real(text);
  if (!(density >= 0 && density <= 1)) {
    refuse("{} is not a density between 0 and 1, such as 0.35 or 35%", quote(text));
  }
  return density;
}

Interval parse_interval(std::string_view text) {
  using Unit = std::pair<std::string_view, double>;
  for (const auto& [name, seconds] :
       {Unit{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}}) {
    if (!text.ends_with(name)) continue;
    const double time =
        detail::parse_number<double>(text.substr(0, text.size() - name.size())).value_or(0) *
        seconds;
    constexpr double kLongest = 1e9;  // Thirty years, which the clock can still add.
    if (time > 0) {
      return {.time = std::chrono::nanoseconds(std::llround(std::min(time, kLongest) * 1e9))};
    }
  }
  try {
    const std::uint64_t count = parse_positive(text, std::numeric_limits<std::uint64_t>::max());
    return {.generations = std::min(count, kMaxGeneration)};
  } catch (const Error&) {
    refuse("{} is not a number of generations or a time such as 30s, 10m or 2h", quote(text));
  }
}

std::string group_digits(Count count) {
  std::string digits = to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string describe_amount(double amount) {
  double scaled = amount;
  for (const char* const suffix : {"", "k", "M", "G", "T"}) {
    if (scaled < 999.5) return fmt::format("{:.3g}{}", scaled, suffix);
    scaled /= 1000;
  }
  return fmt::format("{:.3g}", amount);
}

std::string describe_seconds(double seconds) {
  constexpr double kDay = 86'400;
  if (seconds >= 730 * kDay) return describe_amount(seconds / (365.25 * kDay)) + " years";
  if (seconds >= 2 * kDay) return describe_amount(seconds / kDay) + " days";
  const auto whole = static_cast<int>(std::ceil(seconds));
  if (whole >= 3600) return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
  if (whole >= 60) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} s", whole);
}

}  // namespace tilelife::cli
