#include "cli/run/csv_file.hpp"

#include <zlib.h>

#include <array>
#include <charconv>
#include <filesystem>
#include <memory>
#include <system_error>
#include <utility>

#include "base/csv.hpp"
#include "cli/options/output.hpp"
#include "cli/terminal/console.hpp"
#include "platform/output_file.hpp"

namespace tilelife::cli {

namespace {

/// The next line with its end; empty if there is none, or if it was cut short.
std::string whole_line(gzFile file) {
  std::array<char, 8192> line;  // Enough for the counts of 256 states.
  const std::string text = gzgets(file, line.data(), line.size()) != nullptr ? line.data() : "";
  return text.ends_with('\n') ? text : "";
}

}  // namespace

CsvFile::CsvFile(std::string path, const Fields& header)
    : path_(std::move(path)), header_(detail::csv_line(header)) {
  if (path_ != "-") require_writable(path_);
  // Opened a second time, it would have a position of its own, and the two would overwrite.
  if (!is_compressed() && is_same_file(path_, "/dev/stdout")) path_ = '-';
  if (path_ != "-" && !detail::OutputFile::is_stream(path_)) lock_.emplace(path_, warn);
}

CsvFile::~CsvFile() {
  try {
    if (!failure_) sync();
  } catch (const std::exception& error) {
    report(error.what());
  }
}

void CsvFile::set_header(const Fields& header) { header_ = detail::csv_line(header); }

bool CsvFile::is_compressed() const { return path_.ends_with(".gz") || path_.ends_with(".GZ"); }

void CsvFile::writing(detail::FunctionRef<void()> action) {
  if (!failure_) {
    try {
      return action();
    } catch (const Error& error) {
      const std::string name = is_printed() ? "" : escape_name(path_) + ": ";
      failure_ = std::make_exception_ptr(Error(error.kind(), name + error.what()));
    }
  }
  std::rethrow_exception(failure_);
}

void CsvFile::put(std::string_view text) {
  if (!is_compressed()) return file_->write(text);
  if (!gzip_) gzip_.emplace([this](std::string_view bytes) { file_->write(bytes); });
  gzip_->write(text);
}

std::optional<std::uint64_t> CsvFile::keep_rows_before(std::uint64_t first) {
  // It reads plain files too.
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> old(lock_ ? gzopen(path_.c_str(), "r") : nullptr,
                                                       gzclose);
  const std::string old_header = old ? whole_line(old.get()) : "";
  if (old_header != header_) {
    if (!old_header.starts_with(header_.substr(0, header_.find_first_of(",\n"))))
      return std::nullopt;
    refuse("{}: the rows so far have the columns {}; ask for the same, or name another file",
           escape_name(path_), escape_name(old_header.substr(0, old_header.size() - 1)));
  }
  // A plain file is cut to length. Compressed rows are copied, and then replace the old file.
  std::optional<std::uint64_t> last_kept;
  writing([&] {
    if (is_compressed()) file_.emplace(lock_->beside(".new"), GrowingFile::Start::empty);
    std::uintmax_t kept = 0;
    std::string line = std::exchange(header_, {});
    for (std::uint64_t key = 0; !line.empty() && key < first;) {
      if (file_) put(line);
      if (kept != 0) last_kept = key;
      kept += line.size();
      line = whole_line(old.get());
      key = first;
      std::from_chars(line.data(), line.data() + line.size(), key);
    }
    std::error_code error;
    if (file_) {
      complete();
      std::filesystem::rename(lock_->beside(".new"), lock_->target(), error);
    } else {
      std::filesystem::resize_file(path_, kept, error);
    }
    if (error) detail::fail_system(ErrorKind::write_failed, "write", error.value());
  });
  return last_kept;
}

void CsvFile::add_row(const Fields& row) {
  held_rows_ += detail::csv_line(row);
  writing([&] { flush(); });
}

void CsvFile::add_row_soon(const Fields& row) {
  held_rows_ += detail::csv_line(row);
  if (std::chrono::steady_clock::now() - flushed_ < std::chrono::milliseconds(20)) return;
  writing([&] { flush(); });
}

void CsvFile::sync() {
  writing([&] {
    flush();
    complete();
  });
}

void CsvFile::flush() {
  if (held_rows_.empty()) return;
  flushed_ = std::chrono::steady_clock::now();
  const bool starts = !header_.empty();
  const std::string text = std::exchange(header_, {}) + std::exchange(held_rows_, {});
  if (is_printed()) return print(text);
  // Truncating /dev/stderr would lose what `2>>` appends to.
  if (!file_)
    file_.emplace(path_,
                  starts && lock_ ? GrowingFile::Start::empty : GrowingFile::Start::as_it_is);
  put(text);
  if (gzip_) gzip_->flush();
}

// Later rows start another gzip member, which readers join to this one.
void CsvFile::complete() {
  if (gzip_) gzip_->finish();
  gzip_.reset();
  if (file_) file_->sync();
}

}  // namespace tilelife::cli
