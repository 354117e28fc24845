#pragma once

#include <string>

#include "periods/ash/object.hpp"

namespace tilelife::detail {

/// Catagolue's name for a kind, such as xq4_153. Of all its phases, and of the turns and mirror
/// images under which the rule stays the same, the shortest code counts, and then the first in
/// alphabetical order. io/format/apgcode.cpp describes the code, and reads it.
std::string apgcode_of(const Kind& kind, const Rule& rule);

}  // namespace tilelife::detail
