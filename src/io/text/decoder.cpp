#include "io/text/decoder.hpp"

#include <array>
#include <memory>
#include <utility>

#include "base/fail.hpp"
#include "platform/utf8_converter.hpp"

namespace tilelife::detail {
namespace {

using namespace std::string_view_literals;

/// UTF-32LE comes first, because its mark starts with that of UTF-16LE.
constexpr std::array<std::pair<std::string_view, const char*>, 4> kWideMarks{{
    {"\xFF\xFE\0\0"sv, "UTF-32LE"},
    {"\0\0\xFE\xFF"sv, "UTF-32BE"},
    {"\xFF\xFE"sv, "UTF-16LE"},
    {"\xFE\xFF"sv, "UTF-16BE"},
}};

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

}  // namespace

Source decode_text(Scanner& bytes) {
  for (const auto& [mark, encoding] : kWideMarks) {
    if (bytes.take_word(mark)) return as_utf8(bytes, encoding);
  }
  bytes.take_word("\uFEFF");
  return [&bytes](std::span<char> out) { return bytes.read(out); };
}

}  // namespace tilelife::detail
