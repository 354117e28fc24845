#include "cli/terminal/exit_status.hpp"

#include <new>

#include "cli/terminal/console.hpp"

namespace tilelife::cli {

ExitStatus report_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    report(error.what());
    const ErrorKind kind = error.kind();
    if (kind != ErrorKind::out_of_memory && kind != ErrorKind::write_failed) return kRefused;
  } catch (const std::bad_alloc&) {
    report("the system is out of memory");
  } catch (const std::exception& error) {
    report(error.what());
  }
  return kSystemFailure;
}

}  // namespace tilelife::cli
