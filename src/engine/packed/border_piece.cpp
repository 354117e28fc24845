#include "engine/packed/border_piece.hpp"

#include <algorithm>

#include "base/bits.hpp"
#include "cells/view_access.hpp"
#include "rule/rule_table.hpp"

namespace tilelife::detail {
namespace {

using BitSquare = std::array<std::uint64_t, 64>;

/// Swaps the two off-diagonal quarters of every square of this side, and goes on to smaller ones.
template <std::size_t kSide = 64>
void transpose_square(BitSquare& rows) noexcept {
  constexpr std::size_t kHalf = kSide / 2;
  constexpr std::uint64_t kLeftHalves = ~std::uint64_t{0} / ((std::uint64_t{1} << kHalf) + 1);
  for (std::size_t top = 0; top < rows.size(); top += kSide) {
    for (std::size_t y = top; y < top + kHalf; ++y) {
      const std::uint64_t differing = (rows[y] >> kHalf ^ rows[y + kHalf]) & kLeftHalves;
      rows[y] ^= differing << kHalf;
      rows[y + kHalf] ^= differing;
    }
  }
  if constexpr (kHalf > 1) transpose_square<kHalf>(rows);
}

std::uint64_t word_at(const std::uint8_t* bytes) noexcept {
  return load_element<std::uint64_t>(bytes);
}

/// The first 32 and the last 32 cells of a row as one word, or all of a row that fits in one.
class RowEnds {
 public:
  explicit RowEnds(std::int64_t width) noexcept
      : whole_(width <= 64), last_word_(ceil_div(width, 8) - 8), padding_(floor_mod(-width, 8)) {}

  [[nodiscard]] std::uint64_t read(const std::uint8_t* row) const noexcept {
    if (whole_) return word_at(row);
    return (word_at(row) & low_bits(32)) | (word_at(row + last_word_) << padding_ & ~low_bits(32));
  }

  /// Writes only the cells that the cut cannot have spoiled.
  void write(std::uint8_t* row, std::uint64_t ends) const noexcept {
    if (whole_) return store_element(row, ends);
    blend(row, ends, low_bits(BorderPiece::kDepth));
    blend(row + last_word_, ends >> padding_, ~low_bits(64 - BorderPiece::kDepth) >> padding_);
  }

 private:
  static void blend(std::uint8_t* to, std::uint64_t bits, std::uint64_t mask) noexcept {
    store_element(to, (word_at(to) & ~mask) | (bits & mask));
  }

  bool whole_;
  std::int64_t last_word_;  // The offset of the row's last eight bytes,
  std::int64_t padding_;    // and how many of their bits lie past the width.
};

void copy_line(std::uint8_t* to, const std::uint8_t* from, std::int64_t length) noexcept {
  copy_bits(to, 0, from, 0, static_cast<std::size_t>(length));
}

/// Bit i of `to` becomes bit (i + by) % length of the string that starts at `first_bit`.
void copy_rotated(std::uint8_t* to, const std::uint8_t* from, std::size_t first_bit,
                  std::int64_t length, std::int64_t by) noexcept {
  const auto wrapped = static_cast<std::size_t>(floor_mod(by, length));
  const std::size_t rest = static_cast<std::size_t>(length) - wrapped;
  copy_bits(to, 0, from, first_bit + wrapped, rest);
  copy_bits(to, rest, from, first_bit, wrapped);
}

}  // namespace

EdgeShare::EdgeShare(std::int64_t edge, std::int64_t piece, std::int64_t pieces) noexcept {
  const std::int64_t half = ceil_div(edge, 2);
  const std::int64_t begin = even_split(half, pieces, piece);
  const std::int64_t end = even_split(half, pieces, piece + 1);
  const std::int64_t first = std::max<std::int64_t>(0, begin - kMargin);
  const std::int64_t last = std::min(half, end + kMargin);
  // The last piece's stretches meet in the middle of the edge.
  kept_ = {{{first, last, 0}, {std::max(last, edge - last), edge - first, last - first}}};
  length_ = kept_[1].kept_at + kept_[1].end - kept_[1].begin;
  const std::int64_t second = std::max(end, edge - end);
  owned_ = {{{begin, end, begin - first},
             {second, edge - begin, kept_[1].kept_at + second - kept_[1].begin}}};
}

BorderPiece::BorderPiece(const Context& context, const Rect& board, std::int64_t piece,
                         std::int64_t pieces)
    : context_(context),
      joins_(joins_of(context.topology)),
      across_(board.right, piece, pieces),
      down_(board.bottom, piece, pieces),
      rows_(across_.length(), down_.length(), context.rule),
      columns_(down_.length(), across_.length(), transposed_rule(context.rule)),
      reversed_(
          static_cast<std::size_t>(ceil_div(std::max(across_.length(), down_.length()), 64))) {
  // Only the first piece has the corners, and the cells that they see lie near them.
  const auto in_piece = [](std::int64_t position, const EdgeShare& share) {
    const std::int64_t edge = share.kept()[1].end;
    return position < share.kept()[0].end ? position : share.length() - (edge - position);
  };
  for (std::size_t i = 0; i < corners_.size() && piece == 0; ++i) {
    const Point outside{i % 2 == 0 ? -1 : board.right, i < 2 ? -1 : board.bottom};
    const Point seen = cell_seen_at(context.topology, outside).value_or(Point{});
    corners_[i] = {in_piece(seen.x, across_), in_piece(seen.y, down_)};
  }
}

void BorderPiece::advance(const Bitmap& board, std::uint64_t generations) noexcept {
  read(board);
  for (; generations != 0; --generations) {
    fetch_ghosts();
    rows_.step(context_.kernels);
    columns_.step(context_.kernels);
  }
}

void BorderPiece::read(const Bitmap& board) noexcept {
  for (std::int64_t i = 0; i < rows_.lines(); ++i) {
    const std::uint8_t* const row =
        board.row(i < rows_.lines() / 2 ? i : board.height() - rows_.lines() + i);
    for (const auto& [begin, end, kept_at] : across_.kept()) {
      copy_bits(rows_.line(i), kept_at, row, begin, end - begin);
    }
  }
  const RowEnds ends(board.width());
  for (std::int64_t top = 0; top < down_.length(); top += 64) {
    BitSquare square{};
    for (std::int64_t y = top; y < std::min(top + 64, down_.length()); ++y) {
      square[y - top] = ends.read(board.row(down_.on_edge(y)));
    }
    transpose_square(square);
    for (std::int64_t i = 0; i < columns_.lines(); ++i) {
      store_element(columns_.line(i) + top / 8, square[i]);
    }
  }
}

void BorderPiece::write_row(Bitmap& board, std::int64_t y) const noexcept {
  const std::uint8_t* const line = rows_.line(y < kDepth ? y : rows_.lines() - board.height() + y);
  for (const auto& [begin, end, kept_at] : across_.owned()) {
    copy_bits(board.row(y), begin, line, kept_at, end - begin);
  }
}

void BorderPiece::write_row_ends(Bitmap& board) const noexcept {
  const RowEnds ends(board.width());
  const auto [upper, lower] = down_.owned();
  for (std::int64_t top = 0; top < down_.length(); top += 64) {
    BitSquare square{};
    for (std::int64_t i = 0; i < columns_.lines(); ++i) {
      square[i] = word_at(columns_.line(i) + top / 8);
    }
    transpose_square(square);
    for (std::int64_t i = 0; i < std::min<std::int64_t>(64, down_.length() - top); ++i) {
      const std::int64_t y = down_.on_edge(top + i);
      const bool is_owned =
          (upper.begin <= y && y < upper.end) || (lower.begin <= y && y < lower.end);
      if (is_owned && kDepth <= y && y < board.height() - kDepth)
        ends.write(board.row(y), square[i]);
    }
  }
}

void BorderPiece::fetch_ghosts() noexcept {
  if (context_.topology.boundary() == Boundary::sphere) {
    const auto fetch = [](EdgeStrip& strip, const EdgeStrip& crossing) {
      copy_line(strip.line(-1), crossing.first_line(), strip.length());
      copy_line(strip.line(strip.lines()), crossing.last_line(), strip.length());
    };
    fetch(rows_, columns_);
    fetch(columns_, rows_);
  } else {
    fetch_across(rows_, joins_.top_and_bottom);
    fetch_across(columns_, joins_.left_and_right);
  }
  rows_.copy_ends(columns_);
  columns_.copy_ends(rows_);

  const auto corner = [&](std::size_t index) { return edge_cell(corners_[index]); };
  rows_.set_ends(-1, corner(0), corner(1));
  rows_.set_ends(rows_.lines(), corner(2), corner(3));
  columns_.set_ends(-1, corner(0), corner(2));
  columns_.set_ends(columns_.lines(), corner(1), corner(3));
}

/// Each ghost line shows the opposite edge.
void BorderPiece::fetch_across(EdgeStrip& strip, Join join) noexcept {
  const std::int64_t length = strip.length();
  const auto fetch = [&](std::uint8_t* ghosts, const std::uint8_t* edge, std::int64_t shift) {
    if (!join.mirrored) return copy_rotated(ghosts, edge, 0, length, shift);
    const auto words = static_cast<std::size_t>(ceil_div(length, 64));
    for (std::size_t i = 0; i < words; ++i) {
      reversed_[words - 1 - i] = __builtin_bswap64(mirror_bytes(word_at(edge + 8 * i)));
    }
    copy_rotated(ghosts, bytes_of(reversed_.data()), 64 * words - static_cast<std::size_t>(length),
                 length, join.shift);
  };
  fetch(strip.line(-1), strip.last_line(), -join.shift);
  fetch(strip.line(strip.lines()), strip.first_line(), join.shift);
}

bool BorderPiece::edge_cell(Point cell) const noexcept {
  const auto x = static_cast<std::size_t>(cell.x);
  if (cell.y == 0) return test_bit(rows_.first_line(), x);
  if (cell.y == columns_.length() - 1) return test_bit(rows_.last_line(), x);
  return test_bit(x == 0 ? columns_.first_line() : columns_.last_line(),
                  static_cast<std::size_t>(cell.y));
}

}  // namespace tilelife::detail
