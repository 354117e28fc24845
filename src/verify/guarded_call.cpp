#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <span>

#include "base/text.hpp"
#include "platform/buffer.hpp"
#include "verify/subjects.hpp"

namespace tilelife::detail::verifier {
namespace {

// No kernel computes these, so a stray write changes them. They are not zero, so a stray read sees
// life, and they differ, so a copy that runs over shows too.
constexpr std::uint8_t kInputFill = 0x5B;
constexpr std::uint8_t kOutputFill = 0xA5;

/// A board between two stretches of guard cells, each over two rows long.
class GuardedBoard {
 public:
  GuardedBoard(Shape size, std::uint8_t fill)
      : size_(size),
        fill_(fill),
        guard_(round_up(2 * static_cast<std::size_t>(size.width) + 1024, kCacheLine)),
        buffer_(2 * guard_ + static_cast<std::size_t>(size.area())) {
    std::fill_n(buffer_.data(), buffer_.size(), fill);
  }

  [[nodiscard]] std::span<std::uint8_t> cells() const noexcept {
    return {buffer_.data() + guard_, static_cast<std::size_t>(size_.area())};
  }

  [[nodiscard]] CellView view() const noexcept {
    return {cells().data(), static_cast<std::size_t>(size_.width),
            static_cast<std::size_t>(size_.height)};
  }

  /// The first guard cell that has changed, as an offset from the board's first cell.
  [[nodiscard]] std::optional<std::int64_t> damage() const noexcept {
    for (const std::uint8_t* guard : {buffer_.data(), cells().data() + cells().size()}) {
      const auto* const changed =
          std::find_if(guard, guard + guard_, [&](std::uint8_t cell) { return cell != fill_; });
      if (changed != guard + guard_) return changed - cells().data();
    }
    return std::nullopt;
  }

 private:
  Shape size_;
  std::uint8_t fill_;
  std::size_t guard_;
  Buffer buffer_;
};

std::optional<std::string> stray_write(const GuardedBoard& in, const GuardedBoard& out,
                                       const Grid& board) {
  for (const GuardedBoard* buffer : {&out, &in}) {
    if (const std::optional<std::int64_t> offset = buffer->damage()) {
      return fmt::format("wrote outside the board, to {}[{}]; the cells are [0] to [{}]",
                         buffer == &in ? "in" : "out", *offset, board.size.area() - 1);
    }
  }
  const auto changed = std::ranges::mismatch(board.cells, in.cells()).in1;
  if (changed == board.cells.end()) return std::nullopt;
  const Point cell = board.position_of(changed - board.cells.begin());
  return fmt::format("wrote to cell ({}, {}) of its input", cell.x, cell.y);
}

}  // namespace

Answer guarded_call(const Kernel& kernel, const Grid& board, std::uint64_t generations) {
  const GuardedBoard in(board.size, kInputFill);
  const GuardedBoard out(board.size, kOutputFill);
  std::ranges::copy(board.cells, in.cells().begin());
  try {
    kernel(in.view(), out.view(), generations);
  } catch (const std::exception& error) {
    return {Fault::crash, fmt::format("threw an exception: '{}'", escape(error.what()))};
  }
  if (auto detail = stray_write(in, out, board)) return {Fault::stray_write, std::move(*detail)};

  Answer answer{.cells = Grid(board.size)};
  std::ranges::transform(out.cells(), answer.cells.cells.begin(), [](std::uint8_t cell) {
    return cell == kOutputFill ? kUnwritten : static_cast<std::uint8_t>(cell != 0);
  });
  return answer;
}

}  // namespace tilelife::detail::verifier
