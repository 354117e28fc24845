#pragma once

#include <cstdint>
#include <fstream>
#include <string>
#include <string_view>

namespace tilelife::cli {

/// A table that is written a whole row at a time, so that it can be followed while it grows and a
/// run that is stopped leaves its rows. The path `-` is standard output.
///
/// Errors, throughout: write_failed.
class CsvFile {
 public:
  /// Only checks the path. An old file stays as it is until the first row.
  CsvFile(std::string path, std::string_view header);

  [[nodiscard]] bool is_printed() const noexcept { return path_ == "-"; }

  /// Before the first row: keeps the old file's leading rows whose first field is below `first`.
  void keep_rows_before(std::uint64_t first);

  void add_row(const std::string& row);

 private:
  std::string path_;
  std::string header_;  // Empty once it is in the file.
  std::ofstream file_;
};

}  // namespace tilelife::cli
