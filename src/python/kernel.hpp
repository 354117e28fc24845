#pragma once

// Calling a kernel that is written in Python.

#include <cstdint>

#include "python/bindings.hpp"
#include "tilelife/cell_view.hpp"

namespace tilelife::python {

/// Not a std::exception, which the library would take for the kernel's crash.
struct Interruption {
  nb::python_error error;
};

/// `kernel` takes the board's bytes, its width and height, the generations and the threads, and
/// returns an array of live cells, the bytes of states, or what failed. Call this without the GIL.
/// Errors: std::runtime_error for the kernel's failure; Interruption.
void call_kernel(const nb::callable& kernel, ConstCellView in, CellView out,
                 std::uint64_t generations);

/// While one exists, a process that this thread forks gets an interpreter that it can use.
class ForkableInterpreter {
 public:
  explicit ForkableInterpreter(bool is_needed);
  ForkableInterpreter(const ForkableInterpreter&) = delete;
  ForkableInterpreter& operator=(const ForkableInterpreter&) = delete;
  ~ForkableInterpreter();

 private:
  bool was_needed_;
};

/// Runs `work` without the GIL, and passes on what interrupts a kernel.
template <class Work>
auto with_kernels(bool isolated, const Work& work) {
  try {
    const ForkableInterpreter forkable(isolated);
    const GilReleased released;
    return work();
  } catch (const Interruption& interruption) {
    throw interruption.error;
  }
}

}  // namespace tilelife::python
