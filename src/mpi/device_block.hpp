#pragma once

#include <cstdint>
#include <memory>

#include "engine/backend.hpp"
#include "engine/surface.hpp"

namespace tilelife::detail::mpi {

/// A rank's block on the gpu engine, which steps it as though it were the whole board. Rectangles
/// are in the coordinates of the whole board.
class DeviceBlock {
 public:
  DeviceBlock(const Context& board, const Rect& area, const Options& options);

  /// Replaces the cells with these, which lie from (0, 0). Errors: those of the engine.
  void load(const CellSet& cells, std::uint64_t generation);

  void perturb(const Perturbation& perturbation, std::uint64_t generation);

  void run(std::uint64_t generations);

  /// These copy a rectangle, whose rows must start on a whole byte of the host's memory.
  void download(const Rect& part, BitRows to) const;
  void upload(const Rect& part, BitRows from);

  /// As in Universe.
  void read(Point origin, CellView out) const;
  void write(Point origin, ConstCellView cells);

  /// Moved to (0, 0).
  [[nodiscard]] const Backend& cells() const noexcept { return *backend_; }

 private:
  [[nodiscard]] Point in_block(Point cell) const noexcept {
    return {cell.x - corner_.x, cell.y - corner_.y};
  }

  Point corner_;
  Context context_;
  std::unique_ptr<Backend> backend_;
};

}  // namespace tilelife::detail::mpi
