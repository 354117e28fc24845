#include "python/kernel.hpp"

#include <atomic>
#include <stdexcept>
#include <string>
#include <utility>

#include "platform/fork_hooks.hpp"
#include "python/buffers.hpp"
#include "tilelife/step.hpp"
#include "tilelife/verify.hpp"

namespace tilelife::python {
namespace {

thread_local bool forks_for_kernel = false;
thread_local PyGILState_STATE gil_before_fork;

// As os.fork does it. Without the GIL, the child could find it held by a thread that is gone.

void before_fork() {
  if (!forks_for_kernel) return;
  gil_before_fork = PyGILState_Ensure();
  PyOS_BeforeFork();
}

void after_fork_in_parent() {
  if (!forks_for_kernel) return;
  PyOS_AfterFork_Parent();
  PyGILState_Release(gil_before_fork);
}

void after_fork_in_child() {
  if (!std::exchange(forks_for_kernel, false)) return;
  PyOS_AfterFork_Child();
  PyGILState_Release(gil_before_fork);
}

}  // namespace

void call_kernel(const nb::callable& kernel, ConstCellView in, CellView out,
                 std::uint64_t generations) {
  const GilHeld acquired;
  nb::object result;
  try {
    const nb::bytearray cells(in.data(), in.width() * in.height());
    result = call_python(
        kernel, nb::make_tuple(cells, in.width(), in.height(), generations, kernel_threads()));
  } catch (const nb::python_error& error) {
    throw Interruption{error};
  }
  if (nb::isinstance<nb::str>(result)) throw std::runtime_error(nb::cast<std::string>(result));
  if (nb::isinstance<nb::bytes>(result)) {
    const std::string_view states = view_of(nb::borrow<nb::bytes>(result));
    states.copy(static_cast<char*>(out.data()), out.width() * out.height());
    return;
  }
  step(LentArray(result, "the result", LentArray::kRead).view(), out, 0, {}, Boundary::dead,
       Options().set_threads(1));
}

ForkableInterpreter::ForkableInterpreter(bool is_needed)
    : was_needed_(std::exchange(forks_for_kernel, is_needed)) {
  static std::atomic<bool> has_hooks = false;
  if (is_needed && !has_hooks.exchange(true)) {
    detail::add_fork_hooks(before_fork, after_fork_in_parent, after_fork_in_child);
  }
}

ForkableInterpreter::~ForkableInterpreter() { forks_for_kernel = was_needed_; }

}  // namespace tilelife::python
