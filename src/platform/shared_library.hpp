#pragma once

#include <filesystem>
#include <string>

namespace tilelife::detail {

/// Loads the library for good, and returns null if it lacks the symbol. For a child
/// process. Errors: bad_input.
void* load_symbol(const std::filesystem::path& library, const std::string& name);

}  // namespace tilelife::detail
