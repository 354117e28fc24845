#include "platform/host.hpp"

#include <sys/utsname.h>

#include <array>
#include <ctime>

namespace tilelife::detail {
namespace {

double seconds_on(clockid_t clock) noexcept {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

}  // namespace

std::string host_name() {
  utsname system{};
  return uname(&system) == 0 ? system.nodename : "unknown";
}

std::string utc_date_and_time() {
  const std::time_t now = std::time(nullptr);
  std::tm fields{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &fields))};
}

ProcessorTime read_processor_time() noexcept {
  const double own = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  return {own, seconds_on(CLOCK_PROCESS_CPUTIME_ID) - own};
}

}  // namespace tilelife::detail
