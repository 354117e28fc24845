#pragma once

#include <zlib.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "platform/program/file_lock.hpp"

namespace tilelife::cli {

/// A table that is written a whole row at a time, so that it can be followed while it grows and a
/// run that is stopped leaves its rows. The path `-` is standard output, and one that ends in `.gz`
/// is compressed.
///
/// Errors, throughout: write_failed.
class CsvFile {
 public:
  /// Checks the path and locks it. An old file stays as it is until the first row.
  CsvFile(std::string path, std::string_view header);

  [[nodiscard]] bool is_printed() const noexcept { return path_ == "-"; }

  /// Before the first row: keeps the old file's leading rows whose first field is below `first`,
  /// and returns that field of the last one. Errors: bad_input if the file has other columns.
  std::optional<std::uint64_t> keep_rows_before(std::uint64_t first);

  void add_row(const std::string& row);

  /// For rows that may come faster than a system call: it holds them back for up to 20 ms, or else
  /// until the next row or flush().
  void add_row_soon(const std::string& row);
  void flush();

 private:
  using Stream = std::unique_ptr<gzFile_s, int (*)(gzFile)>;

  [[nodiscard]] bool is_compressed() const;
  void open(const std::string& path, std::string mode);
  void put(const std::string& text, int flush);

  std::string path_;
  std::string header_;  // Empty once it is in the file.
  std::string held_rows_;
  std::chrono::steady_clock::time_point flushed_;
  std::optional<FileLock> lock_;  // None for a stream.
  Stream file_{nullptr, gzclose};
};

}  // namespace tilelife::cli
