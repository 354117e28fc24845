// Catagolue's name for a still life (xs), an oscillator (xp) or a spaceship (xq), such as xq4_153.
//
// After the underscore come strips five rows high, split by `z`. Each of `0` to `v` is a column of
// five cells, with the top one in its lowest bit. `w` and `x` are two and three empty columns, and
// `y` is four more of them than the next character's value.

#include "base/memory_cap.hpp"
#include "io/cell_builders.hpp"
#include "io/formats.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

constexpr std::string_view kBase36 = "0123456789abcdefghijklmnopqrstuvwxyz";

std::shared_ptr<const CellSet> decode_strips(std::string_view code, const MemoryCap& cap) {
  const auto cut_value = [&] {
    const std::size_t value = code.empty() ? kBase36.npos : kBase36.find(code[0]);
    if (value == kBase36.npos) {
      fail(ErrorKind::bad_input,
           "expected a letter or a digit of a two-state apgcode, but found {}",
           code.empty() ? "its end" : quote(code.substr(0, 1)));
    }
    code.remove_prefix(1);
    return static_cast<int>(value);
  };
  CellHeap heap(cap);
  for (Point top; !code.empty();) {
    const char c = code[0];
    const int value = cut_value();
    if (c == 'z') {
      top = {0, top.y + 5};
    } else if (c >= 'w') {
      top.x += 2 + (c - 'w') + (c == 'y' ? cut_value() : 0);
    } else {
      for (int row = 0; row < 5; ++row) {
        if ((value >> row & 1) != 0) heap.add(top.x, top.y + row);
      }
      ++top.x;
    }
  }
  return heap.finish();
}

}  // namespace

bool starts_like_apgcode(std::string_view line) {
  return (cut_word(line, "xs") || cut_word(line, "xp") || cut_word(line, "xq")) &&
         cut_number(line) && line.starts_with('_');
}

Pattern read_apgcode(Scanner& in, const FileSettings& settings) {
  for (in.skip_white_space(); in.peek() == '#'; in.skip_white_space()) in.skip_line();
  const std::string code = fold_spelling(in.take_until(" \t"));
  if (!starts_like_apgcode(code)) {
    fail(ErrorKind::bad_input, "expected an apgcode such as xq4_153, but found {}", quote(code));
  }
  std::string_view rest = std::string_view(code).substr(2);
  const std::uint64_t number = cut_number(rest).value_or(0);
  Pattern pattern = PatternAccess::make({.cells = decode_strips(rest.substr(1), settings.cap)});
  if (code[1] == 's' && pattern.population() != number) {
    fail(ErrorKind::bad_input, "the apgcode promises {} cells, but holds {}", number,
         to_string(pattern.population()));
  }
  in.skip_white_space();
  if (in.peek() != Scanner::kEnd) in.refuse_next("nothing after the apgcode");
  return floating(pattern);
}

}  // namespace tilelife::detail
