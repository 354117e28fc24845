#include "io/text/decoder.hpp"

#include <array>
#include <cstring>
#include <memory>
#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "platform/utf8_converter.hpp"

namespace tilelife::detail {
namespace {

/// By the byte order mark, or else by the zeros in the first two characters. Null for UTF-8.
const char* wide_encoding(std::string_view head) {
  using namespace std::string_view_literals;
  if (head.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (head.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (head.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (head.starts_with("\xFE\xFF")) return "UTF-16BE";
  if (head.size() < 4 || (head[0] == 0) == (head[1] == 0)) return nullptr;
  const bool big_endian = head[0] == 0;
  if ((head[2] == 0) != big_endian || (head[3] == 0) == big_endian) return nullptr;
  return big_endian ? "UTF-16BE" : "UTF-16LE";
}

Source as_utf8(Scanner& bytes, const char* encoding) {
  return [&bytes, encoding,
          converter = std::make_shared<Utf8Converter>(encoding)](std::span<char> out) {
    const std::string_view in = bytes.ahead(4);
    if (in.empty()) return std::size_t{0};
    std::string_view rest = in;
    const std::size_t count = converter->convert(rest, out);
    if (count == 0) {
      fail(ErrorKind::bad_input, "the {} text {}", encoding,
           in.size() < 4 ? "ends in mid-character" : "has an invalid character");
    }
    bytes.skip(in.size() - rest.size());
    return count;
  };
}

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
  if (first == '\xA0') return replace(1, ' ');  // The no-break space of Windows-1252.
  if (text.starts_with("\xC2\xA0")) return replace(2, ' ');
  if (first != '\xE2' && first != '\xEF') return replace(1, first);

  // What word processors and web pages put in.
  constexpr std::array<std::pair<std::string_view, std::optional<char>>, 6> kStandIns{{
      {"\uFEFF", {}},
      {"\u200B", {}},
      {"\u202F", ' '},
      {"\u2212", '-'},
      {"\u201C", '"'},
      {"\u201D", '"'},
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

Source decode_text(Scanner& bytes) {
  if (const char* const encoding = wide_encoding(bytes.ahead(4))) {
    return [utf8 = std::make_shared<Scanner>(as_utf8(bytes, encoding))](std::span<char> out) {
      return read_tidied(*utf8, out);
    };
  }
  return [&bytes](std::span<char> out) { return read_tidied(bytes, out); };
}

}  // namespace tilelife::detail
