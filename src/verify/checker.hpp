#pragma once

#include <optional>

#include "verify/settings.hpp"

namespace tilelife::detail::verifier {

struct Failure {
  Trial trial;                ///< Exactly what the subject was asked.
  std::uint64_t lead_in = 0;  ///< The generations that it got right in earlier calls.
  Answer answer;              ///< Its fault is never Fault::none.
  Grid expected;
  std::optional<Point> cell;  ///< The first wrong one.
};

/// Puts trials to a subject, and judges the answers by the reference.
class Checker {
 public:
  Checker(const Subject& subject, const Settings& settings)
      : subject_(subject), settings_(settings) {}

  [[nodiscard]] const Subject& subject() const noexcept { return subject_; }
  [[nodiscard]] const Settings& settings() const noexcept { return settings_; }

  /// A subject that knows only single generations is taken through the trial one by one.
  [[nodiscard]] std::optional<Failure> check(const Trial& trial) const;

  /// One call, whose right answer is known.
  [[nodiscard]] std::optional<Failure> check(const Trial& trial, const Grid& expected) const;

  /// The same fault on the same board, after as few generations as can be found.
  [[nodiscard]] Failure earliest(Failure failure) const;

  /// Whether the subject gives the same wrong cells every time that it is asked again.
  [[nodiscard]] bool repeats(const Failure& failure) const;

 private:
  const Subject& subject_;
  const Settings& settings_;
};

/// The least count up to `failing` for which `fails` holds, given that it holds for `failing`.
/// A wrong cell can heal, so early counts are tried one by one. Later ones are bisected, which
/// ends at a count that fails where the one before it does not.
std::uint64_t first_failing(std::uint64_t failing, const std::function<bool(std::uint64_t)>& fails);

}  // namespace tilelife::detail::verifier
