#include "parallel/tbb_state.hpp"

#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <mutex>
#include <vector>

#include "platform/fork_hooks.hpp"
#include "platform/machine.hpp"
#include "platform/openmp.hpp"
#include "platform/pin.hpp"

namespace tilelife::detail {
namespace {

std::atomic<bool> is_tbb_started = false;
bool is_tbb_inherited = false;  // Changes only while the process has one thread.

// The second test tells whether the caller's own code has used oneTBB on the thread that forked.
[[maybe_unused]] const bool kNotesForks = add_fork_hooks(nullptr, nullptr, [] {
  is_tbb_inherited =
      is_tbb_inherited || is_tbb_started || tbb::this_task_arena::current_thread_index() >= 0;
});

}  // namespace

void start_tbb() {
  static std::once_flag once;
  std::call_once(once, [] {
    is_tbb_started = true;
    // oneTBB reads the main thread's mask once, counts its processors, and gives it to all workers.
    const std::vector<unsigned> processors = processors_of_openmp_places(thread_processors());
    if (processors.empty()) return;
    const Pin unbound(processors, Pin::Thread::main);
    tbb::this_task_arena::max_concurrency();
  });
}

bool has_inherited_tbb() noexcept { return is_tbb_inherited; }

}  // namespace tilelife::detail
