#include "core/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/fail.hpp"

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

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return fmt::format("'{}{}'", escape(text.substr(0, kLongest)),
                     text.size() > kLongest ? "..." : "");
}

std::size_t find_name(std::string_view name, std::span<const std::string_view> names,
                      std::string_view what) {
  const auto found = std::find(names.begin(), names.end(), fold_spelling(name));
  if (found == names.end()) {
    fail(ErrorKind::bad_input, "unknown {} {}; choose from {}", what, quote(name),
         fmt::join(names, ", "));
  }
  return static_cast<std::size_t>(found - names.begin());
}

std::string name_at(std::size_t index, std::span<const std::string_view> names,
                    std::string_view what) {
  if (index >= names.size()) fail(ErrorKind::bad_input, "unknown {} number {}", what, index);
  return std::string(names[index]);
}

}  // namespace tilelife::detail
