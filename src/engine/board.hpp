#pragma once

#include <cstdint>
#include <memory>

#include "core/cell_set.hpp"
#include "core/pattern_state.hpp"
#include "engine/context.hpp"

namespace tilelife::detail {

/// Cells in the form that one engine keeps them in, and that engine's stepping.
class Board {
 public:
  Board() = default;
  Board(const Board&) = delete;
  Board& operator=(const Board&) = delete;
  virtual ~Board() = default;

  /// Says how many generations the coming calls of advance() will ask for in all.
  virtual void prepare(std::uint64_t /*generations*/) {}

  /// Does as many of `remaining` generations as it naturally does at once, and returns how many.
  /// That is 0 only after a stop request. If it throws, it has done none.
  virtual std::uint64_t advance(std::uint64_t remaining, StopToken stop) = 0;

  /// Valid until the next change. Where every cell is stored, blocks cut at multiples of 64
  /// share no span.
  [[nodiscard]] virtual const CellSet& cells() const noexcept = 0;

  /// The cells, safe from later changes.
  [[nodiscard]] virtual std::shared_ptr<const CellSet> snapshot() const = 0;

  /// For each bit i set in `mask`, which is not 0, makes cell (first.x + i, first.y) bit i
  /// of `bits`. Those cells are on the board.
  virtual void set_cells(Point first, std::uint64_t mask, std::uint64_t bits) = 0;

  /// Changes how much of the memory cap is left to others, for an engine that can forget things.
  /// Errors: limit if the cells cannot be kept in the rest.
  virtual void set_reserved(std::uint64_t /*bytes*/) {}

  [[nodiscard]] virtual Engine engine() const noexcept = 0;
  [[nodiscard]] virtual unsigned threads() const noexcept { return 1; }
};

// A board holds on to its context. Errors: limit, before anything large is allocated.

/// For the engine in the context's options. Errors: also unsupported, if it cannot do the job.
std::unique_ptr<Board> make_board(Context& context, const PatternState& pattern);

std::unique_ptr<Board> make_packed_board(Context& context, const Rect& board,
                                         const std::shared_ptr<const CellSet>& cells);
std::unique_ptr<Board> make_bytes_board(Context& context, const Rect& board, const CellSet& cells);
std::unique_ptr<Board> make_reference_board(Context& context, const Rect& board,
                                            const CellSet& cells);
std::unique_ptr<Board> make_reference_plane(Context& context, const CellSet& cells,
                                            std::uint64_t generation);

// These two grow, and leave `reserved` bytes of the memory cap to others.

std::unique_ptr<Board> make_sparse_board(Context& context, const CellSet& cells,
                                         std::uint64_t generation, std::uint64_t reserved = 0);
std::unique_ptr<Board> make_hashlife_board(Context& context, const CellSet& cells,
                                           std::uint64_t generation, std::uint64_t reserved = 0);

}  // namespace tilelife::detail
