#pragma once

// What the C interface's options and views stand for.

#include <optional>

#include "tilelife/io.hpp"
#include "tilelife/options.hpp"
#include "tilelife/tilelife.h"
#include "tilelife/verify.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct tilelife_options {
  std::optional<tilelife::Rule> rule;
  std::optional<tilelife::Boundary> boundary;
  std::optional<tilelife::Size> size;
  tilelife::Options engine;
  tilelife::FileOptions file;
  tilelife::VerifyOptions verify;
};

namespace tilelife::detail::capi {

/// Null stands for the defaults.
const tilelife_options& or_defaults(const tilelife_options* options) noexcept;

static_assert(static_cast<CellType>(TILELIFE_INT8) == CellType::int8 &&
              static_cast<CellType>(TILELIFE_BIT_BIG) == CellType::bit_big);

inline CellView cell_view(const tilelife_view& view) noexcept {
  return {view.data,    static_cast<CellType>(view.type), view.width, view.height, view.x_stride,
          view.y_stride};
}

}  // namespace tilelife::detail::capi
