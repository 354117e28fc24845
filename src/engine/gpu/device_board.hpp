#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/function_ref.hpp"
#include "cells/bitmap.hpp"
#include "cells/cell_set.hpp"
#include "engine/gpu/board_layout.hpp"
#include "engine/gpu/opencl.hpp"
#include "parallel/executor.hpp"
#include "tilelife/cell_view.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::detail::gpu {

/// A board in a device's memory, with the kernels of board.cl. It serves as a snapshot too, and a
/// visit copies only its window back.
class DeviceBoard final : public CellSet {
 public:
  struct Measures {
    std::uint64_t count;
    Rect bounds;
  };

  /// All dead.
  DeviceBoard(const Device& device, const BoardLayout& layout);
  DeviceBoard(const DeviceBoard& other);
  DeviceBoard& operator=(const DeviceBoard&) = delete;
  ~DeviceBoard() override = default;

  [[nodiscard]] const Device& device() const noexcept { return device_; }
  [[nodiscard]] const BoardLayout& layout() const noexcept { return layout_; }
  [[nodiscard]] const DeviceBuffer* buffer() const noexcept { return buffer_.get(); }

  [[nodiscard]] Rect extent() const noexcept override {
    return {0, 0, layout_.width, layout_.height};
  }
  void visit(const Rect& window, SpanVisitor visitor) const override;

  /// Of the live cells, or of those that differ from a board of the same device and size.
  [[nodiscard]] Measures measure(const DeviceBoard* other = nullptr) const;

  void write(Point origin, ConstCellView cells, const Executor& executor);
  void combine(Operation operation, const CellSet& other, const Executor& executor);

  /// Fills the ghost cells of a torus. No reader sees those, so a snapshot may share the board.
  void wrap() const;

  /// Queues a kernel of board.cl, whose first arguments are this board and its layout.
  std::shared_ptr<const DeviceEvent> launch(const char* kernel, std::size_t items,
                                            std::vector<KernelArgument> more_arguments = {}) const;

 private:
  /// Paints a band of the board on a dead patch whose first cell is `corner`. Returns whether the
  /// patch is to be merged.
  using Painter = FunctionRef<bool(Bitmap& patch, Point corner, const Rect& band)>;

  /// Each cell of `area` becomes bit 2 * old + painted of `table`. The threads each paint and
  /// send bands of their own.
  void merge(const Rect& area, std::uint32_t table, const Executor& executor, Painter paint);

  const Device& device_;
  BoardLayout layout_;
  std::shared_ptr<const DeviceProgram> program_;
  std::shared_ptr<DeviceBuffer> buffer_;
};

}  // namespace tilelife::detail::gpu
