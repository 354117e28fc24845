#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/suggestion.hpp"

namespace tilelife::detail {

std::string fold_spelling(std::string_view text) {
  std::string folded;
  for (const char c : text) {
    if (c == ' ' || (c >= '\t' && c <= '\r')) continue;
    folded += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return folded;
}

std::string escape(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c >= ' ' && c <= '~') {
      escaped += c;
    } else {
      escaped += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    }
  }
  return escaped;
}

std::string escape_name(std::string_view name) {
  const std::string literal = fmt::format("{:?}", name);
  return literal.substr(1, literal.size() - 2);
}

std::string describe_bytes(Uint128 bytes) {
  if (bytes < 1024) return fmt::format("{} bytes", static_cast<unsigned>(bytes));
  constexpr std::array kUnits{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double value = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; value >= 1024 && unit + 1 < kUnits.size(); ++unit) value /= 1024;
  return fmt::format("{:.4g} {}", value, kUnits[unit]);
}

std::string quote(std::string_view text, std::string (*escaped)(std::string_view)) {
  constexpr std::size_t kLongest = 60;
  return fmt::format("'{}{}'", escaped(text.substr(0, kLongest)),
                     text.size() > kLongest ? "..." : "");
}

std::size_t find_name(std::string_view name, std::span<const std::string_view> names,
                      std::string_view what) {
  const auto found = std::find(names.begin(), names.end(), fold_spelling(name));
  if (found == names.end()) {
    fail(ErrorKind::bad_input, "unknown {} {}{}; choose from {}", what, quote(name),
         suggestion(name, names), fmt::join(names, ", "));
  }
  return static_cast<std::size_t>(found - names.begin());
}

std::string name_at(std::size_t index, std::span<const std::string_view> names,
                    std::string_view what) {
  if (index >= names.size()) fail(ErrorKind::bad_input, "unknown {} number {}", what, index);
  return std::string(names[index]);
}

}  // namespace tilelife::detail
