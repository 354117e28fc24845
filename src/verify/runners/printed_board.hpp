#pragma once

#include <cstddef>
#include <string_view>

#include "verify/trial.hpp"

namespace tilelife::detail::verifier {

/// Room for the wordiest format, and generous messages.
inline std::size_t most_output(Shape size) noexcept {
  return (std::size_t{1} << 20) + 32 * static_cast<std::size_t>(size.area());
}

/// The board in what a program wrote, which may have messages above and below it.
Answer read_printed_board(std::string_view output, Shape size, const Rule& rule);

}  // namespace tilelife::detail::verifier
