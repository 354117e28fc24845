#include "capi/status.hpp"

#include <new>
#include <string>

#include "tilelife/machine.hpp"

namespace tilelife::detail::capi {
namespace {

constexpr const char* kNoMemory = "the system is out of memory";

thread_local const char* last_error = "";

tilelife_status status_of(ErrorKind kind) noexcept {
  switch (kind) {
    case ErrorKind::bad_input: return TILELIFE_BAD_INPUT;
    case ErrorKind::unsupported: return TILELIFE_UNSUPPORTED;
    case ErrorKind::limit: return TILELIFE_LIMIT;
    case ErrorKind::out_of_memory: return TILELIFE_OUT_OF_MEMORY;
    case ErrorKind::write_failed: return TILELIFE_WRITE_FAILED;
  }
  return TILELIFE_UNEXPECTED;
}

}  // namespace

tilelife_status report(tilelife_status status, std::string_view message) noexcept {
  thread_local std::string text;
  try {
    last_error = text.assign(message).c_str();
  } catch (const std::bad_alloc&) {
    last_error = kNoMemory;
  }
  return status;
}

tilelife_status report_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return report(status_of(error.kind()), error.what());
  } catch (const std::bad_alloc&) {
    return report(TILELIFE_OUT_OF_MEMORY, kNoMemory);
  } catch (const std::exception& error) {
    return report(TILELIFE_UNEXPECTED, error.what());
  } catch (...) {
    return report(TILELIFE_UNEXPECTED, "a callback threw an exception");
  }
}

}  // namespace tilelife::detail::capi

const char* tilelife_last_error() { return tilelife::detail::capi::last_error; }

/// Not in the header: the Fortran module reports failures of its own through this.
extern "C" TILELIFE_API tilelife_status tilelife_report_failure(tilelife_status status,
                                                                const char* message) {
  return tilelife::detail::capi::report(status, message);
}

const char* tilelife_version() {
  static const std::string version = tilelife::version();  // Too short to allocate.
  return version.c_str();
}
