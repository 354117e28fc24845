#include "io/text_decoder.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <optional>
#include <utility>

#include "core/fail.hpp"

namespace tilelife::detail {
namespace {

struct WideEncoding {
  std::size_t unit = 2;  ///< In bytes.
  bool big_endian = false;
};

/// By the byte order mark, or else by the zeros in the first two characters.
std::optional<WideEncoding> wide_encoding(std::string_view head) {
  using namespace std::string_view_literals;
  if (head.starts_with("\xFF\xFE\0\0"sv)) return WideEncoding{4, false};
  if (head.starts_with("\0\0\xFE\xFF"sv)) return WideEncoding{4, true};
  if (head.starts_with("\xFF\xFE")) return WideEncoding{2, false};
  if (head.starts_with("\xFE\xFF")) return WideEncoding{2, true};
  if (head.size() < 4 || (head[0] == 0) == (head[1] == 0)) return std::nullopt;
  const bool big_endian = head[0] == 0;
  if ((head[2] == 0) != big_endian || (head[3] == 0) == big_endian) return std::nullopt;
  return WideEncoding{2, big_endian};
}

/// Characters beyond 16 bits can be valid only in comments, so they need not come out right.
char* put_utf8(std::uint32_t code, char* out) {
  const auto put = [&](std::uint32_t byte) { *out++ = static_cast<char>(byte); };
  if (code < 0x80 || code > 0xFFFF) {
    put(code < 0x80 ? code : '?');
    return out;
  }
  if (code >= 0x800) put(0xE0 | code >> 12);
  put((code >= 0x800 ? 0x80 : 0xC0) | (code >> 6 & 0x3F));
  put(0x80 | (code & 0x3F));
  return out;
}

Source as_utf8(Scanner& bytes, WideEncoding encoding) {
  return [&bytes, unit = encoding.unit, big_endian = encoding.big_endian](std::span<char> out) {
    const std::string_view in = bytes.ahead(unit);
    if (!in.empty() && in.size() < unit) {
      fail(ErrorKind::bad_input, "the UTF-{} text ends in mid-character", 8 * unit);
    }
    const std::size_t length = std::min(out.size() / 3, in.size() / unit) * unit;
    char* end = out.data();
    for (std::size_t start = 0; start < length; start += unit) {
      std::uint32_t code = 0;
      for (std::size_t i = 0; i < unit; ++i) {
        code = code << 8 | static_cast<unsigned char>(in[start + (big_endian ? i : unit - 1 - i)]);
      }
      end = put_utf8(code, end);
    }
    bytes.skip(length);
    return static_cast<std::size_t>(end - out.data());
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
  if (const std::optional<WideEncoding> encoding = wide_encoding(bytes.ahead(4))) {
    return [utf8 = std::make_shared<Scanner>(as_utf8(bytes, *encoding))](std::span<char> out) {
      return read_tidied(*utf8, out);
    };
  }
  return [&bytes](std::span<char> out) { return read_tidied(bytes, out); };
}

}  // namespace tilelife::detail
