#pragma once

// The spelling of a diagram that no notation can say. docs/rules.md describes it.

#include <string>
#include <string_view>

#include "rule/diagram/diagram.hpp"

namespace tilelife::detail {

bool is_diagram_spelling(std::string_view folded) noexcept;

/// Another zlib may pack the same diagram differently, so compare rules and not their spellings.
/// Errors: limit for a diagram that is too large to be read back.
std::string spell_diagram(const Diagram& diagram);

/// The same for the bytes that describe a diagram, which need not be valid.
std::string spell_diagram_record(std::string_view record);

/// White space is ignored. Errors: bad_input; unsupported for a later version; limit.
Rule parse_diagram(std::string_view text);

}  // namespace tilelife::detail
