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

std::optional<std::uint64_t> CsvFile::keep_rows_before(std::uint64_t first) {
  const Stream old(lock_ ? gzopen(path_.c_str(), "r") : nullptr, gzclose);
  const std::string old_header = old ? whole_line(old.get()) : "";
  if (old_header != header_) {
    if (!old_header.starts_with(header_.substr(0, header_.find_first_of(",\n"))))
      return std::nullopt;
    refuse("{}: the rows so far have the columns {}; ask for the same, or name another file",
           escape_name(path_), escape_name(old_header.substr(0, old_header.size() - 1)));
  }
  // A plain file is cut to length. Compressed rows are copied, and then replace the old file.
  if (is_compressed()) open(lock_->beside(".new"), "w");
  std::uintmax_t kept = 0;
  std::optional<std::uint64_t> last_kept;
  std::string line = std::exchange(header_, {});
  for (std::uint64_t key = 0; !line.empty() && key < first;) {
    if (file_) put(line, Z_NO_FLUSH);
    if (kept != 0) last_kept = key;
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
  return last_kept;
}

void CsvFile::add_row(const std::string& row) {
  held_rows_.append(row).push_back('\n');
  flush();
}

void CsvFile::add_row_soon(const std::string& row) {
  held_rows_.append(row).push_back('\n');
  if (std::chrono::steady_clock::now() - flushed_ >= std::chrono::milliseconds(20)) flush();
}

void CsvFile::flush() {
  if (held_rows_.empty()) return;
  flushed_ = std::chrono::steady_clock::now();
  const bool starts = !header_.empty();
  const std::string text = std::exchange(header_, {}) + std::exchange(held_rows_, {});
  if (path_ == "-") return print(text);
  // Truncating /dev/stderr would lose what `2>>` appends to.
  if (!file_) open(path_, starts && lock_ ? "w" : "a");
  put(text, Z_SYNC_FLUSH);
}

}  // namespace tilelife::cli
