// Kernels that advance the same number of generations, whatever they are asked for.

#include <functional>
#include <numeric>

#include "verify/diagnosis/investigate.hpp"

namespace tilelife::detail::verifier {
namespace {

std::size_t count_differences(const Grid& a, const Grid& b) {
  return std::transform_reduce(a.cells.begin(), a.cells.end(), b.cells.begin(), std::size_t{0},
                               std::plus(), std::not_equal_to());
}

}  // namespace

bool runs_whole_count(const Subject& subject, const std::vector<Case>& cases,
                      const Settings& settings) {
  if (settings.generations <= 1) return false;
  for (const Case& entry : cases) {
    const Trial whole{entry.world, entry.draw(entry.size), settings.generations};
    const Grid after_one = settings.expected({whole.world, whole.board, 1});
    const Grid after_all = settings.expected(whole);
    if (after_one == after_all) continue;
    // The nearer wins, so that a program with a bug is still judged at the count that it runs.
    const Answer answer = subject.run(whole);
    return answer.fault == Fault::none &&
           count_differences(answer.cells, after_all) < count_differences(answer.cells, after_one);
  }
  return false;
}

std::optional<std::uint64_t> find_fixed_count(const Checker& checker, const World& world) {
  constexpr double kMostUpdates = 2e7;
  const Settings& settings = checker.settings();
  const Shape size = settings.sizes_in(world).fit({96, 96});  // Its soup is slow to settle.
  require_room(size);
  if (static_cast<double>(size.area() * world.cost()) > kMostUpdates / 2) return std::nullopt;
  Trial step{world, in_random_states(soup(size, 0.4, 1), world.rule, 1), 1};
  const Answer answer = checker.subject().run(step);
  if (answer.fault != Fault::none) return std::nullopt;
  const auto most =
      static_cast<std::uint64_t>(kMostUpdates / static_cast<double>(size.area() * world.cost()));
  for (std::uint64_t count = 1; count <= std::min<std::uint64_t>(most, 2000); ++count) {
    Grid next = settings.expected(step);
    if (next == step.board) break;  // Every later count would match as well.
    if (next == answer.cells) return count > 1 ? std::optional(count) : std::nullopt;
    step.board = std::move(next);
  }
  return std::nullopt;
}

}  // namespace tilelife::detail::verifier
