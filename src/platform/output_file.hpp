#pragma once

#include <filesystem>
#include <string_view>

#include "base/integers.hpp"
#include "platform/descriptor.hpp"
#include "tilelife/export.hpp"

namespace tilelife::detail {

/// A file that appears whole at commit(), or not at all. Pipes, devices and descriptors that the
/// process already has (/dev/stdout) cannot be replaced, so they are written to directly.
///
/// Exported for the program, which writes pictures with it and checks its paths.
///
/// Errors, for every member: write_failed.
class TILELIFE_API OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Fails if the constructor would, but leaves no trace and does not wake the reader of a pipe.
  static void probe(const std::filesystem::path& path);

  /// The same, and also fails for what would be written to directly.
  static void probe_replaceable(const std::filesystem::path& path);

  /// Whether writes to `path` would go straight to a pipe, a device or an open descriptor.
  [[nodiscard]] static bool is_stream(const std::filesystem::path& path);

  /// Where the links lead, even if nothing is there yet.
  [[nodiscard]] static std::filesystem::path follow_links(std::filesystem::path path);

  /// A name by which other processes can write to the new file, if it is no stream. Being killed
  /// leaves such a file behind, so this also removes those that were meant for the same path.
  std::filesystem::path share();

  /// Fails if the disk has no room for so many bytes.
  void require_room(Uint128 bytes) const;

  void write(std::string_view bytes);
  void commit();

 private:
  void open_temporary();
  void name_temporary(std::filesystem::path name);

  std::filesystem::path target_;     // What commit() replaces; empty when writing directly.
  std::filesystem::path temporary_;  // Empty while the new file has no name.
  Descriptor file_;
  std::size_t unsent_ = 0;  // Bytes that the disk has not been asked to take yet.
};

}  // namespace tilelife::detail
