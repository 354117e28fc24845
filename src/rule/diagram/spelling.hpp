#pragma once

// The spelling of a diagram that no notation can say. docs/rules.md describes it.

#include <string>
#include <string_view>

#include "rule/diagram/diagram.hpp"

namespace tilelife::detail {

/// In any letter case, a spelling starts with this, its version and a full stop.
inline constexpr std::string_view kDiagramMark = "diagram";

bool is_diagram_spelling(std::string_view folded) noexcept;

/// Another zlib may pack the same diagram differently, so compare rules and not their spellings.
/// Errors: limit for a diagram that is too large to be read back.
std::string spell_diagram(const Diagram& diagram);

/// White space is ignored. Errors: bad_input; unsupported for a later version; limit.
Rule parse_diagram(std::string_view text);

}  // namespace tilelife::detail
