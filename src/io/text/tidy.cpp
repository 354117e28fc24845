#include "io/text/tidy.hpp"

#include <array>
#include <cstring>
#include <optional>
#include <utility>

#include "base/text.hpp"

namespace tilelife::detail {
namespace {

/// Whether a byte may start something that has to change. Evaluates every test, so as to vectorise.
constexpr bool may_change(char c) noexcept {
  return ((c == '\r') | (c == '[') | (c == '`') | (c == '\x1A') | ((c & 0x80) != 0)) != 0;
}

/// The length of the start of `text` that needs no change.
std::size_t plain_length(std::string_view text) {
  constexpr std::size_t kBlock = 64;
  std::size_t length = 0;
  for (; length + kBlock <= text.size() && !may_change(text[length]); length += kBlock) {
    unsigned char found = 0;  // No early exit, so that the block is tested in vectors.
    for (std::size_t i = 0; i < kBlock; ++i) found |= may_change(text[length + i]);
    if (found != 0) break;
  }
  while (length < text.size() && !may_change(text[length])) ++length;
  return length;
}

/// Passes a forum's code tag, or a Markdown fence with the language that it may name.
bool take_markup(Scanner& in) {
  if (!in.take_word("```")) return in.take_word("[code]") || in.take_word("[/code]");
  constexpr std::size_t kLongestName = 16;
  const std::string_view text = in.ahead(kLongestName).substr(0, kLongestName);
  const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  if (end != std::string_view::npos && (text[end] == '\n' || text[end] == '\r')) in.skip(end);
  return true;
}

/// Passes what starts with a byte that may change, and returns the byte that stands for it, if any.
std::optional<char> take_changed(Scanner& in) {
  const std::string_view text = in.ahead(3);
  const char first = text[0];
  const auto replace = [&](std::size_t length, std::optional<char> plain) {
    in.skip(length);
    return plain;
  };
  if (first == '\r') return replace(text.starts_with("\r\n") ? 2 : 1, '\n');
  if (first == '\x1A' && text.size() == 1) return replace(1, {});  // DOS ended files with it.
  if (first == '[' || first == '`') return take_markup(in) ? std::nullopt : replace(1, first);
  if (first != '\xC2' && first != '\xE2' && first != '\xEF') return replace(1, first);

  // What word processors and web pages put in, and the squares that boards are drawn with.
  constexpr std::array<std::pair<std::string_view, std::optional<char>>, 12> kStandIns{{
      {"\u00A0", ' '},
      {"\uFEFF", {}},
      {"\u200B", {}},
      {"\u202F", ' '},
      {"\u2212", '-'},
      {"\u201C", '"'},
      {"\u201D", '"'},
      {"\u2588", kFullBlock},
      {"\u25A0", kFullBlock},
      {"\u25A1", '.'},
      {"\u2591", '.'},
      {"\u00B7", '.'},
  }};
  for (const auto& [typeset, plain] : kStandIns) {
    if (text.starts_with(typeset)) return replace(typeset.size(), plain);
  }
  return replace(1, first);
}

std::size_t read_tidied(Scanner& in, std::span<char> out) {
  std::size_t done = 0;
  while (done < out.size() && in.peek() != Scanner::kEnd) {
    const std::string_view text = in.ahead().substr(0, out.size() - done);
    if (const std::size_t length = plain_length(text); length != 0) {
      std::memcpy(&out[done], text.data(), length);
      in.skip(length);
      done += length;
    } else if (const std::optional<char> plain = take_changed(in)) {
      out[done++] = *plain;
    }
  }
  return done;
}

}  // namespace

Source tidy_text(Scanner& text) {
  return [&text](std::span<char> out) { return read_tidied(text, out); };
}

std::string tidied(std::string_view text) {
  std::string result(text.size(), ' ');
  Scanner in(consuming(text));
  result.resize(read_tidied(in, result));
  return result;
}

std::string quote_symbols(std::string_view symbols) {
  return quote(symbols, [](std::string_view all) {
    std::string text;
    for (const char& c : all) text += c == kFullBlock ? "\u2588" : escape({&c, 1});
    return text;
  });
}

}  // namespace tilelife::detail
