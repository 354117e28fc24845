#include "engine/packed/edge_strip.hpp"

#include <algorithm>
#include <utility>

#include "base/bits.hpp"
#include "engine/packed/tiling.hpp"

namespace tilelife::detail {
namespace {

// Room for the ghosts, and the least that the kernel takes.

std::int64_t padded_length(std::int64_t length) noexcept {
  return std::max(length + 2, kNarrowWidth + 1);
}

std::int64_t padded_lines(std::int64_t board_lines) noexcept {
  return std::clamp<std::int64_t>(board_lines, BitBand::kGroupRows, EdgeStrip::kMostLines) + 2;
}

void assign_bit(std::uint8_t* bits, std::size_t index, bool value) noexcept {
  const unsigned others = bits[index / 8] & ~(1U << index % 8);
  bits[index / 8] = static_cast<std::uint8_t>(others | unsigned{value} << index % 8);
}

}  // namespace

EdgeStrip::EdgeStrip(std::int64_t length, std::int64_t board_lines, const Rule& rule)
    : length_(length),
      lines_(std::min(board_lines, kMostLines)),
      lines_left_out_(board_lines - lines_),
      rule_(rule),
      cells_(padded_length(length), padded_lines(board_lines)),
      spare_(cells_.width(), cells_.height()) {}

Uint128 EdgeStrip::bytes_needed(std::int64_t length, std::int64_t board_lines) noexcept {
  return 2 * Bitmap::bytes_needed(padded_length(length), padded_lines(board_lines));
}

void EdgeStrip::set_ends(std::int64_t index, bool before, bool after) noexcept {
  std::uint8_t* const bits = line(index);
  assign_bit(bits, static_cast<std::size_t>(cells_.width() - 1), before);
  assign_bit(bits, static_cast<std::size_t>(length_), after);
}

void EdgeStrip::copy_ends(const EdgeStrip& crossing) noexcept {
  const std::uint8_t* const before = crossing.line(-1);
  const std::uint8_t* const after = crossing.line(crossing.lines());
  for (std::int64_t i = 0; i < lines_; ++i) {
    const auto at = static_cast<std::size_t>(board_line(i));
    set_ends(i, test_bit(before, at), test_bit(after, at));
  }
}

void EdgeStrip::step(const Kernels& kernels) noexcept {
  const auto height = static_cast<std::size_t>(cells_.height());
  rule_.expect_work(0, kernels.lanes);
  rule_.record_work(static_cast<double>(cells_.width() * cells_.height()));
  kernels.step_direct({.in = reinterpret_cast<const std::uint64_t*>(cells_.row(0)),
                       .out = reinterpret_cast<std::uint64_t*>(spare_.row(0)),
                       .pitch_words = cells_.pitch() / 8,
                       .width = static_cast<std::size_t>(cells_.width()),
                       .height = height,
                       .top = 0,
                       .bottom = height - 2,
                       .wrap = true,
                       .bypass_cache = false},
                      rule_);
  std::swap(cells_, spare_);
}

}  // namespace tilelife::detail
