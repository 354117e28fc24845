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

struct Planner {
  /// The boards take the teams in turn, and the large boards take the largest.
  [[nodiscard]] std::vector<Job> one_team_a_board() const {
    std::vector<Team> all = teams.usual;
    all.insert(all.end(), teams.large.begin(), teams.large.end());
    std::vector<Job> jobs;
    for (std::size_t board = 0; board < cases.size(); ++board) {
      const std::vector<Team>& choice = is_short(board) ? all : teams.usual;
      jobs.push_back(
          job(board, cases[board].is_large ? all.back() : choice[board % choice.size()], true));
    }
    return jobs;
  }

  /// Every board gets the usual teams. The suite's boards then take the large teams in turn.
  [[nodiscard]] std::vector<Job> team_by_team() const {
    std::vector<Job> jobs;
    for (const Team team : teams.usual) {
      for (std::size_t board = 0; board < cases.size(); ++board) {
        jobs.push_back(job(board, team, team == teams.usual.back()));
      }
    }
    const std::size_t turns = teams.large.size();
    for (std::size_t turn = 0; turn < turns; ++turn) {
      for (std::size_t board = 0; board < cases.size(); ++board) {
        const bool has_turn =
            own_boards || turn == (cases[board].is_large ? turns - 1 : board % turns);
        if (has_turn && is_short(board)) jobs.push_back(job(board, teams.large[turn], false));
      }
    }
    return jobs;
  }

  [[nodiscard]] bool is_short(std::size_t board) const {
    return cases[board].generations <= 20 || is_program;
  }

  /// Long runs read nowhere that short ones do not, and large boards are too slow to probe often.
  [[nodiscard]] Job job(std::size_t board, Team team, bool probes_large_board) const {
    const Case& entry = cases[board];
    const bool is_telling =
        entry.is_large ? probes_large_board : entry.generations <= 2 || own_boards;
    return {board, team, is_telling && !is_program};
  }

  const std::vector<Case>& cases;
  Teams teams;
  bool is_program;
  bool own_boards;
};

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
  const bool is_in_this_process = kernel.callable && !settings.isolated;
  const Planner planner{cases, teams_for(kernel, settings, is_in_this_process), kernel.is_program(),
                        !settings.boards.empty()};
  // A program is slow to start, and a callable is often slow to run.
  const bool is_slow = kernel.is_program() || is_in_this_process;
  const bool is_default =
      settings.threads.empty() && settings.ranks.empty() && settings.boards.empty();
  return is_slow && is_default ? planner.one_team_a_board() : planner.team_by_team();
}

}  // namespace tilelife::detail::verifier
