#pragma once

#include <filesystem>
#include <string>

#include "platform/descriptor.hpp"

namespace tilelife::cli {

/// Keeps other runs from a file that this one writes to again and again.
///
/// The lock is on a hidden file beside it, because a checkpoint is replaced at each save. The
/// system releases it however the process ends, so a hidden file that a killed run leaves is
/// harmless.
class FileLock {
 public:
  /// `path` can be written. Only warns if its file system has no locks.
  /// Errors: bad_input if another run has the lock.
  FileLock(const std::string& path, void (*warn)(const std::string& message));
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  /// The file that `path` leads to through any symbolic links.
  [[nodiscard]] const std::filesystem::path& target() const noexcept { return target_; }

  /// A hidden name beside the file.
  [[nodiscard]] std::filesystem::path beside(const std::string& extension) const;

 private:
  std::filesystem::path target_;
  detail::Descriptor lock_;
};

}  // namespace tilelife::cli
