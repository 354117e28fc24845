#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "tilelife/export.hpp"

namespace tilelife::detail {

/// Compresses bytes as one gzip member. Exported for the program's tables.
class TILELIFE_API GzipWriter {
 public:
  explicit GzipWriter(std::function<void(std::string_view bytes)> sink);
  GzipWriter(const GzipWriter&) = delete;
  GzipWriter& operator=(const GzipWriter&) = delete;
  ~GzipWriter();

  void write(std::string_view bytes);

  /// Passes on enough to unpack all that was written.
  void flush();

  /// Ends the member. Nothing may be written afterwards.
  void finish();

 private:
  struct Deflater;
  std::unique_ptr<Deflater> deflater_;
};

}  // namespace tilelife::detail
