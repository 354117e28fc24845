#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace tilelife::detail {

inline constexpr std::size_t kCacheLine = 64;
inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// Zeroed memory that starts on a cache line. A large buffer asks for huge pages and is left
/// untouched, so that each page lands on the NUMA node of the thread that first writes to it.
class Buffer {
 public:
  Buffer() noexcept = default;

  /// Errors: out_of_memory.
  explicit Buffer(std::size_t size);

  [[nodiscard]] std::uint8_t* data() const noexcept { return data_.get(); }
  [[nodiscard]] std::size_t size() const noexcept { return data_ ? data_.get_deleter().size : 0; }

  /// Grows to at least `size` bytes, losing the contents if it has to.
  void reserve(std::size_t size);

  /// Grows to `size` bytes and keeps the contents. Large ones are moved without being copied.
  void grow(std::size_t size);

 private:
  struct Release {
    std::size_t size;
    void operator()(std::uint8_t* data) const noexcept;
  };
  std::unique_ptr<std::uint8_t, Release> data_;
};

}  // namespace tilelife::detail
