#pragma once

// Taking apart a line of ASCII text, whatever the locale.

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "tilelife/geometry.hpp"

namespace tilelife::detail {

constexpr bool is_digit(int c) noexcept { return c >= '0' && c <= '9'; }

constexpr bool is_letter(int c) noexcept { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

/// White space other than a line feed.
constexpr bool is_blank(int c) noexcept {
  return c == ' ' || (c >= '\t' && c <= '\r' && c != '\n');
}

constexpr bool is_white_space(int c) noexcept { return c == '\n' || is_blank(c); }

constexpr bool consists_only_of(std::string_view text, std::string_view characters) noexcept {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

constexpr std::string_view trim_front(std::string_view text) noexcept {
  while (!text.empty() && is_white_space(text.front())) text.remove_prefix(1);
  return text;
}

constexpr std::string_view trim(std::string_view text) noexcept {
  while (!text.empty() && is_white_space(text.back())) text.remove_suffix(1);
  return trim_front(text);
}

/// Whether `text`, in any letter case, starts with `word`, which is in lower case.
constexpr bool starts_with_word(std::string_view text, std::string_view word) noexcept {
  return text.size() >= word.size() &&
         std::equal(word.begin(), word.end(), text.begin(), [](char lower, char c) {
           return lower == (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
         });
}

// The cut functions remove something, and the white space before it, from the front of `rest`.

constexpr bool cut_word(std::string_view& rest, std::string_view word) noexcept {
  rest = trim_front(rest);
  if (!starts_with_word(rest, word)) return false;
  rest.remove_prefix(word.size());
  return true;
}

constexpr bool cut_comma(std::string_view& rest) noexcept {
  return cut_word(rest, ",") || cut_word(rest, ";");
}

/// The next line that is not blank, trimmed; empty if there is none.
constexpr std::string_view cut_line(std::string_view& rest) noexcept {
  rest = trim_front(rest);
  const std::string_view line = rest.substr(0, rest.find('\n'));
  rest.remove_prefix(line.size());
  return trim(line);
}

/// A number too big for 64 bits gives the largest that fits, which is past every limit.
inline std::optional<std::uint64_t> cut_number(std::string_view& rest) noexcept {
  rest = trim_front(rest);
  std::uint64_t number = std::numeric_limits<std::uint64_t>::max();
  const char* const stop = std::from_chars(rest.data(), rest.data() + rest.size(), number).ptr;
  if (stop == rest.data()) return std::nullopt;
  rest.remove_prefix(static_cast<std::size_t>(stop - rest.data()));
  return number;
}

/// Errors: limit past kMaxCoordinate.
inline std::optional<std::int64_t> cut_coordinate(std::string_view& rest) {
  const std::string_view start = trim_front(rest);
  const bool negative = cut_word(rest, "-");
  if (!negative) cut_word(rest, "+");
  const std::optional<std::uint64_t> size = cut_number(rest);
  if (!size) return std::nullopt;
  if (*size > std::uint64_t{kMaxCoordinate}) {
    fail(ErrorKind::limit, "coordinate {} is past the limit of 2^62",
         quote(start.substr(0, start.size() - rest.size())));
  }
  return negative ? -static_cast<std::int64_t>(*size) : static_cast<std::int64_t>(*size);
}

/// Two coordinates, with white space, a comma or a semicolon between them.
inline std::optional<Point> cut_point(std::string_view& rest) {
  const std::optional<std::int64_t> x = cut_coordinate(rest);
  cut_comma(rest);
  const std::optional<std::int64_t> y = cut_coordinate(rest);
  return x && y ? std::optional(Point{*x, *y}) : std::nullopt;
}

/// The point that makes up all of `text`.
inline std::optional<Point> parse_point(std::string_view text) {
  const std::optional<Point> point = cut_point(text);
  return trim(text).empty() ? point : std::nullopt;
}

}  // namespace tilelife::detail
