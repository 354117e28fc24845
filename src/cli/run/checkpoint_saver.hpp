#pragma once

// --checkpoint and --checkpoint-every.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "cli/options/command.hpp"
#include "cli/run/run_loop.hpp"
#include "platform/program/file_lock.hpp"

namespace tilelife::cli {

OptionGroup checkpoint_option_group();

/// When a run saves its checkpoint. Without --checkpoint, its members do nothing.
class CheckpointSaver {
 public:
  /// Checks the options and locks the file. Asks nothing of the cells yet.
  CheckpointSaver(const Arguments& arguments, const Simulation& simulation);

  /// Empty without --checkpoint.
  [[nodiscard]] const std::string& path() const noexcept { return path_; }

  /// Call when the file has been loaded. Errors: bad_input if it is past the run's `last`.
  void resume_from(std::uint64_t generation, std::uint64_t last);

  void add_event(std::uint64_t first, std::vector<Event>& events);

  /// Does nothing if the file already holds this generation.
  void save();

  /// For a run that is failing: keeps what it has gained, and reports whether that worked.
  void rescue();

  /// Reports that a signal has ended the run, and returns the status for it.
  [[nodiscard]] ExitStatus report_stop(int signal) const;

  /// For records that must not lag behind the checkpoint.
  void before_saving(std::function<void()> action) { before_saving_ = std::move(action); }

 private:
  const Simulation& simulation_;
  std::function<void()> before_saving_;
  std::string path_;
  Interval every_;
  std::optional<FileLock> lock_;  // On the first rank.
  std::optional<std::uint64_t> saved_;
};

}  // namespace tilelife::cli
