#include "engine/packed/twisted_border.hpp"

#include <algorithm>
#include <cstdlib>

namespace tilelife::detail {
namespace {

/// Of each edge. Less would not fill a strip.
constexpr std::int64_t kLeastInPiece = 512;

std::int64_t most_pieces(const Rect& board) noexcept {
  return std::max<std::int64_t>(1, std::min(board.right, board.bottom) / kLeastInPiece);
}

}  // namespace

TwistedBorder::TwistedBorder(const Context& context, const Rect& board) : context_(context) {
  const auto keeps_stretches = [](Join join) {
    return join.shift == 0 || (join.mirrored && std::abs(join.shift) == 1);
  };
  const auto [across, down] = joins_of(context.topology);
  std::int64_t pieces = keeps_stretches(across) && keeps_stretches(down) ? most_pieces(board) : 1;
  if (pieces > 1) pieces = std::min<std::int64_t>(pieces, context.executor.threads());
  for (std::int64_t i = 0; i < pieces; ++i) pieces_.emplace_back(context, board, i, pieces);
}

// Margins and padding add less than half to what one piece would take.
Uint128 TwistedBorder::bytes_needed(const Rect& board) noexcept {
  const Uint128 bytes = EdgeStrip::bytes_needed(board.right, board.bottom) +
                        EdgeStrip::bytes_needed(board.bottom, board.right) +
                        Bitmap::bytes_needed(std::max(board.right, board.bottom), 1);
  return most_pieces(board) == 1 ? bytes : bytes + bytes / 2;
}

void TwistedBorder::advance(const Bitmap& board, std::uint64_t generations) {
  context_.executor.run(pieces_.size(), [&](std::size_t i, unsigned /*slot*/) {
    pieces_[i].advance(board, generations);
  });
}

// Each row is written by one thread, since the pieces' parts of a row may share a byte.
void TwistedBorder::write(Bitmap& board) const {
  const std::int64_t rows = std::min(2 * BorderPiece::kDepth, board.height());
  context_.executor.run(pieces_.size(), [&](std::size_t task, unsigned /*slot*/) {
    pieces_[task].write_row_ends(board);
    for (auto i = static_cast<std::int64_t>(task); i < rows; i += std::ssize(pieces_)) {
      const std::int64_t y = i < BorderPiece::kDepth ? i : board.height() - rows + i;
      for (const BorderPiece& piece : pieces_) piece.write_row(board, y);
    }
  });
}

}  // namespace tilelife::detail
