#pragma once

// Guard pages, and hearing of an access to one.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace tilelife::detail {

std::size_t page_size() noexcept;

/// Makes whole pages inaccessible for as long as it lives. Errors: out_of_memory.
class Fence {
 public:
  explicit Fence(std::span<std::uint8_t> pages);
  Fence(const Fence&) = delete;
  Fence& operator=(const Fence&) = delete;
  ~Fence();

  [[nodiscard]] bool contains(const std::uint8_t* address) const noexcept {
    return address >= pages_.data() && address < pages_.data() + pages_.size();
  }

 private:
  std::span<std::uint8_t> pages_;
};

/// For a child process: calls `last_words` on the thread that makes a bad access, before SIGSEGV
/// ends the process.
void on_bad_access(std::function<void(const std::uint8_t* address)> last_words);

}  // namespace tilelife::detail
