#pragma once

#include <cstdint>
#include <span>

#include "engine/backend.hpp"

namespace tilelife::detail {

/// Reads, writes and measures for an engine that stores each cell's state in a byte.
class StateBackend : public Backend {
 public:
  [[nodiscard]] Uint128 population() const override;
  [[nodiscard]] Rect bounds() const override;
  [[nodiscard]] std::uint64_t digest() const final;
  [[nodiscard]] Uint128 distance(const CellSet& other) const final;
  void read(Point origin, CellView out) const final;
  void write(Point origin, ConstCellView cells) final;
  void place(const CellSet& cells) final;
  void combine(Operation operation, const CellSet& other) final;

 protected:
  explicit StateBackend(Context& context) noexcept : context_(context) {}

  /// Part of a row, which lies on the board.
  virtual void read_states(Point first, std::span<std::uint8_t> states) const = 0;
  virtual void write_states(Point first, std::span<const std::uint8_t> states) = 0;

  [[nodiscard]] Context& context() const noexcept { return context_; }

 private:
  Context& context_;
};

}  // namespace tilelife::detail
