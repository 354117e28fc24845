#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/packed/stepping/folded_noise.hpp"
#include "rule/diagram/extra_planes.hpp"

namespace tilelife::detail {

/// One thread's scratch for the planes that a stored row needs beside its cells: a table's noise,
/// or a diagram's ExtraPlanes.
class FoldedExtras {
 public:
  /// Each of the fold's boards holds the cells `area` of a board of this size. `code` is the
  /// diagram's, or null for a table.
  FoldedExtras(const Fold& fold, const Kernels& kernels, const Rule& rule, const DiagramWalk* code,
               const NoiseOdds& odds, const Rect& area, Size board);

  /// Whether the planes differ from row to row, so that rows must be stepped one at a time.
  [[nodiscard]] static bool vary(const Rule& rule, bool is_noisy);

  /// Those of the sums, which grow with the radius. The rest are only a few rows.
  [[nodiscard]] static Uint128 bytes_needed(const Fold& fold, const Rule& rule);

  /// Gives `rows` its planes, for the step that starts from `generation`. The first is this stored
  /// row. They are valid until the next call.
  void supply(PlaneRows& rows, std::int64_t row, std::uint64_t generation) noexcept;

  /// Call when cells have changed other than by a step.
  void forget_sums() noexcept { row_ = -1; }

 private:
  struct Sum {
    std::vector<unsigned> states;
    Buffer scratch;
    std::uint8_t* out;
  };

  [[nodiscard]] std::uint8_t* plane(std::size_t index) const noexcept {
    return planes_.data() + index * static_cast<std::size_t>(fold_.plane_pitch);
  }
  void add_parity(const Question& question, std::uint8_t* plane, const Rect& area, Size board);
  void fill(std::uint8_t* plane, const PatchBits& bits) const noexcept;

  const Fold& fold_;
  const Kernels& kernels_;
  const DiagramWalk* code_;
  std::int64_t radius_;
  Buffer planes_;
  Buffer scratch_;
  std::optional<FoldedNoise> noise_;
  FlipPlanes flips_{};
  std::uint8_t* y_plane_ = nullptr;
  std::uint8_t* generation_plane_ = nullptr;
  std::vector<PatchBits> odd_ys_;  // For each stored row.
  std::vector<Sum> sums_;
  std::vector<std::array<int, 2>> outline_;
  std::int64_t sum_planes_ = 0;

  // Those of the last call.
  std::int64_t row_ = -1;
  std::uint64_t generation_ = ~std::uint64_t{0};
};

}  // namespace tilelife::detail
