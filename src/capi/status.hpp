#pragma once

// Turning exceptions into statuses, and checking the pointers that C hands over.

#include <string_view>

#include "base/fail.hpp"
#include "tilelife/tilelife.h"

namespace tilelife::detail::capi {

/// Keeps `message` as this thread's last error, and returns `status`.
tilelife_status report(tilelife_status status, std::string_view message) noexcept;

/// The same for the exception that is being handled.
tilelife_status report_exception() noexcept;

template <class Action>
tilelife_status guarded(const Action& action) noexcept {
  try {
    action();
    return TILELIFE_OK;
  } catch (...) {
    return report_exception();
  }
}

/// Errors: bad_input, naming the parameter, if the pointer is null.
template <class T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) fail(ErrorKind::bad_input, "the argument '{}' is a null pointer", name);
  return pointer;
}

/// Gives the caller a new handle that holds what `make` returns, or null on a failure.
template <class Handle, class Make>
tilelife_status create(Handle** handle, const char* name, const Make& make) noexcept {
  return guarded([&] {
    *required(handle, name) = nullptr;
    *handle = new Handle{make()};  // NOLINT(bugprone-unhandled-exception-at-new): it is guarded.
  });
}

}  // namespace tilelife::detail::capi
