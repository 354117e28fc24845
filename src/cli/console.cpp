#include "console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <iostream>
#include <system_error>

namespace tilelife::cli {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr std::string_view kEraseLine = "\r\x1B[K";

}  // namespace

void print(std::string_view text) {
  if (std::cout << text << std::flush) return;
  throw Error(ErrorKind::write_failed,
              "standard output: cannot write: " + std::generic_category().message(errno));
}

void report(std::string_view message) noexcept { std::cerr << "tilelife: " << message << '\n'; }

void warn(const std::string& message) { report("warning: " + message); }

std::string escape(std::string_view text) {
  const std::string literal = fmt::format("{:?}", text);
  return literal.substr(1, literal.size() - 2);
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return fmt::format("'{}{}'", escape(text.substr(0, kLongest)),
                     text.size() > kLongest ? "..." : "");
}

ProgressLine::ProgressLine(std::string unit, std::uint64_t total)
    : unit_(std::move(unit)),
      total_(total),
      next_update_(isatty(STDERR_FILENO) != 0 ? Clock::now() + 1s : Clock::time_point::max()) {}

ProgressLine::~ProgressLine() {
  if (visible_) std::cerr << kEraseLine;
}

void ProgressLine::show(std::uint64_t done) {
  const Clock::time_point now = Clock::now();
  if (now < next_update_) return;
  next_update_ = now + 200ms;
  visible_ = true;
  std::cerr << fmt::format("{}{} of {} {} ({:.0f}%)", kEraseLine, done, total_, unit_,
                           100 * static_cast<double>(done) / static_cast<double>(total_));
}

}  // namespace tilelife::cli
