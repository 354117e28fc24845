#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

namespace tilelife::detail {

/// Takes all of the bytes. Errors: write_failed.
using Sink = std::function<void(std::string_view bytes)>;

/// Gathers small writes into large ones. Call flush() at the end.
class Printer {
 public:
  static constexpr std::size_t kCapacity = std::size_t{1} << 18;

  explicit Printer(Sink sink) : sink_(std::move(sink)) {}

  /// The next `count` bytes of output, at most kCapacity, for the caller to fill.
  char* claim(std::size_t count) {
    if (count > kCapacity - used_) flush();
    return buffer_->data() + std::exchange(used_, used_ + count);
  }

  void put(char c) { *claim(1) = c; }

  void put(std::string_view text) {
    while (!text.empty()) {
      const std::size_t count = std::min(text.size(), kCapacity);
      text.remove_prefix(text.copy(claim(count), count));
    }
  }

  void repeat(char c, std::int64_t count) {
    for (; count > 0; --count) put(c);
  }

  void flush() { sink_({buffer_->data(), std::exchange(used_, 0)}); }

 private:
  Sink sink_;
  using Bytes = std::array<char, kCapacity>;
  // Not zeroed, which would take longer than writing a small pattern.
  std::unique_ptr<Bytes> buffer_ = std::make_unique_for_overwrite<Bytes>();
  std::size_t used_ = 0;
};

}  // namespace tilelife::detail
