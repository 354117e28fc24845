#pragma once

// What C and Python need beyond the public interface. The definitions are in `engine`, since they
// need its kernels.

#include <string_view>

#include "tilelife/export.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife::detail {

/// An array's cells with their states, for when the rule is not known yet, as it is not for a mask.
/// A value that no rule has becomes state 255, which a table takes as alive and other rules refuse.
TILELIFE_API Pattern pattern_with_any_states(ConstCellView cells);

/// Gives `to` a field of `from`, without a copy. Errors: bad_input if there is no such field.
TILELIFE_API void share_field(Perturbation& to, std::string_view new_name, const Perturbation& from,
                              std::string_view name);

/// `given`, and those fields of `own` that the rule needs and `given` lacks. So a new seed or mask
/// does not take the fields away.
TILELIFE_API Perturbation keeping_fields(Perturbation given, const Perturbation& own,
                                         const Rule& rule);

TILELIFE_API bool asks_if_generation_is_odd(const Rule& rule) noexcept;

}  // namespace tilelife::detail
