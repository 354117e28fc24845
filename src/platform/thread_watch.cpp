#include "platform/thread_watch.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <latch>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "platform/fork_hooks.hpp"
#include "platform/processes.hpp"

namespace tilelife::detail {
namespace {

class ProcessFamily {
 public:
  std::vector<ThreadSample> sample(bool includes_this_process) {
    std::vector<ThreadSample> threads;
    for (const int process : ids_in("/proc")) {
      if (!is_member(process) || (process == getpid() && !includes_this_process)) continue;
      const std::filesystem::path tasks = folder_of_process(process) / "task";
      for (const int id : ids_in(tasks)) {
        if (id == watcher_) continue;
        const std::filesystem::path task = tasks / std::to_string(id);
        ThreadSample& thread =
            threads.emplace_back(ThreadSample{id, read_status(task).state == 'R'});
        std::ifstream(task / "schedstat") >> thread.nanoseconds;
        thread.is_main = id == process;
      }
    }
    return threads;
  }

  [[nodiscard]] std::string find_mpi_library() const {
    for (const auto& [process, is_member] : members_) {
      if (!is_member || process == getpid()) continue;
      std::ifstream maps(folder_of_process(process) / "maps");
      for (std::string line; std::getline(maps, line);) {
        const bool is_mpi = line.find("/libmpi.") != std::string::npos ||
                            line.find("/libmpich.") != std::string::npos;
        if (is_mpi) return line.substr(line.find('/'));
      }
    }
    return {};
  }

 private:
  bool is_member(int process) {
    const auto [known, is_new] = members_.try_emplace(process, false);
    if (is_new) known->second = is_member(read_status(folder_of_process(process)).parent);
    return known->second;
  }

  std::map<int, bool> members_{{0, false}, {getpid(), true}};
  long watcher_ = syscall(SYS_gettid);
};

/// Shells, launchers and filters do little in all, but on a busy machine they are long runnable.
void remove_helpers(std::vector<std::vector<ThreadSample>>& moments) {
  if (moments.empty()) return;
  std::map<int, std::uint64_t> earlier;
  for (const ThreadSample& thread : moments.front()) earlier[thread.id] = thread.nanoseconds;
  std::map<int, std::uint64_t> gains;
  std::uint64_t most = 0;
  for (const std::vector<ThreadSample>& moment : moments) {
    for (const ThreadSample& thread : moment) {
      std::uint64_t& gain = gains[thread.id];
      gain = std::max(gain, thread.nanoseconds - std::min(thread.nanoseconds, earlier[thread.id]));
      most = std::max(most, gain);
    }
  }
  for (std::vector<ThreadSample>& moment : moments) {
    std::erase_if(moment,
                  [&](const ThreadSample& one) { return one.is_main && gains[one.id] < most / 5; });
  }
}

/// Nothing if a thread is new.
std::optional<unsigned> count_at_work(const std::vector<ThreadSample>& before,
                                      const std::vector<ThreadSample>& now) {
  std::vector<std::uint64_t> gains;
  for (const ThreadSample& thread : now) {
    const auto earlier = std::ranges::find(before, thread.id, &ThreadSample::id);
    if (earlier == before.end()) return std::nullopt;
    gains.push_back(thread.nanoseconds - std::min(thread.nanoseconds, earlier->nanoseconds));
  }
  unsigned count = 0;
  const std::uint64_t trifle = gains.empty() ? 0 : std::ranges::max(gains) / 25;
  for (std::size_t i = 0; i < now.size(); ++i) {
    if (gains[i] > trifle || now[i].is_runnable) ++count;
  }
  return count;
}

/// The work may fork only while the watcher sleeps. Otherwise the child could find a lock of the
/// allocator or the streams held for ever.
std::mutex& watcher_mutex() {
  static std::mutex mutex;
  return mutex;
}

[[maybe_unused]] const bool kForksWaitForWatcher = hold_during_forks<watcher_mutex>();

}  // namespace

unsigned count_working_threads(std::vector<std::vector<ThreadSample>> moments) {
  remove_helpers(moments);
  std::vector<unsigned> steady;
  std::vector<std::pair<std::size_t, unsigned>>
      changing;  // The threads, and the new or runnable ones.
  for (std::size_t i = 1; i < moments.size(); ++i) {
    const std::vector<ThreadSample>& now = moments[i];
    const std::optional<unsigned> count = count_at_work(moments[i - 1], now);
    if (!count) {
      changing.emplace_back(now.size(), std::ranges::count_if(now, [&](const ThreadSample& one) {
                              return one.is_runnable || std::ranges::count(moments[i - 1], one.id,
                                                                           &ThreadSample::id) == 0;
                            }));
    } else if (*count != 0) {
      steady.push_back(*count);
    }
  }
  if (changing.size() >= std::max<std::size_t>(4, steady.size() / 2)) {
    // Each generation has new threads, too brief to have a time. The moments at which all of them
    // exist show how many they are, and whether the one that started them works or waits.
    const std::size_t most = std::ranges::max(changing).first;
    std::erase_if(changing, [&](const auto& counts) { return counts.first != most; });
    std::ranges::sort(changing);
    return changing[(changing.size() - 1) / 2].second;
  }
  if (steady.size() < 4) return 0;
  // Above the median, since starting up and reading files are serial.
  std::ranges::sort(steady);
  return steady[steady.size() * 2 / 3];
}

ThreadActivity watch_threads(bool includes_this_process, FunctionRef<void()> work) {
  ThreadActivity activity;
  std::vector<std::vector<ThreadSample>> moments;
  {
    std::latch started(1);
    const std::jthread watcher([&](const std::stop_token& stop) {
      std::unique_lock awake(watcher_mutex());
      started.count_down();
      ProcessFamily family;
      while (!stop.stop_requested()) {
        moments.push_back(family.sample(includes_this_process));
        if (moments.size() % 16 == 0 && activity.mpi_library.empty()) {
          activity.mpi_library = family.find_mpi_library();
        }
        awake.unlock();
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        awake.lock();
      }
    });
    started.wait();
    work();
  }
  activity.threads = count_working_threads(std::move(moments));
  return activity;
}

}  // namespace tilelife::detail
