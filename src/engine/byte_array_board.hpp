#pragma once

#include <cstdint>
#include <utility>

#include "engine/board.hpp"

namespace tilelife::detail {

/// The storage of the engines that keep one byte a cell, rows without gaps. It does no stepping.
class ByteArrayBoard : public Board, protected CellSet {
 public:
  [[nodiscard]] const CellSet& cells() const noexcept final { return *this; }
  [[nodiscard]] std::shared_ptr<const CellSet> snapshot() const final;
  void set_cells(Point first, std::uint64_t mask, std::uint64_t bits) final;

 protected:
  /// All dead, and to be painted from `source`. Errors: limit.
  ByteArrayBoard(Context& context, const Rect& board, const CellSet& source, bool two_copies);

  /// Copies in the live cells in `area`. Threads may do so for different areas.
  void paint(const CellSet& cells, const Rect& area);

  [[nodiscard]] Context& context() const noexcept { return context_; }
  [[nodiscard]] const Rect& board() const noexcept { return board_; }
  [[nodiscard]] CellView front() const noexcept { return view_of(front_); }
  [[nodiscard]] CellView back() const noexcept { return view_of(back_); }
  void swap_buffers() noexcept { std::swap(front_, back_); }

 private:
  [[nodiscard]] Rect extent() const noexcept final { return board_; }
  void visit(const Rect& window, SpanVisitor visitor) const final;
  [[nodiscard]] CellView view_of(const Buffer& buffer) const noexcept;

  Context& context_;
  Rect board_;
  Buffer front_;
  Buffer back_;
};

}  // namespace tilelife::detail
