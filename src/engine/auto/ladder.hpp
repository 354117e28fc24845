#pragma once

// The engines that auto moves among, and how the cells pass between them within the memory cap.

#include <array>
#include <cstdint>
#include <memory>

#include "engine/backend.hpp"
#include "engine/engine_table.hpp"
#include "engine/metered_backend.hpp"

namespace tilelife::detail {

/// Each skips more than the one before: packed, sparse and hashlife.
enum class Rung : std::uint8_t { dense, tiles, tree };

class Ladder {
 public:
  /// Starts on the rung that suits how the cells are stored. Errors: those of that engine.
  Ladder(Context& context, const BackendStart& start);

  [[nodiscard]] Rung rung() const noexcept { return rung_; }
  [[nodiscard]] Engine engine() const noexcept { return engine_on(rung_)->engine; }
  [[nodiscard]] Backend& backend() const noexcept { return *backend_; }

  /// The same, or null on the dense rung.
  [[nodiscard]] MeteredBackend* metered() const noexcept { return metered_; }

  /// Whether the rule, the topology and the fixed cells allow it. The tree knows nothing of edges,
  /// so it may advance only as far as clearance() says.
  [[nodiscard]] bool has(Rung rung) const noexcept {
    return engine_on(rung) != nullptr && (rung == Rung::dense || context_.perturbation.empty());
  }

  /// The generations that must pass before an edge can matter.
  [[nodiscard]] std::uint64_t clearance() const;

  /// With less clearance than this, the tree's leaps are too short to pay.
  static constexpr std::uint64_t kLeastClearance = 256;

  /// The new backend is prepared for the `remaining` generations.
  /// Returns false, with nothing changed, after a stop request. Errors: limit, likewise.
  bool move_to(Rung rung, std::uint64_t generation, std::uint64_t remaining, StopToken stop);

  /// A copy of the tree's cells in tiles, beside it. Null after a stop request. Errors: limit.
  [[nodiscard]] std::unique_ptr<Backend> copy_in_tiles(std::uint64_t generation,
                                                       StopToken stop) const;

  /// Whether the cells are in tiles that cover much of the board, with room for a dense copy.
  [[nodiscard]] bool suits_dense_copy() const;

  /// A copy of those tiles' cells on the dense rung.
  [[nodiscard]] std::unique_ptr<Backend> dense_copy() const;

 private:
  [[nodiscard]] const EngineInfo* engine_on(Rung rung) const noexcept {
    return engines_[static_cast<std::size_t>(rung)];
  }
  [[nodiscard]] Rung first_rung(const CellSet& cells) const;
  [[nodiscard]] std::uint64_t handover_bytes() const noexcept;
  [[nodiscard]] std::unique_ptr<Backend> make(Rung rung, BackendStart start) const;
  void stand_on(Rung rung, std::unique_ptr<Backend> backend) noexcept;

  Context& context_;
  std::array<const EngineInfo*, 3> engines_{};
  Uint128 dense_bytes_ = 0;
  Rung rung_ = Rung::dense;
  std::unique_ptr<Backend> backend_;
  MeteredBackend* metered_ = nullptr;
};

}  // namespace tilelife::detail
