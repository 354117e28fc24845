#include "verify/settings.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/copy_on_write.hpp"
#include "base/fail.hpp"
#include "base/integers.hpp"

namespace tilelife {
namespace detail::verifier {
namespace {

/// The first multiple from `wanted` on, or the nearest to it between `least` and `most`.
std::int64_t fit_side(std::int64_t wanted, std::int64_t least, std::int64_t most, Int128 multiple) {
  const Int128 first = (least + multiple - 1) / multiple;
  const Int128 last = most / multiple;
  if (first > last) fail(ErrorKind::bad_input, "no board has a size within all the limits given");
  return static_cast<std::int64_t>(std::clamp((wanted + multiple - 1) / multiple, first, last) *
                                   multiple);
}

Shape fit_ranges(const SizeLimits& limits, Shape wanted) {
  const auto& [least, most, multiple, square, listed] = limits;
  if (!square) {
    return {fit_side(wanted.width, least.width, most.width, multiple.width),
            fit_side(wanted.height, least.height, most.height, multiple.height)};
  }
  const std::int64_t side = fit_side(
      std::max(wanted.width, wanted.height), std::max(least.width, least.height),
      std::min(most.width, most.height),
      Int128{multiple.width} / std::gcd(multiple.width, multiple.height) * multiple.height);
  return {side, side};
}

double log_ratio(std::int64_t a, std::int64_t b) {
  return std::abs(std::log(static_cast<double>(a) / static_cast<double>(b)));
}

}  // namespace

Shape SizeLimits::fit(Shape wanted) const {
  if (listed.empty()) return fit_ranges(*this, wanted);
  for (const Shape size : listed) {
    if (fit_ranges(*this, size) == size) continue;
    fail(ErrorKind::bad_input, "the size {}x{} is outside the other limits given", size.width,
         size.height);
  }
  return std::ranges::min(listed, {}, [&](Shape size) {
    return log_ratio(size.width, wanted.width) + log_ratio(size.height, wanted.height);
  });
}

std::chrono::duration<double> checked_timeout(std::chrono::duration<double> timeout) {
  if (timeout.count() > 0) return timeout;
  fail(ErrorKind::bad_input, "a timeout is a positive time, unlike {} s", timeout.count());
}

std::vector<unsigned> checked_counts(std::vector<unsigned> counts, std::string_view noun) {
  constexpr unsigned kMost = 4096;
  std::ranges::sort(counts);
  counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
  if (counts.empty() || counts.back() <= kMost) return counts;
  fail(ErrorKind::bad_input, "a kernel gets at most {} {}, not {}", kMost, noun, counts.back());
}

const Settings& Settings::of(const VerifyOptions& options) noexcept {
  static const Settings defaults;
  return options.settings_ ? *options.settings_ : defaults;
}

}  // namespace detail::verifier

using detail::edit;
using detail::fail;
using detail::verifier::checked_size;

VerifyOptions::VerifyOptions() noexcept = default;

VerifyOptions& VerifyOptions::set_rule(const Rule& rule) {
  edit(settings_).rule = rule;
  return *this;
}

VerifyOptions& VerifyOptions::set_boundary(Boundary boundary) {
  if (boundary == Boundary::infinite) {
    fail(ErrorKind::bad_input,
         "kernels are verified on bounded boards; choose dead, torus, klein, cross or sphere");
  }
  edit(settings_).boundary = boundary;
  return *this;
}

VerifyOptions& VerifyOptions::set_seed(std::uint64_t seed) {
  edit(settings_).seed = seed;
  return *this;
}

VerifyOptions& VerifyOptions::set_min_size(std::uint64_t width, std::uint64_t height) {
  edit(settings_).sizes.least = checked_size(width, height);
  return *this;
}

VerifyOptions& VerifyOptions::set_max_size(std::uint64_t width, std::uint64_t height) {
  edit(settings_).sizes.most = checked_size(width, height);
  return *this;
}

VerifyOptions& VerifyOptions::set_size_multiple(std::uint64_t width, std::uint64_t height) {
  edit(settings_).sizes.multiple = checked_size(width, height);
  return *this;
}

VerifyOptions& VerifyOptions::set_square(bool square) {
  edit(settings_).sizes.square = square;
  return *this;
}

VerifyOptions& VerifyOptions::add_size(std::uint64_t width, std::uint64_t height) {
  edit(settings_).sizes.listed.push_back(checked_size(width, height));
  return *this;
}

VerifyOptions& VerifyOptions::add_board(const Pattern& board) {
  if (!board.topology().is_bounded()) {
    fail(ErrorKind::bad_input, "kernels are verified on bounded boards; give the pattern a size");
  }
  edit(settings_).boards.push_back(board);
  return *this;
}

VerifyOptions& VerifyOptions::set_max_generations(std::uint64_t generations) {
  edit(settings_).generations = generations;
  return *this;
}

VerifyOptions& VerifyOptions::set_repeats(std::uint64_t repeats) {
  edit(settings_).repeats = std::max<std::uint64_t>(repeats, 1);
  return *this;
}

VerifyOptions& VerifyOptions::set_threads(std::vector<unsigned> threads) {
  edit(settings_).threads = detail::verifier::checked_counts(std::move(threads), "threads");
  return *this;
}

VerifyOptions& VerifyOptions::set_ranks(std::vector<unsigned> ranks) {
  edit(settings_).ranks = detail::verifier::checked_counts(std::move(ranks), "ranks");
  return *this;
}

VerifyOptions& VerifyOptions::set_shrinking(bool shrinking) {
  edit(settings_).shrinking = shrinking;
  return *this;
}

VerifyOptions& VerifyOptions::set_isolated(bool isolated) {
  edit(settings_).isolated = isolated;
  return *this;
}

VerifyOptions& VerifyOptions::set_timeout(std::chrono::duration<double> timeout) {
  edit(settings_).timeout = detail::verifier::checked_timeout(timeout);
  return *this;
}

VerifyOptions& VerifyOptions::set_layout(CellLayout layout) {
  edit(settings_).layout = layout;
  return *this;
}

VerifyOptions& VerifyOptions::set_stop(const std::atomic<bool>* stop) {
  edit(settings_).stop = stop;
  return *this;
}

VerifyOptions& VerifyOptions::set_progress(Progress progress) {
  edit(settings_).progress = std::move(progress);
  return *this;
}

}  // namespace tilelife
