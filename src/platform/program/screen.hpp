#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "tilelife/geometry.hpp"

namespace tilelife::cli {

/// A key is its character, or one of these.
enum SpecialKey : int { kEscape = 0x1B, kUp = 0x100, kDown, kRight, kLeft, kHangUp };

/// The whole terminal, for as long as this exists; only one may. However the process ends or is
/// suspended, short of SIGKILL, the terminal is first put back as it was.
class Screen {
 public:
  /// Errors: bad_input, with a way out, if standard output is no terminal that can be drawn on.
  static void require_terminal();

  Screen();
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  /// In characters.
  [[nodiscard]] Size size() const;

  /// False if NO_COLOR is set.
  [[nodiscard]] static bool allows_colour();

  /// In reverse video, if it allows colour.
  [[nodiscard]] static std::string highlighted(const std::string& line);

  /// Whether the terminal was resized or resumed, and so needs drawing again.
  [[nodiscard]] bool is_stale() const noexcept;

  /// What to print so that the terminal shows these lines.
  [[nodiscard]] std::string changes_for(const std::vector<std::string>& lines);

  /// Waits for keys, but no longer than `patience`, nor once the screen is stale.
  [[nodiscard]] std::vector<int> read_keys(std::chrono::milliseconds patience) const;

 private:
  std::vector<std::string> shown_;
};

}  // namespace tilelife::cli
