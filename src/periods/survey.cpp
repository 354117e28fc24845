// Threads take seeds one at a time, since lifetimes vary widely. Results wait in a queue until
// those of all earlier seeds are in, and the thread that fills the gap hands them over.

#include <algorithm>
#include <deque>
#include <exception>
#include <mutex>
#include <utility>

#include "base/fail.hpp"
#include "base/memory_cap.hpp"
#include "parallel/executor.hpp"
#include "periods/settler.hpp"
#include "tilelife/periods.hpp"

namespace tilelife {
namespace {

using EndHandler = std::function<void(const SoupEnd&)>;

class Survey {
 public:
  struct Result {
    SoupEnd end;
    std::exception_ptr error;
  };

  Survey(std::uint64_t first_seed, std::uint64_t last_seed, const EndHandler& handle)
      : front_seed_(first_seed), last_seed_(last_seed), handle_(handle) {}

  /// Nothing once all are taken, or while one slow soup keeps too many results waiting.
  std::optional<std::uint64_t> take_seed() {
    constexpr std::size_t kMostWaiting = std::size_t{1} << 16;
    const std::lock_guard lock(mutex_);
    if (closed_ || waiting_.size() == kMostWaiting) return std::nullopt;
    const std::uint64_t seed = front_seed_ + waiting_.size();
    waiting_.emplace_back();
    closed_ = seed == last_seed_;
    return seed;
  }

  void hand_in(std::uint64_t seed, Result result) {
    const std::lock_guard lock(mutex_);
    if (result.error) closed_ = true;
    result.end.seed = seed;
    waiting_[seed - front_seed_] = std::move(result);
    while (!error_ && !waiting_.empty() && waiting_.front()) {
      try {
        const Result& front = *waiting_.front();
        if (front.error) std::rethrow_exception(front.error);
        handle_(front.end);
      } catch (...) {
        error_ = std::current_exception();
        closed_ = true;
      }
      waiting_.pop_front();
      ++front_seed_;
    }
  }

  /// Between rounds, when no thread is at work.
  [[nodiscard]] bool has_seeds_left() const {
    if (error_) std::rethrow_exception(error_);
    return !closed_;
  }

 private:
  std::mutex mutex_;
  std::uint64_t front_seed_;
  std::uint64_t last_seed_;
  const EndHandler& handle_;
  std::deque<std::optional<Result>> waiting_;
  bool closed_ = false;
  std::exception_ptr error_;
};

Survey::Result run_soup(const SoupMaker& make, std::uint64_t seed,
                        detail::Settler& settle) noexcept {
  try {
    return {.end = settle(make(seed))};
  } catch (...) {
    return {.error = std::current_exception()};
  }
}

}  // namespace

void survey_soups(const SoupMaker& make, std::uint64_t first_seed, std::uint64_t last_seed,
                  std::uint64_t max_generations, const SoupHandler& handle, const Options& options,
                  const std::atomic<bool>* stop) {
  settle_soups(
      make, first_seed, last_seed, max_generations, /*with_census=*/false,
      [&](const SoupEnd& end) { handle(end.seed, end.cycle, end.population); }, options, stop);
}

void settle_soups(const SoupMaker& make, std::uint64_t first_seed, std::uint64_t last_seed,
                  std::uint64_t max_generations, bool with_census, const EndHandler& handle,
                  const Options& options, const std::atomic<bool>* stop) {
  if (last_seed < first_seed) {
    detail::fail(ErrorKind::bad_input, "the last seed, {}, is below the first, {}", last_seed,
                 first_seed);
  }
  const detail::Executor executor(options);
  const std::uint64_t threads =
      std::min<std::uint64_t>(executor.threads() - 1, last_seed - first_seed) + 1;
  const std::uint64_t memory = detail::MemoryCap(options.max_memory()).bytes();
  Options each = options;
  each.set_threads(1).set_pinned(false).set_max_memory(detail::ceil_div(memory, threads));

  const auto stopped = [&] { return stop != nullptr && stop->load(); };
  Survey survey(first_seed, last_seed, handle);
  while (survey.has_seeds_left() && !stopped()) {
    executor.run(threads, [&](std::size_t /*task*/, unsigned /*slot*/) {
      detail::Settler settler(each, max_generations, with_census, stop);
      while (const std::optional<std::uint64_t> seed = survey.take_seed()) {
        Survey::Result result = run_soup(make, *seed, settler);
        if (stopped()) return;  // The result may be that of a soup cut short.
        survey.hand_in(*seed, std::move(result));
      }
    });
  }
}

}  // namespace tilelife
