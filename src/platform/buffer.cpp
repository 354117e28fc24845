#include "platform/buffer.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <tuple>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace tilelife::detail {
namespace {

constexpr std::size_t kSmallestMapping = std::size_t{1} << 20;

std::size_t mapped_size(std::size_t size) { return round_up(size, kHugePage); }

/// Only an aligned range can be given huge pages, so map one page more and trim the ends.
std::uint8_t* map_aligned(std::size_t size) {
  const std::size_t length = mapped_size(size);
  void* const mapping =
      mmap(nullptr, length + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  const auto address = reinterpret_cast<std::uintptr_t>(mapping);
  const std::size_t head = round_up(address, kHugePage) - address;
  std::uint8_t* const data = static_cast<std::uint8_t*>(mapping) + head;
  if (head != 0) munmap(mapping, head);
  munmap(data + length, kHugePage - head);
  madvise(data, length, MADV_HUGEPAGE);  // Only advice: small pages work too.
  // A last page that is mostly unused would count in full, and beside several others gains little.
  if (const std::size_t whole = size / kHugePage * kHugePage; whole >= 4 * kHugePage) {
    madvise(data + whole, length - whole, MADV_NOHUGEPAGE);
  }
  return data;
}

std::uint8_t* allocate_zeroed(std::size_t size) {
  if (size >= kSmallestMapping) return map_aligned(size);
  void* const data = operator new (size, std::align_val_t{kCacheLine}, std::nothrow);
  return static_cast<std::uint8_t*>(data != nullptr ? std::memset(data, 0, size) : nullptr);
}

}  // namespace

Buffer::Buffer(std::size_t size) {
  constexpr std::size_t kAddressable = std::size_t{1} << 62;
  if (size < kAddressable) data_ = {allocate_zeroed(size), Release{size}};
  if (!data_) {
    fail(ErrorKind::out_of_memory, "the system could not provide {} of memory",
         describe_bytes(size));
  }
}

void Buffer::reserve(std::size_t size) {
  if (size <= this->size()) return;
  data_.reset();  // First, so that old and new never count together.
  *this = Buffer(size);
}

void Buffer::grow(std::size_t size) {
  if (size <= this->size()) return;
  Buffer larger(size);
  const std::size_t length = mapped_size(this->size());
  if (this->size() >= kSmallestMapping &&
      mremap(data(), length, length, MREMAP_MAYMOVE | MREMAP_FIXED, larger.data()) != MAP_FAILED) {
    std::ignore = data_.release();  // Its pages are the larger buffer's now.
  } else {
    std::copy_n(data(), this->size(), larger.data());
  }
  *this = std::move(larger);
}

void Buffer::Release::operator()(std::uint8_t* data) const noexcept {
  if (size >= kSmallestMapping) {
    munmap(data, mapped_size(size));
  } else {
    operator delete (data, std::align_val_t{kCacheLine});
  }
}

}  // namespace tilelife::detail
