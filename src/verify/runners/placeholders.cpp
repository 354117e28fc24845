#include "verify/runners/placeholders.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.hpp"
#include "base/shell_word.hpp"
#include "base/text.hpp"

namespace tilelife::detail::verifier {

std::string Placeholders::fill_in(std::string_view text) const {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-";
  using Value = std::pair<std::string_view, std::string>;
  const std::array values{Value{"{width}", std::to_string(size.width)},
                          Value{"{height}", std::to_string(size.height)},
                          Value{"{generations}", std::to_string(generations)},
                          Value{"{threads}", std::to_string(team.threads)},
                          Value{"{ranks}", std::to_string(team.ranks)},
                          Value{"{input}", shell_word(input)},
                          Value{"{output}", shell_word(output)}};
  std::string result;
  while (!text.empty()) {
    const std::size_t end = text.starts_with('{') ? text.find_first_not_of(kLetters, 1) : 0;
    const bool is_name = end > 1 && end < text.size() && text[end] == '}';
    const std::string_view part = text.substr(0, is_name ? end + 1 : 1);
    text.remove_prefix(part.size());
    const auto* const known = std::ranges::find(values, part, &Value::first);
    if (is_name && known == values.end() && !result.ends_with('$')) {
      fail(ErrorKind::bad_input,
           "unknown placeholder {}; the placeholders are {{width}}, {{height}}, {{generations}}, "
           "{{threads}}, {{ranks}}, {{input}} and {{output}}. For braces of your own, put a blank "
           "inside them",
           quote(part));
    }
    result += known != values.end() ? known->second : part;
  }
  return result;
}

}  // namespace tilelife::detail::verifier
