#pragma once

// What the C interface's options and views stand for.

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "tilelife/io.hpp"
#include "tilelife/options.hpp"
#include "tilelife/perturbation.hpp"
#include "tilelife/tilelife.h"
#include "tilelife/verify.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct tilelife_options {
  /// What these options make of `own`. Each key replaces only its own part.
  [[nodiscard]] tilelife::Perturbation perturbation(tilelife::Perturbation own = {}) const;

  /// For loading. Errors: bad_input if the keys about the grid contradict each other.
  [[nodiscard]] tilelife::FileOptions reading() const;

  /// The grid that the keys state in full, if they do. Errors: those of reading().
  [[nodiscard]] std::optional<tilelife::Topology> grid() const;

  /// The edges of a caller's array, whose size is still to be compared with grid().
  /// Errors: also bad_input for a grid that no array can lie on.
  [[nodiscard]] tilelife::Boundary array_boundary() const;

  std::optional<tilelife::Rule> rule;
  std::optional<tilelife::Boundary> boundary;
  std::optional<tilelife::Size> size;
  std::optional<tilelife::Topology> topology;
  std::optional<std::uint64_t> generation;
  std::map<std::string_view, std::function<void(tilelife::Perturbation&)>> perturbation_keys;
  tilelife::Perturbation fields;  ///< It has nothing else.
  tilelife::Options engine;
  tilelife::FileOptions file;
  tilelife::VerifyOptions verify;
};

namespace tilelife::detail::capi {

/// Null stands for the defaults.
const tilelife_options& or_defaults(const tilelife_options* options) noexcept;

static_assert(static_cast<CellType>(TILELIFE_INT8) == CellType::int8 &&
              static_cast<CellType>(TILELIFE_BIT_BIG) == CellType::bit_big);

/// Fortran adds this to the type of an array of logicals. descriptor.cpp has it too.
inline constexpr tilelife_cell_type kLogical = 1 << 16;

inline CellView cell_view(const tilelife_view& view) noexcept {
  const auto type = static_cast<CellType>(view.type < 0 ? view.type : view.type & ~kLogical);
  return {view.data, type, view.width, view.height, view.x_stride, view.y_stride};
}

/// Errors: bad_input for logicals, if there are more than two states.
CellView view_for_states(const tilelife_view& view, unsigned states);

/// A rule's text, or the path or name of its file.
Rule stated_rule(std::string_view text, const FileOptions& options = {});

}  // namespace tilelife::detail::capi
