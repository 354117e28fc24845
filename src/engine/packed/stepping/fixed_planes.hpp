#pragma once

#include <memory>
#include <optional>
#include <span>

#include "engine/packed/board/folding.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife::detail {

/// The fixed cells of a fold's boards, folded as they are.
class FixedPlanes {
 public:
  /// Each board has a perturbation, and holds the cells `area` of a board of this size.
  FixedPlanes(const std::shared_ptr<const Fold>& fold, const Kernels& kernels, Folder& folder,
              std::span<const Perturbation> boards, const Rect& area, Size board);

  /// How many planes these need.
  [[nodiscard]] static unsigned count(std::span<const Perturbation> boards) noexcept;

  /// The cells that keep their states, from this stored row on.
  [[nodiscard]] const std::uint8_t* row(std::int64_t index) const noexcept {
    return fixed_.row(index);
  }

  /// Gives them those states, in some stored rows.
  void hold(FoldedBoard& cells, Band rows) const noexcept;

 private:
  FoldedBoard fixed_;
  std::optional<FoldedBoard> alive_;
};

}  // namespace tilelife::detail
