#include "base/values.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "base/fail.hpp"
#include "base/integers.hpp"
#include "base/text.hpp"

namespace tilelife::detail {
namespace {

/// Arithmetic saturates here, so that a product of two values never wraps.
constexpr Uint128 kTooBig = Uint128{1} << 64;

constexpr std::string_view kByteUnits = "kmgt";

Uint128 times(Uint128 a, Uint128 b) {
  return a == 0 || b < kTooBig ? std::min(a * b, kTooBig) : kTooBig;
}

Uint128 power(Uint128 base, Uint128 exponent) {
  Uint128 result = 1;
  // After 64 steps, any base above 1 has saturated.
  for (Uint128 i = 0; i < std::min<Uint128>(exponent, 64); ++i) result = times(result, base);
  return result;
}

std::string_view without_margins(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

/// Digits, perhaps with underscores between them.
std::optional<Uint128> parse_digits(std::string_view text) {
  if (text.empty() || text.starts_with('_') || text.ends_with('_')) return std::nullopt;
  Uint128 value = 0;
  for (const char c : text) {
    if (c == '_') continue;
    if (c < '0' || c > '9') return std::nullopt;
    value = std::min(value * 10 + static_cast<unsigned>(c - '0'), kTooBig);
  }
  return value;
}

/// `2.50e3` is 25 with 1 decimal place, times 10^3.
std::optional<Uint128> parse_scientific(std::string_view mantissa, std::string_view exponent_text) {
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

std::optional<Uint128> parse_whole(std::string_view text) {
  text = without_margins(text);
  const std::size_t split = text.find_first_of("eE^");
  if (split == std::string_view::npos) return parse_digits(text);
  if (text[split] != '^') return parse_scientific(text.substr(0, split), text.substr(split + 1));
  const auto base = parse_digits(text.substr(0, split));
  const auto exponent = parse_digits(text.substr(split + 1));
  return base && exponent ? std::optional(power(*base, *exponent)) : std::nullopt;
}

[[noreturn]] void refuse_value(std::string_view text, std::string_view complaint) {
  fail(ErrorKind::bad_input, "{} is {}", quote(text, escape_name), complaint);
}

std::uint64_t narrow(Uint128 value, std::string_view text) {
  if (value >= kTooBig) refuse_value(text, "too large: it is past the limit of 64 bits");
  return static_cast<std::uint64_t>(value);
}

}  // namespace

std::uint64_t parse_count(std::string_view text) {
  const std::optional<Uint128> count = parse_whole(text);
  if (!count) refuse_value(text, "not a whole number such as 1000, 1_000, 1e6 or 2^30");
  return narrow(*count, text);
}

std::uint64_t parse_between(std::string_view text, std::uint64_t least, std::uint64_t most) {
  const std::uint64_t count = parse_count(text);
  if (count < least || count > most) {
    refuse_value(text, fmt::format("not between {} and {}", least, most));
  }
  return count;
}

Size parse_sides(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX");
  const std::optional<Uint128> width = parse_whole(text.substr(0, cross));
  const std::optional<Uint128> height =
      cross == std::string_view::npos ? width : parse_whole(text.substr(cross + 1));
  if (!width || !height) refuse_value(text, "not a size such as 640x480 or 1024");
  return {narrow(*width, text), narrow(*height, text)};
}

Size parse_size(std::string_view text) {
  const Size size = parse_sides(text);
  if (size.width == 0 || size.height == 0) {
    refuse_value(text, "not a size such as 640x480 or 1024, with sides of at least 1");
  }
  return size;
}

std::uint64_t parse_bytes(std::string_view text) {
  std::string number = fold_spelling(text);
  if (number.ends_with('b')) number.resize(number.size() - (number.ends_with("ib") ? 2 : 1));
  Uint128 unit = 1;
  if (!number.empty() && kByteUnits.find(number.back()) != std::string_view::npos) {
    unit = power(1024, kByteUnits.find(number.back()) + 1);
    number.pop_back();
  }
  if (const std::optional<Uint128> whole = parse_whole(number)) {
    return narrow(times(*whole, unit), text);
  }
  const double bytes = parse_number<double>(number).value_or(0) * static_cast<double>(unit);
  if (!(bytes >= 1)) refuse_value(text, "not an amount of memory such as 500M or 8G");
  return narrow(static_cast<Uint128>(std::min(bytes, 0x1p64)), text);
}

double parse_real(std::string_view text) {
  std::string folded = fold_spelling(text);
  const bool is_percent = folded.ends_with('%');
  if (is_percent) folded.pop_back();
  const std::optional<double> number = parse_number<double>(folded);
  if (!number) refuse_value(text, "not a number such as 0.35, 1e-6 or 35%");
  return is_percent ? *number / 100 : *number;
}

bool parse_flag(std::string_view text) {
  constexpr std::array<std::string_view, 4> kTruths{"0", "1", "false", "true"};
  return find_name(text, kTruths, "truth value") % 2 != 0;
}

}  // namespace tilelife::detail
