#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/function_ref.hpp"
#include "verify/runners/user_kernel.hpp"
#include "verify/trial.hpp"

namespace tilelife::detail::verifier {

/// What lies around a kernel's buffers.
enum class Margins {
  marked,  ///< Bytes that no kernel computes, so that a stray write shows.
  dead,    ///< Dead cells. In a worker, a guard page comes before the cells instead.
  live,    ///< Live cells. In a worker, a guard page comes after the cells instead.
};

/// Calls a kernel in this process, and looks for the faults that need no reference.
class GuardedCall {
 public:
  /// Only a worker can afford guard pages.
  GuardedCall(CellLayout layout, bool has_guard_pages) noexcept
      : layout_(layout), has_guard_pages_(has_guard_pages) {}

  [[nodiscard]] Answer run(const UserKernel::Call& kernel, const Grid& board, unsigned states,
                           std::uint64_t generations, Margins margins);

  /// While the kernel is running: its fault, if `address` is in a guard page.
  [[nodiscard]] std::optional<Answer> explain_bad_access(const std::uint8_t* address) const;

 private:
  struct Buffers;

  CellLayout layout_;
  bool has_guard_pages_;
  const Buffers* running_ = nullptr;
};

/// Calls `kernel`, and returns the fault if it throws a std::exception.
Answer catch_exception(FunctionRef<void()> kernel);

}  // namespace tilelife::detail::verifier
