#pragma once

#include <string_view>

#include "tilelife/geometry.hpp"

namespace tilelife::cli {

enum class StandardStream { input, output, error };

bool is_terminal(StandardStream stream) noexcept;

/// In characters; 80x24 if the terminal does not say.
Size terminal_size(StandardStream stream) noexcept;

/// Bypasses C++'s streams and ignores a failure. A signal handler may call it.
void write_directly(StandardStream stream, std::string_view text) noexcept;

}  // namespace tilelife::cli
