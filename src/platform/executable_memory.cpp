#include "platform/executable_memory.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <new>

namespace tilelife::detail {

std::optional<ExecutableMemory> ExecutableMemory::holding(std::span<const std::uint8_t> code) {
  void* const pages =
      mmap(nullptr, code.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  ExecutableMemory memory(static_cast<std::uint8_t*>(pages), code.size());
  std::memcpy(pages, code.data(), code.size());
  if (mprotect(pages, code.size(), PROT_READ | PROT_EXEC) == 0) return memory;
  if (errno == ENOMEM) throw std::bad_alloc();
  return std::nullopt;
}

void ExecutableMemory::Unmap::operator()(std::uint8_t* pages) const noexcept {
  munmap(pages, size);
}

}  // namespace tilelife::detail
