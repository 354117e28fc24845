#include "io/text_decoder.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "core/fail.hpp"

namespace tilelife::detail {
namespace {

Source narrow_utf16(Scanner& bytes, bool big_endian) {
  return [&bytes, high = big_endian ? 0U : 1U](std::span<char> out) {
    const std::string_view in = bytes.ahead(2);
    if (in.size() == 1) fail(ErrorKind::bad_input, "the UTF-16 text ends in mid-character");
    const std::size_t count = std::min(out.size(), in.size() / 2);
    for (std::size_t i = 0; i < count; ++i) {
      const unsigned unit = unsigned{static_cast<unsigned char>(in[2 * i + high])} << 8 |
                            static_cast<unsigned char>(in[2 * i + 1 - high]);
      constexpr unsigned kNoBreakSpace = 0xA0;
      const char stand_in = unit == kNoBreakSpace ? ' ' : '?';
      out[i] = unit < 0x80 ? static_cast<char>(unit) : stand_in;
    }
    bytes.skip(2 * count);
    return count;
  };
}

/// The length of the start of `text` that needs no change.
std::size_t plain_length(std::string_view text) {
  const auto is_special = [](char c) { return c == '\r' || c == '[' || c == '`' || c == '\xC2'; };
  constexpr std::size_t kBlock = 64;
  std::size_t length = 0;
  for (; length + kBlock <= text.size(); length += kBlock) {
    unsigned char found = 0;  // No early exit, so that the block is tested in vectors.
    for (std::size_t i = 0; i < kBlock; ++i) found |= is_special(text[length + i]);
    if (found != 0) break;
  }
  while (length < text.size() && !is_special(text[length])) ++length;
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

std::size_t read_tidied(Scanner& in, std::span<char> out) {
  std::size_t done = 0;
  while (done < out.size() && in.peek() != Scanner::kEnd) {
    const std::string_view text = in.ahead().substr(0, out.size() - done);
    if (const std::size_t length = plain_length(text); length != 0) {
      std::memcpy(&out[done], text.data(), length);
      in.skip(length);
      done += length;
    } else if (in.take('\r')) {
      in.take('\n');
      out[done++] = '\n';
    } else if (in.take_word("\xC2\xA0")) {
      out[done++] = ' ';
    } else if (!take_markup(in)) {
      done += in.read(out.subspan(done, 1));
    }
  }
  return done;
}

}  // namespace

Source decode_text(Scanner& bytes) {
  const bool big_endian = bytes.take_word("\xFE\xFF");
  if (big_endian || bytes.take_word("\xFF\xFE")) {
    return [narrow = std::make_shared<Scanner>(narrow_utf16(bytes, big_endian))](
               std::span<char> out) { return read_tidied(*narrow, out); };
  }
  bytes.take_word("\xEF\xBB\xBF");
  return [&bytes](std::span<char> out) { return read_tidied(bytes, out); };
}

}  // namespace tilelife::detail
