#pragma once

#include "engine/sparse/state_tiles.hpp"
#include "engine/state_backend.hpp"

namespace tilelife::detail {

/// The sparse engine's backend for rules that are diagrams.
class DiagramTiles : public StateBackend {
 public:
  /// What needs every cell to be looked at, as words for a message; null if nothing does.
  [[nodiscard]] static const char* obstacle(const Context& context);

  /// Errors: unsupported if there is an obstacle; limit.
  DiagramTiles(Context& context, const BackendStart& start);

  std::uint64_t advance(std::uint64_t remaining, StopToken stop) override;

  [[nodiscard]] Uint128 population() const final { return tiles_.population(); }
  [[nodiscard]] Rect bounds() const final { return tiles_.bounds(); }
  [[nodiscard]] SharedCells snapshot() const final { return tiles_.snapshot(); }
  [[nodiscard]] Engine engine() const noexcept final { return Engine::sparse; }
  [[nodiscard]] unsigned threads() const noexcept final { return tiles_.threads(); }

 protected:
  StateTiles tiles_;
  std::uint64_t generation_;

 private:
  void read_states(Point first, std::span<std::uint8_t> states) const final;
  void write_states(Point first, std::span<const std::uint8_t> states) final;
};

}  // namespace tilelife::detail
