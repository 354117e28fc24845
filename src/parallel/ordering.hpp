#pragma once

#ifdef TILELIFE_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace tilelife::detail {

/// Tells ThreadSanitizer of an order that oneTBB guarantees: what a thread did before release()
/// happens before what another does after acquire(). In other builds it does nothing.
class Ordering {
 public:
#ifdef TILELIFE_THREAD_SANITIZER
  void release() noexcept { __tsan_release(this); }
  void acquire() noexcept { __tsan_acquire(this); }
#else
  void release() noexcept {}
  void acquire() noexcept {}
#endif
};

}  // namespace tilelife::detail
