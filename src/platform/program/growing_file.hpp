#pragma once

#include <filesystem>
#include <string_view>

#include "platform/descriptor.hpp"

namespace tilelife::cli {

/// A file that is written at its end, and can be read while it grows.
/// Errors, throughout: write_failed.
class GrowingFile {
 public:
  enum class Start { empty, as_it_is };

  GrowingFile(const std::filesystem::path& path, Start start);

  void write(std::string_view bytes) const;

  /// Returns once all is on the disk. Some file systems report a full disk only now.
  void sync() const;

 private:
  detail::Descriptor file_;
};

}  // namespace tilelife::cli
