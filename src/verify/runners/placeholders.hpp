#pragma once

// The names in braces that are filled in for a program, in its command and its header line.

#include <filesystem>
#include <string>
#include <string_view>

#include "verify/trial.hpp"

namespace tilelife::detail::verifier {

struct Placeholders {
  Shape size;
  std::uint64_t generations = 0;
  Team team;
  std::filesystem::path input;
  std::filesystem::path output;

  /// Errors: bad_input for an unknown name. Braces round anything but a name, and a shell's
  /// `${name}`, are left as they are.
  [[nodiscard]] std::string fill_in(std::string_view text) const;
};

inline void require_known_placeholders(std::string_view text) {
  static_cast<void>(Placeholders().fill_in(text));
}

}  // namespace tilelife::detail::verifier
