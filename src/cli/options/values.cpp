#include "cli/options/values.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "cli/terminal/console.hpp"

namespace tilelife::cli {
namespace {

__extension__ using Wide = unsigned __int128;

/// Arithmetic saturates here, so that a product of two values never wraps.
constexpr Wide kTooBig = Wide{1} << 64;

constexpr std::string_view kUnits = "KMGT";

Wide times(Wide a, Wide b) { return a == 0 || b < kTooBig ? std::min(a * b, kTooBig) : kTooBig; }

Wide power(Wide base, Wide exponent) {
  Wide result = 1;
  // After 64 steps, any base above 1 has saturated.
  for (Wide i = 0; i < std::min<Wide>(exponent, 64); ++i) result = times(result, base);
  return result;
}

/// Digits, perhaps with underscores between them.
std::optional<Wide> parse_digits(std::string_view text) {
  if (text.empty() || text.starts_with('_') || text.ends_with('_')) return std::nullopt;
  Wide value = 0;
  for (const char c : text) {
    if (c == '_') continue;
    if (c < '0' || c > '9') return std::nullopt;
    value = std::min(value * 10 + static_cast<unsigned>(c - '0'), kTooBig);
  }
  return value;
}

/// `2.50e3` is 25 with 1 decimal place, times 10^3.
std::optional<Wide> parse_scientific(std::string_view mantissa, std::string_view exponent_text) {
  if (exponent_text.starts_with('+')) exponent_text.remove_prefix(1);
  const std::size_t point = std::min(mantissa.find('.'), mantissa.size());
  std::string_view decimals = mantissa.substr(std::min(point + 1, mantissa.size()));
  while (decimals.ends_with('0')) decimals.remove_suffix(1);
  const auto places =
      static_cast<std::size_t>(std::ssize(decimals) - std::ranges::count(decimals, '_'));
  const auto digits = parse_digits(std::string(mantissa.substr(0, point)).append(decimals));
  const auto exponent = parse_digits(exponent_text);
  if (!digits || !exponent || *exponent < places) return std::nullopt;
  return times(*digits, power(10, *exponent - places));
}

std::optional<Wide> parse_whole(std::string_view text) {
  const std::size_t split = text.find_first_of("eE^");
  if (split == std::string_view::npos) return parse_digits(text);
  if (text[split] != '^') return parse_scientific(text.substr(0, split), text.substr(split + 1));
  const auto base = parse_digits(text.substr(0, split));
  const auto exponent = parse_digits(text.substr(split + 1));
  return base && exponent ? std::optional(power(*base, *exponent)) : std::nullopt;
}

std::uint64_t narrow(Wide value, std::string_view text) {
  if (value >= kTooBig) refuse("{} is too large: it is past the limit of 64 bits", quote(text));
  return static_cast<std::uint64_t>(value);
}

}  // namespace

std::uint64_t parse_count(std::string_view text) {
  const std::optional<Wide> count = parse_whole(text);
  if (!count) refuse("{} is not a whole number such as 1000, 1_000, 1e6 or 2^30", quote(text));
  return narrow(*count, text);
}

std::uint64_t parse_positive(std::string_view text, std::uint64_t most) {
  const std::uint64_t count = parse_count(text);
  if (count < 1 || count > most) refuse("{} is not between 1 and {}", quote(text), most);
  return count;
}

Size parse_size(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX");
  const Wide width = parse_whole(text.substr(0, cross)).value_or(0);
  const Wide height =
      cross == std::string_view::npos ? width : parse_whole(text.substr(cross + 1)).value_or(0);
  if (width == 0 || height == 0) {
    refuse("{} is not a size such as 640x480 or 1024, with sides of at least 1", quote(text));
  }
  return {narrow(width, text), narrow(height, text)};
}

std::uint64_t parse_bytes(std::string_view text) {
  std::string number;
  for (const char c : text) number += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  if (number.ends_with('B')) number.resize(number.size() - (number.ends_with("IB") ? 2 : 1));
  Wide unit = 1;
  if (!number.empty() && kUnits.find(number.back()) != std::string_view::npos) {
    unit = power(1024, kUnits.find(number.back()) + 1);
    number.pop_back();
  }
  Wide bytes = 0;
  if (const std::optional<Wide> whole = parse_whole(number)) {
    bytes = times(*whole, unit);
  } else if (const double real = detail::parse_number<double>(number).value_or(0); real > 0) {
    bytes = static_cast<Wide>(std::min(real, 0x1p64) * static_cast<double>(unit));
  }
  if (bytes == 0) refuse("{} is not an amount of memory such as 500M or 8G", quote(text));
  return narrow(bytes, text);
}

double parse_density(std::string_view text) {
  const bool percent = text.ends_with('%');
  const double number =
      detail::parse_number<double>(text.substr(0, text.size() - (percent ? 1 : 0))).value_or(-1);
  const double density = percent ? number / 100 : number;
  if (!(density >= 0 && density <= 1)) {
    refuse("{} is not a density between 0 and 1, such as 0.35 or 35%", quote(text));
  }
  return density;
}

Interval parse_interval(std::string_view text) {
  if (const Wide count = parse_whole(text).value_or(0); count != 0) {
    return {.generations = static_cast<std::uint64_t>(std::min<Wide>(count, kMaxGeneration))};
  }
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
  refuse("{} is not a number of generations or a time such as 30s, 10m or 2h", quote(text));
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
