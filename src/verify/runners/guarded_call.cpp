#include "verify/runners/guarded_call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "base/integers.hpp"
#include "base/text.hpp"
#include "verify/runners/kernel_board.hpp"

namespace tilelife::detail::verifier {

struct GuardedCall::Buffers {
  /// Such as `in[-12]`.
  [[nodiscard]] std::string name(const KernelBoard& buffer, const std::uint8_t* address) const {
    const std::int64_t offset = address - buffer.bytes().data();
    return fmt::format("{}[{}]", &buffer == &in ? "in" : "out", floor_div(offset, element_bytes));
  }

  [[nodiscard]] std::string extent() const {
    return fmt::format("the {} are [0] to [{}]", element_bytes == 1 ? "cells" : "words",
                       std::ssize(in.bytes()) / element_bytes - 1);
  }

  [[nodiscard]] std::optional<std::string> stray_write(const Grid& board) const {
    for (const KernelBoard* buffer : {&out, &in}) {
      if (const std::uint8_t* const address = buffer->damage()) {
        return fmt::format("wrote outside the board, to {}; {}", name(*buffer, address), extent());
      }
    }
    const Grid input = in.read();
    const auto changed = std::ranges::mismatch(board.cells, input.cells).in1;
    if (changed == board.cells.end()) return std::nullopt;
    const Point cell = board.position_of(changed - board.cells.begin());
    return fmt::format("wrote to cell ({}, {}) of its input", cell.x, cell.y);
  }

  static std::int64_t floor_div(std::int64_t value, std::int64_t divisor) noexcept {
    return (value - floor_mod(value, divisor)) / divisor;
  }

  KernelBoard in;
  KernelBoard out;
  std::int64_t element_bytes;
};

Answer GuardedCall::run(const UserKernel::Call& kernel, const Grid& board, unsigned states,
                        std::uint64_t generations, Margins margins) {
  using Guard = KernelBoard::Guard;
  const auto buffer = [&](std::uint8_t mark) {
    if (margins == Margins::marked) return KernelBoard(board.size, layout_, states, mark);
    const bool live = margins == Margins::live;
    const Guard guard = live ? Guard::after : Guard::before;
    return KernelBoard(board.size, layout_, states, live ? KernelBoard::live_byte(layout_) : 0,
                       has_guard_pages_ ? guard : Guard::none);
  };
  // The marks differ, so that a copy which runs over shows too.
  Buffers buffers{buffer(0x5B), buffer(0xA5), layout_ == CellLayout::bits ? 8 : 1};
  buffers.in.write(board);
  buffers.out.mark_unwritten();

  running_ = &buffers;
  Answer answer = catch_exception([&] {
    kernel(buffers.in.bytes().data(), buffers.out.bytes().data(),
           static_cast<std::size_t>(board.size.width), static_cast<std::size_t>(board.size.height),
           generations);
  });
  running_ = nullptr;
  if (answer.fault != Fault::none) return answer;
  if (margins == Margins::marked) {
    if (auto detail = buffers.stray_write(board)) return {Fault::stray_write, std::move(*detail)};
  }
  return {.cells = buffers.out.read()};
}

std::optional<Answer> GuardedCall::explain_bad_access(const std::uint8_t* address) const {
  if (running_ == nullptr) return std::nullopt;
  for (const KernelBoard* buffer : {&running_->in, &running_->out}) {
    if (!buffer->is_guarded(address)) continue;
    const std::int64_t row = Buffers::floor_div(address - buffer->bytes().data(),
                                                static_cast<std::int64_t>(buffer->row_bytes()));
    // The same board has already shown no stray write.
    return Answer{Fault::stray_read,
                  fmt::format("read outside the board, from {} in row {}; {}",
                              running_->name(*buffer, address), row, running_->extent())};
  }
  return std::nullopt;
}

Answer catch_exception(FunctionRef<void()> kernel) {
  try {
    kernel();
    return {};
  } catch (const std::exception& error) {
    return {Fault::crash, fmt::format("threw an exception: '{}'", escape(error.what()))};
  }
}

}  // namespace tilelife::detail::verifier
