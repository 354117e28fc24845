#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "base/integers.hpp"
#include "platform/buffer.hpp"
#include "platform/fence.hpp"
#include "verify/trial.hpp"

namespace tilelife::detail::verifier {

/// A buffer for a user's kernel: a board in its layout, from a multiple of 64 bytes, between two
/// margins that are each over two rows long.
///
///     | margin | cells | margin |         Guard::none
///     |XXXXXXXX| cells | margin |         Guard::before: X is a guard page
///     | margin | cells | |XXXXXX|         Guard::after, from the next multiple of 64 bytes
class KernelBoard {
 public:
  enum class Guard { none, before, after };

  /// The cells are dead. Those of a large board are untouched, as a Buffer's are.
  KernelBoard(Shape size, CellLayout layout, unsigned states, std::uint8_t margin_fill,
              Guard guard = Guard::none);

  /// Without the margins.
  [[nodiscard]] static Uint128 bytes_needed(Size size, CellLayout layout) noexcept;

  /// A byte of live cells.
  [[nodiscard]] static std::uint8_t live_byte(CellLayout layout) noexcept {
    return layout == CellLayout::bits ? 0xFF : 1;
  }

  [[nodiscard]] std::span<std::uint8_t> bytes() const noexcept { return bytes_; }
  [[nodiscard]] std::size_t row_bytes() const noexcept { return row_bytes_; }

  // Both need a board that is still dead.
  void write(const Grid& grid);
  void write(const Pattern& pattern);

  /// Fills the cells with what no kernel computes, which read() turns into kUnwritten.
  void mark_unwritten();

  [[nodiscard]] Grid read() const;
  [[nodiscard]] std::uint64_t digest() const;

  /// The first byte of the margins that has changed, on a board without guard pages.
  [[nodiscard]] const std::uint8_t* damage() const noexcept;

  [[nodiscard]] bool is_guarded(const std::uint8_t* address) const noexcept {
    return fence_ && fence_->contains(address);
  }

 private:
  [[nodiscard]] std::uint8_t* row(std::int64_t y) const noexcept {
    return bytes_.data() + static_cast<std::size_t>(y) * row_bytes_;
  }
  [[nodiscard]] std::size_t width() const noexcept { return static_cast<std::size_t>(size_.width); }
  [[nodiscard]] CellView byte_view() const noexcept {
    return {bytes_.data(), width(), static_cast<std::size_t>(size_.height)};
  }

  Shape size_;
  CellLayout layout_;
  bool has_states_;  // Otherwise any byte but 0 is alive.
  std::uint8_t margin_fill_;
  std::size_t row_bytes_;
  Buffer buffer_;
  std::span<std::uint8_t> bytes_;
  std::optional<Fence> fence_;
};

}  // namespace tilelife::detail::verifier
