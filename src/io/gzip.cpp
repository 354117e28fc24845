#include "io/gzip.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <memory>
#include <new>
#include <vector>

#include "base/fail.hpp"

namespace tilelife::detail {
namespace {

constexpr int kGzipWindowBits = MAX_WBITS + 16;

void set_buffers(z_stream& stream, std::string_view in, std::span<char> out) {
  stream.next_in = reinterpret_cast<const Bytef*>(in.data());
  stream.avail_in = static_cast<uInt>(in.size());
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = static_cast<uInt>(out.size());
}

class Inflater {
 public:
  Inflater() {
    if (inflateInit2(&stream_, kGzipWindowBits) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  std::size_t read(Scanner& bytes, std::span<char> out) {
    do {
      if (member_ended_ && !start_next_member(bytes)) return 0;
      const std::string_view in = bytes.ahead();
      set_buffers(stream_, in, out);
      const int status = inflate(&stream_, Z_NO_FLUSH);
      bytes.skip(in.size() - stream_.avail_in);
      member_ended_ = status == Z_STREAM_END;
      if (status == Z_MEM_ERROR) throw std::bad_alloc();
      if (status == Z_BUF_ERROR) fail(ErrorKind::bad_input, "the gzip data ends early");
      if (status != Z_OK && !member_ended_) {
        fail(ErrorKind::bad_input, "the gzip data is damaged ({})",
             stream_.msg != nullptr ? stream_.msg : zError(status));
      }
    } while (stream_.avail_out == out.size());
    return out.size() - stream_.avail_out;
  }

 private:
  bool start_next_member(Scanner& bytes) {
    // Padding to a block, or a line end added on the way. gzip lets those pass too.
    while (bytes.peek() == 0 || bytes.peek() == '\n' || bytes.peek() == '\r') bytes.skip(1);
    if (bytes.peek() == Scanner::kEnd) return false;
    if (!is_gzip(bytes)) fail(ErrorKind::bad_input, "something else follows the gzip data");
    return inflateReset(&stream_) == Z_OK;
  }

  z_stream stream_{};
  bool member_ended_ = false;
};

}  // namespace

bool is_gzip(Scanner& bytes) { return bytes.ahead(2).starts_with("\x1F\x8B"); }

Source unpack_gzip(Scanner& bytes) {
  return [&bytes, inflater = std::make_shared<Inflater>()](std::span<char> out) {
    return inflater->read(bytes, out);
  };
}

bool unpacks_past(Scanner& bytes, std::uint64_t limit) {
  if (Scanner::kWindow * kBestGzipRatio <= limit) return false;
  std::string_view head = bytes.ahead(Scanner::kWindow);
  if (head.size() * kBestGzipRatio <= limit) return false;
  Scanner copy(consuming(head));
  Inflater inflater;
  std::vector<char> discarded(Scanner::kWindow);
  try {
    for (std::uint64_t total = 0; total <= limit;) {
      const std::size_t count = inflater.read(copy, discarded);
      if (count == 0) return false;
      total += count;
    }
    return true;
  } catch (const Error&) {
    return false;  // The start ends early, of course. Real damage is met again when reading.
  }
}

}  // namespace tilelife::detail
