#pragma once

// Letting go of the GIL, safely at the interpreter's exit too.
//
// Up to 3.13, a finalising Python ends any other thread that asks for the GIL with pthread_exit.
// That unwinds the stack, which aborts at the first noexcept frame, and before that lets
// destructors touch Python's objects without the GIL. Here such a thread sleeps until the process
// ends instead, as it does in later versions.

#include <nanobind/nanobind.h>

#include <chrono>
#include <thread>

namespace tilelife::python {

namespace nb = nanobind;

/// For a function of Python's C interface, from which nothing but that unwinding can escape.
template <class Call>
auto call_or_sleep(const Call& call) noexcept {
  try {
    return call();
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

class GilReleased {
 public:
  GilReleased() noexcept : state_(PyEval_SaveThread()) {}
  GilReleased(const GilReleased&) = delete;
  GilReleased& operator=(const GilReleased&) = delete;
  ~GilReleased() {
    call_or_sleep([&] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* state_;
};

class GilHeld {
 public:
  GilHeld() noexcept : state_(call_or_sleep(PyGILState_Ensure)) {}
  GilHeld(const GilHeld&) = delete;
  GilHeld& operator=(const GilHeld&) = delete;
  ~GilHeld() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

/// Python code lets go of the GIL now and then, so calling it is like asking for the GIL.
inline nb::object call_python(const nb::callable& function, const nb::tuple& arguments) {
  PyObject* const result =
      call_or_sleep([&] { return PyObject_CallObject(function.ptr(), arguments.ptr()); });
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

}  // namespace tilelife::python
