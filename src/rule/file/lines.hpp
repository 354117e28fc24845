#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace tilelife::detail {

inline std::string_view without_margins(std::string_view text) noexcept {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Takes the text before the first of `separators` off `rest`, and then that separator.
inline std::string_view cut_until(std::string_view& rest, std::string_view separators = " \t") {
  std::size_t end = 0;
  const auto separates = [&](char c) {
    for (const char separator : separators) {
      if (c == separator) return true;
    }
    return false;
  };
  while (end < rest.size() && !separates(rest[end])) ++end;
  const std::string_view word = rest.substr(0, end);
  rest = without_margins(rest.substr(end + (end < rest.size() ? 1 : 0)));
  return without_margins(word);
}

/// Errors: bad_input, which calls the number `what`.
inline unsigned number_within(std::string_view word, std::string_view what, unsigned least,
                              unsigned most) {
  const auto number = parse_number<unsigned>(word);
  if (!number || *number < least || *number > most) {
    fail(ErrorKind::bad_input, "{} must be from {} to {}, not {}", what, least, most, quote(word));
  }
  return *number;
}

/// A place in a rule file, which is a series of sections that each start with `@`.
class RuleLines {
 public:
  explicit RuleLines(std::string_view text) noexcept : rest_(text) {}

  /// The next line of this section that says something, without its comment and margins.
  std::optional<std::string_view> next() {
    while (!rest_.empty() && !at_heading()) {
      std::string_view line = take_line();
      line = without_margins(line.substr(0, line.find('#')));
      if (!line.empty()) return line;
    }
    return std::nullopt;
  }

  /// Skips what is left of this section, and gives the line that starts the next.
  std::optional<std::string_view> next_heading() {
    while (!rest_.empty() && !at_heading()) take_line();
    return rest_.empty() ? std::nullopt : std::optional(without_margins(take_line()));
  }

  /// What `read` gives. An error in it is blamed on the line that was last read.
  template <class Read>
  auto blame(const Read& read) {
    try {
      return read();
    } catch (const Error& error) {
      fail(error.kind(), "line {}: {}", number_, error.what());
    }
  }

 private:
  [[nodiscard]] bool at_heading() const noexcept {
    const std::size_t start = rest_.find_first_not_of(" \t");
    return start != std::string_view::npos && rest_[start] == '@';
  }

  std::string_view take_line() noexcept {
    std::size_t end = 0;
    while (end < rest_.size() && rest_[end] != '\n' && rest_[end] != '\r') ++end;
    const std::string_view line = rest_.substr(0, end);
    rest_.remove_prefix(end);
    if (rest_.starts_with('\r')) rest_.remove_prefix(1);
    if (rest_.starts_with('\n')) rest_.remove_prefix(1);
    ++number_;
    return line;
  }

  std::string_view rest_;
  std::size_t number_ = 0;
};

}  // namespace tilelife::detail
