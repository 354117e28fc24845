#include "csv_file.hpp"

#include <cerrno>
#include <charconv>
#include <filesystem>
#include <system_error>
#include <utility>

#include "console.hpp"
#include "output.hpp"

namespace tilelife::cli {

CsvFile::CsvFile(std::string path, std::string_view header)
    : path_(std::move(path)), header_(header) {
  if (path_ != "-") require_writable(path_);
  // Opened a second time, it would have a position of its own, and the two would overwrite.
  if (is_same_file(path_, "/dev/stdout")) path_ = '-';
}

void CsvFile::keep_rows_before(std::uint64_t first) {
  std::error_code error;
  if (path_ == "-" || !std::filesystem::is_regular_file(path_, error)) return;
  std::ifstream old(path_, std::ios::binary);
  std::string line;
  if (!std::getline(old, line) || old.eof() || line != header_) return;
  std::uintmax_t kept = line.size() + 1;
  // A last line without its end was cut short.
  for (; std::getline(old, line) && !old.eof(); kept += line.size() + 1) {
    std::uint64_t key = first;
    std::from_chars(line.data(), line.data() + line.size(), key);
    if (key >= first) break;
  }
  std::filesystem::resize_file(path_, kept, error);
  if (error) throw Error(ErrorKind::write_failed, escape(path_) + ": " + error.message());
  header_.clear();
}

void CsvFile::add_row(const std::string& row) {
  const bool starts = !header_.empty();
  const std::string text = (starts ? std::exchange(header_, {}) + '\n' : "") + row + '\n';
  if (path_ == "-") return print(text);
  if (!file_.is_open()) {
    // Truncating /dev/stderr would lose what `2>>` appends to.
    const bool replaces =
        starts && !path_.starts_with("/dev/std") && !path_.starts_with("/dev/fd/");
    file_.open(path_, replaces ? std::ios::trunc : std::ios::app);
  }
  if (file_ << text << std::flush) return;
  throw Error(ErrorKind::write_failed, fmt::format("{}: cannot write: {}", escape(path_),
                                                   std::generic_category().message(errno)));
}

}  // namespace tilelife::cli
