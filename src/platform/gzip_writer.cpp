#include "platform/gzip_writer.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <new>
#include <utility>
#include <vector>

namespace tilelife::detail {

struct GzipWriter::Deflater {
  void pack(std::string_view bytes, int flush) {
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());
    do {
      stream.next_out = reinterpret_cast<Bytef*>(out.data());
      stream.avail_out = static_cast<uInt>(out.size());
      deflate(&stream, flush);
      sink({out.data(), out.size() - stream.avail_out});
    } while (stream.avail_out == 0);
  }

  std::function<void(std::string_view)> sink;
  std::vector<char> out = std::vector<char>(1 << 18);
  z_stream stream{};
};

GzipWriter::GzipWriter(std::function<void(std::string_view)> sink)
    : deflater_(std::make_unique<Deflater>(Deflater{std::move(sink)})) {
  constexpr int kWindowBitsForGzip = MAX_WBITS + 16;
  constexpr int kDefaultMemoryLevel = 8;
  if (deflateInit2(&deflater_->stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kWindowBitsForGzip,
                   kDefaultMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
}

GzipWriter::~GzipWriter() { deflateEnd(&deflater_->stream); }

void GzipWriter::write(std::string_view bytes) { deflater_->pack(bytes, Z_NO_FLUSH); }
void GzipWriter::flush() { deflater_->pack({}, Z_SYNC_FLUSH); }
void GzipWriter::finish() { deflater_->pack({}, Z_FINISH); }

}  // namespace tilelife::detail
