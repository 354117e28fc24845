#pragma once

#include <cerrno>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/fail.hpp"
#include "tilelife/export.hpp"

namespace tilelife::detail {

/// Owns a file descriptor, or the -1 of a call that failed. Exported for the programs.
class TILELIFE_API Descriptor {
 public:
  Descriptor() noexcept = default;
  explicit Descriptor(int number) noexcept : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  /// An existing file. The result is not open, and errno says why, if the system refuses.
  [[nodiscard]] static Descriptor open(const std::filesystem::path& path, bool for_writing = false);

  [[nodiscard]] bool is_open() const noexcept { return number_ >= 0; }
  [[nodiscard]] int number() const noexcept { return number_; }
  [[nodiscard]] bool is_regular_file() const noexcept;

  /// A short name by which this process can open the same file again.
  [[nodiscard]] std::string alias() const { return "/proc/self/fd/" + std::to_string(number_); }

  /// As the system call: -1 with errno set on a failure, which may be an interruption.
  [[nodiscard]] std::ptrdiff_t read(std::span<char> bytes) const noexcept;

 private:
  int number_ = -1;
};

/// Fails with `cannot <action>: <the system's reason>`.
[[noreturn]] inline void fail_system(ErrorKind kind, std::string_view action, int error = errno) {
  fail(kind, "cannot {}: {}", action,
       error != 0 ? std::generic_category().message(error) : "the stream has failed");
}

}  // namespace tilelife::detail
