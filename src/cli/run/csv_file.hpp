#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.hpp"
#include "platform/gzip_writer.hpp"
#include "platform/program/file_lock.hpp"
#include "platform/program/growing_file.hpp"

namespace tilelife::cli {

/// A table that is written a whole row at a time, so that it can be followed while it grows and a
/// run that is stopped leaves its rows. The path `-` is standard output, and one that ends in `.gz`
/// is compressed.
///
/// Errors, throughout: write_failed. Once a write has failed, so does every later one, because rows
/// are missing.
class CsvFile {
 public:
  using Fields = std::vector<std::string>;

  /// Checks the path and locks it. An old file stays as it is until the first row.
  CsvFile(std::string path, const Fields& header);
  CsvFile(const CsvFile&) = delete;
  CsvFile& operator=(const CsvFile&) = delete;
  ~CsvFile();

  [[nodiscard]] bool is_printed() const noexcept { return path_ == "-"; }

  /// Before anything else, for columns that were not known at first.
  void set_header(const Fields& header);

  /// Before the first row: keeps the old file's leading rows whose first field is below `first`,
  /// and returns that field of the last one. Errors: bad_input if the file has other columns.
  std::optional<std::uint64_t> keep_rows_before(std::uint64_t first);

  void add_row(const Fields& row);

  /// For rows that may come faster than a system call: it holds them back for up to 20 ms, or else
  /// until the next row or sync().
  void add_row_soon(const Fields& row);

  /// Returns once the file is complete up to here, and on the disk.
  void sync();

 private:
  [[nodiscard]] bool is_compressed() const;
  void writing(detail::FunctionRef<void()> action);
  void put(std::string_view text);
  void flush();
  void complete();

  std::string path_;
  std::string header_;  // Empty once it is in the file.
  std::string held_rows_;
  std::chrono::steady_clock::time_point flushed_;
  std::optional<FileLock> lock_;  // None for a stream.
  std::optional<GrowingFile> file_;
  std::optional<detail::GzipWriter> gzip_;  // For the rows since the last sync().
  std::exception_ptr failure_;
};

}  // namespace tilelife::cli
