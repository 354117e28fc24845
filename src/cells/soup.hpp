#pragma once

#include <cstdint>

#include "cells/cell_set.hpp"

namespace tilelife::detail {

/// Random cells from (0, 0), computed when they are visited. Users publish seeds, so the function
/// (docs/architecture.md) must never change.
class Soup final : public CellSet {
 public:
  /// The density lies in [0, 1].
  Soup(std::int64_t width, std::int64_t height, double density, std::uint64_t seed) noexcept;

  [[nodiscard]] Rect extent() const noexcept override { return extent_; }
  void visit(const Rect& window, SpanVisitor visitor) const override;
  [[nodiscard]] bool is_soup() const noexcept override { return true; }

 private:
  [[nodiscard]] std::uint64_t word(std::uint64_t key) const noexcept;

  Rect extent_;
  bool full_;
  std::uint64_t threshold_;
  std::uint64_t seed_key_;
};

}  // namespace tilelife::detail
