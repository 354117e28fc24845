#include "verify/checker.hpp"

#include <algorithm>
#include <utility>

namespace tilelife::detail::verifier {

std::optional<Failure> Checker::check(const Trial& trial) const {
  if (subject_.fixed_generations != 1) return check(trial, settings_.expected(trial));
  Trial step{trial.world, trial.board, 1};
  for (std::uint64_t done = 0; done < trial.generations; ++done) {
    Grid next = settings_.expected(step);
    if (std::optional<Failure> failure = check(step, next)) {
      failure->lead_in = done;
      return failure;
    }
    step.board = std::move(next);
  }
  return std::nullopt;
}

std::optional<Failure> Checker::check(const Trial& trial, const Grid& expected) const {
  throw_if_stopped(settings_.stop);
  Answer answer = subject_.run(trial);
  std::optional<Point> cell;
  if (answer.fault == Fault::none) {
    if (answer.cells == expected) return std::nullopt;
    const std::vector<std::uint8_t>& cells = answer.cells.cells;
    const auto wrong = std::ranges::mismatch(cells, expected.cells).in1;
    answer.fault =
        is_unwritten(*wrong, trial.world.rule) ? Fault::unwritten_cell : Fault::wrong_cell;
    cell = expected.position_of(wrong - cells.begin());
  }
  return Failure{.trial = trial, .answer = std::move(answer), .expected = expected, .cell = cell};
}

Failure Checker::earliest(Failure failure) const {
  if (subject_.fixed_generations != 0) return failure;
  Trial shorter = failure.trial;
  first_failing(shorter.generations, [&](std::uint64_t generations) {
    shorter.generations = generations;
    std::optional<Failure> sooner = check(shorter);
    if (!sooner || sooner->answer.fault != failure.answer.fault) return false;
    failure = std::move(*sooner);
    return true;
  });
  return failure;
}

bool Checker::repeats(const Failure& failure) const {
  for (int runs = subject_.costly ? 6 : 12; runs > 0; --runs) {
    const std::optional<Failure> again = check(failure.trial, failure.expected);
    if (!again || again->answer.cells != failure.answer.cells) return false;
  }
  return true;
}

std::uint64_t first_failing(std::uint64_t failing,
                            const std::function<bool(std::uint64_t)>& fails) {
  constexpr std::uint64_t kOneByOne = 32;
  for (std::uint64_t passing = 0; passing + 1 < failing;) {
    const std::uint64_t next = passing + (passing < kOneByOne ? 1 : (failing - passing) / 2);
    (fails(next) ? failing : passing) = next;
  }
  return failing;
}

}  // namespace tilelife::detail::verifier
