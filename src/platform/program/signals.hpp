#pragma once

#include <atomic>

namespace tilelife::cli {

/// The exit status, as a shell gives it.
constexpr int stopped_by(int signal) noexcept { return 128 + signal; }

/// From now on the signals with which people and batch schedulers end a job give the status 128 +
/// n. That is safe because files are written whole or not at all. A closed pipe or a file size
/// limit becomes a failed write.
void install_signal_handlers();

/// While one exists, those signals only raise a flag. A SIGINT or SIGTERM that comes a second or
/// more after another ends the process.
class StopRequest {
 public:
  StopRequest() noexcept;
  StopRequest(const StopRequest&) = delete;
  StopRequest& operator=(const StopRequest&) = delete;
  ~StopRequest();

  /// For Universe::step.
  [[nodiscard]] const std::atomic<bool>* flag() const noexcept;

  /// Raises the flag for the program's own reasons.
  void pause() noexcept;

  /// Lowers it again and returns true, unless a signal has come.
  [[nodiscard]] bool resume() noexcept;
};

/// The signal that raised the flag, or 0. Ask after the StopRequest has ended, to miss none.
int stop_signal() noexcept;

}  // namespace tilelife::cli
