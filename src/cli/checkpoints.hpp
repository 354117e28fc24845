#pragma once

// --checkpoint and --checkpoint-every.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "command.hpp"
#include "events.hpp"
#include "file_lock.hpp"
#include "tilelife/checkpoint.hpp"

namespace tilelife::cli {

OptionGroup checkpoint_option_group();

/// How often to save; nothing without --checkpoint. Also checks the options against the others.
std::optional<Interval> read_checkpoint_interval(const Arguments& arguments);

/// Null without --checkpoint. Errors: those of FileLock.
std::unique_ptr<FileLock> lock_checkpoint(const Arguments& arguments);

/// Errors: bad_input if a checkpoint at generation `saved` is already past the run's `last`.
void require_not_past(const Arguments& arguments, std::uint64_t saved, std::uint64_t last);

/// Keeps the checkpoint of a run that was given --checkpoint.
class Checkpointer {
 public:
  /// Replaces `pattern`, the run's start, with the saved state if there is one.
  Checkpointer(const Arguments& arguments, Pattern& pattern, std::uint64_t last);

  /// Does nothing if the file already holds this generation.
  void save(const Universe& universe);

  /// For a run that is failing: keeps what it has gained, and reports whether that worked.
  void rescue(const Universe& universe);

 private:
  Checkpoint file_;
  std::optional<std::uint64_t> saved_generation_;
};

}  // namespace tilelife::cli
