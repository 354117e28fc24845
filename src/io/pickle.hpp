#pragma once

// All of a Pattern as bytes, for Python's pickles. They are a stored format.

#include <string>

#include "tilelife/export.hpp"
#include "tilelife/pattern.hpp"

namespace tilelife::detail {

/// One line with the box by which the pattern is centred on other boards, `X Y W H EXACT FLOATS` or
/// nothing, and then a checkpoint. With fixed cells, the line `masks N M` and the two masks, in so
/// many bytes of the same form, come first. Before all that, each field has the line
/// `field NAME W H` and its values as 32-bit floats. Errors: limit.
TILELIFE_API std::string serialize(const Pattern& pattern);

/// Errors: bad_input if the bytes are damaged.
TILELIFE_API Pattern deserialize(const std::string& bytes);

}  // namespace tilelife::detail
