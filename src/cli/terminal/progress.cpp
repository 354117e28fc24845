#include "cli/terminal/progress.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <system_error>
#include <utility>

#include "cli/options/values.hpp"
#include "cli/terminal/console.hpp"

namespace tilelife::cli {

ProgressLine::ProgressLine(std::string unit, std::uint64_t last, std::uint64_t first,
                           bool may_end_early)
    : unit_(std::move(unit)),
      first_(first),
      last_(last),
      may_end_early_(may_end_early),
      reached_(first) {
  if (!can_show_status()) return;
  try {
    drawer_ = std::jthread([this](const std::stop_token& stop) { draw_until(stop); });
  } catch (const std::system_error&) {  // The work matters more than its progress.
  }
}

void ProgressLine::draw_until(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  // Speed changes as a pattern grows or settles, so the rate is over the last changes of the count.
  constexpr std::size_t kChangesInRate = 25;
  std::deque<std::pair<Clock::time_point, std::uint64_t>> changes{{Clock::now(), first_}};
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any wake;
  for (std::chrono::milliseconds pause{1000};
       !wake.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); });
       pause = std::chrono::milliseconds{200}) {
    const std::uint64_t reached = std::clamp(reached_.load(), changes.back().second, last_);
    const Clock::time_point now = Clock::now();
    if (reached != changes.back().second) changes.emplace_back(now, reached);
    if (changes.size() > kChangesInRate) changes.pop_front();
    const auto [then, reached_then] = changes.front();
    const std::chrono::duration<double> elapsed = now - then;
    show_status(text(reached, static_cast<double>(reached - reached_then) / elapsed.count()));
  }
  show_status({});
}

std::string ProgressLine::text(std::uint64_t reached, double rate) const {
  const char* const bound = may_end_early_ ? "at most " : "";
  const double done = static_cast<double>(reached - first_) /
                      static_cast<double>(std::max<std::uint64_t>(1, last_ - first_));
  std::string line = fmt::format("{} of {}{} {} ({}%)", group_digits(reached), bound,
                                 group_digits(last_), unit_, static_cast<int>(100 * done));
  if (rate == 0) return line;
  return fmt::format("{}, {}/s, {}{} left", line, describe_amount(rate), bound,
                     describe_seconds(static_cast<double>(last_ - reached) / rate));
}

}  // namespace tilelife::cli
