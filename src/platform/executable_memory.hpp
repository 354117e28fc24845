#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

namespace tilelife::detail {

/// Pages of machine code. They stop being writable before they become executable.
class ExecutableMemory {
 public:
  /// Nothing if the system forbids it, as SELinux and systemd can. Errors: std::bad_alloc.
  static std::optional<ExecutableMemory> holding(std::span<const std::uint8_t> code);

  template <class FunctionPointer>
  [[nodiscard]] FunctionPointer function_at(std::size_t offset) const noexcept {
    return reinterpret_cast<FunctionPointer>(pages_.get() + offset);
  }

 private:
  struct Unmap {
    std::size_t size;
    void operator()(std::uint8_t* pages) const noexcept;
  };

  ExecutableMemory(std::uint8_t* pages, std::size_t size) noexcept : pages_(pages, Unmap{size}) {}

  std::unique_ptr<std::uint8_t, Unmap> pages_;
};

}  // namespace tilelife::detail
