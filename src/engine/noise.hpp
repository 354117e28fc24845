#pragma once

// Noise and a rule's chance, as planes of bits. docs/noise.md defines them, and they never change.
//
// Noise inverts what the rule makes of a cell, with a chance that depends on the cell's kind: its
// old state plus twice the state that the rule gives it.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cells/field.hpp"
#include "engine/surface.hpp"
#include "kernel/noise/noise_kernels.hpp"
#include "platform/buffer.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife::detail {

/// The chance for each kind of cell, in units of 2^-60.
std::array<std::uint64_t, 4> noise_thresholds(const Perturbation& perturbation) noexcept;

/// For the step that starts from `generation`.
NoiseKeys noise_keys(std::uint64_t seed, std::uint64_t generation) noexcept;

/// Whether the perturbation has every field that the rule needs.
bool has_all_fields(const Rule& rule, const Perturbation& perturbation);

/// The chances of some boards, and the planes that answer them.
struct NoiseOdds {
  static constexpr std::size_t kNever = 4;
  static constexpr std::size_t kAlways = 5;

  /// For noise. Kinds of cell with the same chances share a plane, and a chance of 0 or 1 on every
  /// board needs none.
  explicit NoiseOdds(std::span<const Perturbation> boards);

  /// For a rule's chance, as the first of its ExtraPlanes.
  /// Errors: bad_input if a field is missing, or a cell's probabilities add up to more than 1.
  NoiseOdds(const Diagram& diagram, std::span<const Perturbation> boards);

  std::vector<std::uint64_t> seeds;
  std::size_t planes = 0;
  std::array<std::size_t, 4> plane_of_kind{};

  /// The last ones have fields, of which each has one for every board.
  std::vector<NoiseLimit> limits;
  std::vector<std::vector<std::shared_ptr<const Field>>> fields;

  /// In place of those, if the boards' noise differs: each plane's threshold, for each board.
  std::vector<std::array<std::uint64_t, 4>> thresholds;
};

/// One thread's scratch for the noise of the same few rows of each of some boards, in reading
/// order.
class NoiseDrawer {
 public:
  /// The rows have the left and right of `columns`, which may reach past the edges of a torus.
  NoiseDrawer(const Kernels& kernels, const NoiseOdds& odds, const Rect& columns,
              std::int64_t board_width, std::size_t rows_of_board);

  /// For the step that starts from `generation`. There is a y for each of a board's rows, whose
  /// number is a power of two.
  void draw(std::uint64_t generation, std::span<const std::uint32_t> ys) noexcept;

  [[nodiscard]] const NoiseOdds& odds() const noexcept { return odds_; }

  /// The cells that are inverted if their kind has this plane. Eight more bytes may be read.
  [[nodiscard]] BitRows plane(std::size_t index) const noexcept {
    return {planes_.data() + index * plane_bytes_, pitch_};
  }

 private:
  [[nodiscard]] bool is_aligned() const noexcept {
    return left_ % 32 == 0 && left_ + width_ <= board_width_;
  }
  [[nodiscard]] std::size_t pitch_for(std::int64_t width) const noexcept;
  void find_field_rows(std::span<const std::uint32_t> ys) noexcept;
  void draw_words(std::int64_t left, std::int64_t width, std::size_t first_plane) noexcept;

  const Kernels& kernels_;
  const NoiseOdds& odds_;
  std::int64_t left_;
  std::int64_t width_;
  std::int64_t board_width_;
  std::size_t pitch_;
  std::size_t plane_bytes_;
  Buffer planes_;
  std::size_t rows_;
  std::vector<NoiseLimit> limits_;
  std::shared_ptr<const Comparer> comparer_;

  // For each row.
  std::array<std::vector<std::uint32_t>, 3> keys_;
  std::vector<std::uint32_t> second_keys_;        // Without the y.
  std::vector<std::uint64_t> row_thresholds_;     // For each plane in turn, if the boards differ.
  std::vector<const std::uint32_t*> field_rows_;  // For each field in turn.
  std::uint64_t keyed_generation_ = ~std::uint64_t{0};
};

}  // namespace tilelife::detail
