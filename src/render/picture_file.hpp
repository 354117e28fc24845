#pragma once

#include <cstddef>
#include <exception>
#include <filesystem>
#include <string>

#include "platform/output_file.hpp"

namespace tilelife::render {

/// Where an encoder sends its bytes: a file that appears whole or not at all. The encoders are C,
/// through which no exception may pass, so a failed write is kept for later.
///
/// Errors, throughout: write_failed, naming the file.
class PictureFile {
 public:
  explicit PictureFile(const std::filesystem::path& path);

  /// Returns false if it has failed.
  bool write(const unsigned char* bytes, std::size_t count) noexcept;

  /// Throws the failure of a write if there was one, and otherwise the encoder's `complaint`.
  [[noreturn]] void fail(const std::string& complaint) const;

  void commit();

 private:
  template <class Action>
  auto naming_file(const Action& action) const;

  std::filesystem::path path_;
  detail::OutputFile file_;
  std::string buffer_;  // giflib hands over 255 bytes at a time.
  std::exception_ptr failure_;
};

}  // namespace tilelife::render
