#include "cli/run/csv_file.hpp"

#include <array>
#include <cerrno>
#include <charconv>
#include <filesystem>
#include <system_error>
#include <utility>

#include "cli/options/output.hpp"
#include "cli/terminal/console.hpp"
#include "platform/output_file.hpp"

namespace tilelife::cli {

namespace {

/// The next line with its end; empty if there is none, or if it was cut short.
std::string whole_line(gzFile file) {
  std::array<char, 1024> line{};
  const std::string text = gzgets(file, line.data(), line.size()) != nullptr ? line.data() : "";
  return text.ends_with('\n') ? text : "";
}

[[noreturn]] void fail_to_write(const std::string& path, int error) {
  throw Error(ErrorKind::write_failed, fmt::format("{}: cannot write: {}", escape_name(path),
                                                   std::generic_category().message(error)));
}

}  // namespace

CsvFile::CsvFile(std::string path, std::string_view header)
    : path_(std::move(path)), header_(std::string(header) + '\n') {
  if (path_ != "-") require_writable(path_);
  // Opened a second time, it would have a position of its own, and the two would overwrite.
  if (!is_compressed() && is_same_file(path_, "/dev/stdout")) path_ = '-';
  if (path_ != "-" && !detail::OutputFile::is_stream(path_)) lock_.emplace(path_, warn);
}

bool CsvFile::is_compressed() const { return path_.ends_with(".gz") || path_.ends_with(".GZ"); }

void CsvFile::open(const std::string& path, std::string mode) {
  if (!is_compressed()) mode += 'T';  // zlib then passes the bytes on as they are.
  file_.reset(gzopen(path.c_str(), mode.c_str()));
  if (!file_) fail_to_write(path_, errno);
}

void CsvFile::put(const std::string& text, int flush) {
  if (gzputs(file_.get(), text.c_str()) < 0 || gzflush(file_.get(), flush) != Z_OK) {
    fail_to_write(path_, errno);
  }
}

void CsvFile::keep_rows_before(std::uint64_t first) {
  const Stream old(lock_ ? gzopen(path_.c_str(), "r") : nullptr, gzclose);
  if (!old || whole_line(old.get()) != header_) return;
  // A plain file is cut to length. Compressed rows are copied, and then replace the old file.
  if (is_compressed()) open(lock_->beside(".new"), "w");
  std::uintmax_t kept = 0;
  std::string line = std::exchange(header_, {});
  for (std::uint64_t key = 0; !line.empty() && key < first;) {
    if (file_) put(line, Z_NO_FLUSH);
    kept += line.size();
    line = whole_line(old.get());
    key = first;
    std::from_chars(line.data(), line.data() + line.size(), key);
  }
  std::error_code error;
  if (file_) {
    put({}, Z_SYNC_FLUSH);
    std::filesystem::rename(lock_->beside(".new"), lock_->target(), error);
  } else {
    std::filesystem::resize_file(path_, kept, error);
  }
  if (error) fail_to_write(path_, error.value());
}

void CsvFile::add_row(const std::string& row) {
  const bool starts = !header_.empty();
  const std::string text = std::exchange(header_, {}) + row + '\n';
  if (path_ == "-") return print(text);
  // Truncating /dev/stderr would lose what `2>>` appends to.
  if (!file_) open(path_, starts && lock_ ? "w" : "a");
  put(text, Z_SYNC_FLUSH);
}

}  // namespace tilelife::cli
