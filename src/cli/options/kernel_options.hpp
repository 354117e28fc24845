#pragma once

// The values that `verify` and `bench` both take for a user's kernel.

#include <chrono>
#include <string_view>

#include "cli/terminal/console.hpp"
#include "tilelife/verify.hpp"

namespace tilelife::cli {

inline constexpr std::string_view kDefaultFunction = "life_step";

inline std::chrono::duration<double> parse_timeout(std::string_view text) {
  const std::string_view number = text.substr(0, text.size() - (text.ends_with('s') ? 1 : 0));
  const double seconds = detail::parse_number<double>(number).value_or(0);
  if (!(seconds > 0)) refuse("{} is not a number of seconds, such as 30 or 0.5", quote(text));
  return std::chrono::duration<double>(seconds);
}

inline CellLayout parse_cell_layout(std::string_view text) {
  if (text != "bytes" && text != "bits") refuse("{} is neither bytes nor bits", quote(text));
  return text == "bits" ? CellLayout::bits : CellLayout::bytes;
}

}  // namespace tilelife::cli
