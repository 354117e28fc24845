#pragma once

#include <span>

#include "periods/ash/catalogue.hpp"
#include "tilelife/periods.hpp"

namespace tilelife::detail {

/// Counts the objects by apgcode. One that can be cut into parts which live on alone, such as two
/// blocks side by side, counts as those parts.
Census take_census(std::span<const Object> objects, Catalogue& catalogue, const Rule& rule);

}  // namespace tilelife::detail
