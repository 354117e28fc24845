#include "verify/suite/plan.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace tilelife::detail::verifier {
namespace {

struct Teams {
  std::vector<Team> usual;

  /// For short runs alone, because many threads on a few processors are slow at each barrier.
  std::vector<Team> large;
};

Teams teams_for(const UserKernel& kernel, const Settings& settings, bool is_in_this_process) {
  const bool takes_ranks = kernel.takes("{ranks}");
  if (!takes_ranks && !settings.ranks.empty()) {
    fail(ErrorKind::bad_input, "ranks were given, but the kernel is no command with {{ranks}}");
  }
  std::vector<unsigned> threads = settings.threads;
  if (threads.empty() && !takes_ranks) {
    if (!settings.boards.empty() && is_in_this_process) return {{Team{}}};
    // The serial path, the smallest team, and two counts that seldom divide the rows. Then counts
    // that form grids of tiles, of which the last also overflows a table for 8, 16 or 32 threads.
    return {{{1}, {2}, {3}, {7}}, {{4}, {6}, {9}, {36}}};
  }
  if (threads.empty()) threads = kernel.takes("{threads}") ? std::vector{1U, 3U} : std::vector{1U};
  std::vector<unsigned> ranks = takes_ranks ? settings.ranks : std::vector{0U};
  if (ranks.empty()) ranks = {1, 2, 3, 4, 6, 9};
  Teams teams;
  for (const unsigned count : ranks) {
    for (const unsigned each : threads) teams.usual.push_back({each, count});
  }
  return teams;
}

}  // namespace

void fix_generations(std::vector<Case>& cases, std::uint64_t generations,
                     const Settings& settings) {
  if (!settings.boards.empty()) return;
  if (generations > 1) {
    constexpr double kMostUpdates = 4e6;  // In a run that even a slow program has time for.
    for (Case& entry : cases) {
      entry.generations = generations;
      entry.is_large |= entry.updates() > kMostUpdates && &entry != &cases.front();
    }
    std::ranges::stable_sort(cases.begin() + 1, cases.end(), {}, &Case::updates);
    return;
  }
  // A long run would start the program again and again, so it gets only the last step.
  for (Case& entry : cases) {
    if (entry.generations == 1) continue;
    entry.draw = [whole = entry, &settings](Shape size) {
      return settings.expected({whole.world, whole.draw(size), whole.generations - 1});
    };
    entry.name = fmt::format("generation {} of {}", entry.generations - 1, entry.name);
    entry.generations = 1;
  }
}

std::vector<Job> plan_jobs(const std::vector<Case>& cases, const UserKernel& kernel,
                           const Settings& settings) {
  constexpr std::uint64_t kLongestShortRun = 20;
  const bool is_in_this_process = kernel.callable && !settings.isolated;
  const bool own_boards = !settings.boards.empty();
  const Teams teams = teams_for(kernel, settings, is_in_this_process);
  std::vector<Team> all = teams.usual;
  all.insert(all.end(), teams.large.begin(), teams.large.end());

  std::vector<Job> jobs;
  const auto add = [&](std::size_t board, Team team, bool is_last_team) {
    // Long runs read nowhere that short ones do not, and large boards are too slow to probe often.
    const Case& entry = cases[board];
    const bool is_telling = entry.is_large ? is_last_team : entry.generations <= 2 || own_boards;
    jobs.push_back({board, team, is_telling && !kernel.is_program()});
  };
  const auto is_short = [&](std::size_t board) {
    return cases[board].generations <= kLongestShortRun || kernel.is_program();
  };

  // A program is slow to start, and a callable is often slow to run. So the suite's boards take the
  // teams in turn, and the large boards take the largest.
  const bool chose_teams = !settings.threads.empty() || !settings.ranks.empty();
  if (!chose_teams && !own_boards && (kernel.is_program() || is_in_this_process)) {
    for (std::size_t board = 0; board < cases.size(); ++board) {
      const std::vector<Team>& choice = is_short(board) ? all : teams.usual;
      add(board, cases[board].is_large ? all.back() : choice[board % choice.size()], true);
    }
    return jobs;
  }
  for (const Team team : teams.usual) {
    for (std::size_t board = 0; board < cases.size(); ++board) {
      add(board, team, team == teams.usual.back());
    }
  }
  for (std::size_t turn = 0; turn < teams.large.size(); ++turn) {
    for (std::size_t board = 0; board < cases.size(); ++board) {
      const std::size_t last = teams.large.size() - 1;
      const bool has_turn = turn == (cases[board].is_large ? last : board % (last + 1));
      if (is_short(board) && (own_boards || has_turn)) add(board, teams.large[turn], false);
    }
  }
  return jobs;
}

}  // namespace tilelife::detail::verifier
