// Threads take seeds one at a time, since lifetimes vary widely, or on a small board a group at a
// time. Results wait in a queue until those of all earlier seeds are in, and the thread that fills
// the gap hands them over.

#include <algorithm>
#include <deque>
#include <exception>
#include <mutex>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/memory_cap.hpp"
#include "parallel/executor.hpp"
#include "periods/settler.hpp"
#include "periods/soup_group.hpp"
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

template <class Action>
std::exception_ptr failure_of(const Action& action) noexcept {
  try {
    action();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

/// One thread's part in a survey.
class SoupWorker {
 public:
  SoupWorker(Survey& survey, const SoupMaker& make, const Options& options,
             std::uint64_t max_generations, bool with_census, const std::atomic<bool>* stop)
      : survey_(survey),
        make_(make),
        options_(options),
        max_generations_(max_generations),
        stop_(stop),
        may_group_(!with_census),
        settler_(options, max_generations, with_census, stop) {}

  /// Takes `share` seeds at a time while groups pay, and otherwise one.
  void run(std::size_t share) {
    for (std::size_t wanted = 1; take(wanted) && settle();) {
      const bool groups =
          may_group_ && share >= kLeastInGroup && detail::suits_soup_group(soups_.back(), options_);
      wanted = groups ? share : 1;
    }
  }

 private:
  /// Fewer soups than this do not pay for a group.
  static constexpr std::size_t kLeastInGroup = 16;

  /// Returns whether it got any.
  bool take(std::size_t wanted) {
    soups_.clear();
    results_.clear();
    while (soups_.size() < wanted) {
      const std::optional<std::uint64_t> seed = survey_.take_seed();
      if (!seed) break;
      Pattern& soup = soups_.emplace_back();
      results_.push_back({{.seed = *seed}, failure_of([&] { soup = make_(*seed); })});
    }
    return !soups_.empty();
  }

  /// Returns false after a stop request.
  bool settle() {
    std::vector<std::optional<SoupEnd>> ends(soups_.size());
    if (soups_.size() >= kLeastInGroup) {
      ends = detail::settle_soup_group(soups_, max_generations_, options_, stop_);
      // A group that leaves most of its soups to the search has only wasted time.
      const auto ended =
          std::ranges::count_if(ends, [](const auto& end) { return end.has_value(); });
      may_group_ = 2 * ended >= std::ssize(ends);
    }
    for (std::size_t i = 0; i < soups_.size(); ++i) {
      Survey::Result& result = results_[i];
      const std::uint64_t seed = result.end.seed;
      const std::optional<SoupEnd>& end = ends[i];
      if (!result.error) {
        result.error = failure_of([&] { result.end = end ? *end : settler_(soups_[i]); });
      }
      if (stop_ != nullptr && stop_->load()) return false;  // It may be a soup cut short.
      survey_.hand_in(seed, std::move(result));
    }
    return true;
  }

  Survey& survey_;
  const SoupMaker& make_;
  const Options& options_;
  std::uint64_t max_generations_;
  const std::atomic<bool>* stop_;
  bool may_group_;
  detail::Settler settler_;
  std::vector<Pattern> soups_;
  std::vector<Survey::Result> results_;
};

}  // namespace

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
      const std::uint64_t share = std::min<std::uint64_t>((last_seed - first_seed) / threads, 64);
      SoupWorker(survey, make, each, max_generations, with_census, stop).run(share);
    });
  }
}

}  // namespace tilelife
