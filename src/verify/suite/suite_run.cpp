#include "verify/suite/suite_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/stopwatch.hpp"
#include "verify/diagnosis/investigate.hpp"
#include "verify/runners/kernel_process.hpp"
#include "verify/suite/plan.hpp"

namespace tilelife::detail::verifier {
namespace {

/// The time in the kernel that all the large boards together may take.
constexpr double kSecondsForLargeBoards = 6;

/// A run of fewer cell updates shows the cost of a call rather than the kernel's speed.
constexpr double kTellingUpdates = 5000;

/// Such as `1 thread` and `1, 2 and 7 threads`.
std::string describe_counts(std::vector<unsigned> counts, std::string_view noun) {
  const std::string last = counted(counts.back(), noun);
  counts.pop_back();
  return counts.empty() ? last : fmt::format("{} and {}", fmt::join(counts, ", "), last);
}

std::vector<unsigned> counts_among(const std::set<Team>& teams, unsigned Team::*member) {
  std::set<unsigned> counts;
  for (const Team& team : teams) counts.insert(team.*member);
  counts.erase(0);
  return {counts.begin(), counts.end()};
}

/// Empty if the counts were left alone.
std::string describe_teams(const std::set<Team>& teams) {
  const std::vector<unsigned> threads = counts_among(teams, &Team::threads);
  const std::vector<unsigned> ranks = counts_among(teams, &Team::ranks);
  std::vector<std::string> parts;
  if (!ranks.empty()) parts.push_back(describe_counts(ranks, "rank"));
  if (!threads.empty()) parts.push_back(describe_counts(threads, "thread"));
  return fmt::to_string(fmt::join(parts, " of "));
}

class SuiteRun {
 public:
  SuiteRun(const UserKernel& kernel, const Settings& settings)
      : kernel_(kernel),
        settings_(settings),
        cases_(make_cases(settings, settings.world(),
                          kernel.is_program() ? Breadth::brief : Breadth::thorough)),
        jobs_(plan_jobs(cases_, kernel, settings)),
        fixed_generations_(kernel.takes_generations ? 0 : 1) {
    for (const Case& entry : cases_) kernel.require_fit_for(entry.world.rule);
  }

  Findings run() {
    try {
      if (kernel_.is_program() && !kernel_.takes_generations) learn_generations();
      for (std::size_t i = 0; i < jobs_.size(); ++i) {
        if (std::optional<Findings> findings = run(jobs_[i])) return std::move(*findings);
        if (settings_.progress) settings_.progress(i + 1, jobs_.size());
      }
    } catch (const Stopped&) {
      return Findings::stopped(runs_);
    }
    return success();
  }

 private:
  void learn_generations() {
    join(jobs_.front().team);
    if (runs_whole_count(plain(), cases_, settings_)) fixed_generations_ = settings_.generations;
    fix_generations(cases_, fixed_generations_, settings_);
    jobs_ = plan_jobs(cases_, kernel_, settings_);
  }

  /// A library may read its thread count once, when it is loaded, so each team gets a new runner.
  void join(Team team) {
    if (runner_ && team == team_) return;
    runner_ = make_runner(kernel_, {.team = team, .isolated = settings_.isolated});
    team_ = team;
  }

  /// Its runs update seconds_per_update_.
  Subject plain() {
    const auto run = [this](const Trial& trial) {
      const Stopwatch stopwatch;
      Answer answer = runner_->run(trial, Margins::marked,
                                   settings_.patience(trial.board.size, trial.generations));
      const double updates =
          static_cast<double>(trial.board.size.area()) * static_cast<double>(trial.generations);
      if (updates >= kTellingUpdates) {
        const double cost = stopwatch.seconds() / updates;
        seconds_per_update_ = std::min(seconds_per_update_.value_or(cost), cost);
      }
      return answer;
    };
    return {run, fixed_generations_, kernel_.is_program()};
  }

  Subject probing() {
    return {[this](const Trial& trial) { return probe_margins(*runner_, trial, settings_); },
            fixed_generations_};
  }

  /// Whether the kernel, at its best speed so far, has time for this board and the cheaper ones.
  [[nodiscard]] bool can_afford(std::size_t board) const {
    const Case& entry = cases_[board];
    if (!entry.is_large || !seconds_per_update_) return true;
    double updates = 0;
    for (const Job& job : jobs_) {
      if (!cases_[job.board].is_large || job.board > board) continue;
      updates += cases_[job.board].updates() * (job.is_probed ? 3 : 1);
    }
    const Patience patience = settings_.patience(entry.size, entry.generations);
    return *seconds_per_update_ * updates <= kSecondsForLargeBoards &&
           *seconds_per_update_ * entry.updates() <= patience.timeout.count() / 4;
  }

  std::optional<Findings> run(const Job& job) {
    if (!can_afford(job.board)) return std::nullopt;
    join(job.team);
    const Trial trial = cases_[job.board].trial();
    for (std::uint64_t repeat = 0; repeat < settings_.repeats; ++repeat, ++runs_) {
      std::optional<Findings> findings = check(job.board, trial, repeat == 0 && job.is_probed);
      if (!findings) continue;
      if (findings->fault != Fault::unloadable) {
        findings->report += describe_team(job);
        if (runs_ == 0 && findings->mistake == Mistake::none) add_hint(trial, *findings);
      }
      findings->runs_passed = runs_;
      findings->team = job.team;
      return findings;
    }
    passed_[job.board].insert(job.team);
    return std::nullopt;
  }

  /// The reference's answers for the costly boards are kept, since they take most of its time.
  std::optional<Failure> judge(const Subject& subject, std::size_t board, const Trial& trial) {
    const Checker checker(subject, settings_);
    const bool is_costly = settings_.boards.empty() && cases_[board].updates() > 1e5;
    if (!is_costly || fixed_generations_ == 1) return checker.check(trial);
    if (!expected_.contains(board)) expected_[board] = settings_.expected(trial);
    return checker.check(trial, expected_[board]);
  }

  std::optional<Findings> check(std::size_t board, const Trial& trial, bool probes) {
    const Subject subject = plain();
    std::optional<Failure> failure = judge(subject, board, trial);
    if (failure && failure->answer.fault == Fault::unloadable) {
      const Answer& answer = failure->answer;
      return Findings{.fault = Fault::unloadable,
                      .report = fmt::format("{}: {}.\n{}", heading(answer.fault), answer.detail,
                                            answer.evidence)};
    }
    // A wrong cell may come from a stray read, which is then the more useful thing to name.
    if (failure ? failure->cell && !kernel_.is_program() : probes) {
      const Subject prober = probing();
      const Checker checker(prober, settings_);
      std::optional<Failure> stray =
          failure ? checker.check(failure->trial) : judge(prober, board, trial);
      if (stray && (!failure || stray->answer.fault == Fault::stray_read)) {
        if (failure) stray->lead_in = failure->lead_in;
        return investigate(checker, cases_[board], std::move(*stray));
      }
    }
    if (!failure) return std::nullopt;
    return investigate(Checker(subject, settings_), cases_[board], std::move(*failure));
  }

  /// A kernel that fails its very first board may only have been called in the wrong way.
  void add_hint(const Trial& trial, Findings& findings) {
    const Subject subject = plain();
    const bool takes_soups = settings_.boards.empty() || kernel_.is_program();
    const std::optional<std::uint64_t> count =
        findings.cell && takes_soups ? find_fixed_count(Checker(subject, settings_), trial.world)
                                     : std::nullopt;
    if (count && count != fixed_generations_) {
      findings.mistake = Mistake::extra_generation;
      findings.report +=
          fmt::format("\nAsked for 1 generation, the kernel ran {}.{}\n\n", *count,
                      kernel_.is_program() && !kernel_.takes_generations
                          ? fmt::format(" If it always does, verify it with -g {}.", *count)
                          : "");
    } else if (kernel_.is_program()) {
      findings.report += fmt::format(
          "\nThe program failed its first board, so it may expect another format. See --to (such "
          "as\n--to spaced), --header, {{input}} and {{output}}.\n{}\n",
          excerpt(fmt::format("It was given that board as '{}'", to_string(kernel_.program.format)),
                  program_input(kernel_, trial, team_), /*from_end=*/false));
    }
  }

  [[nodiscard]] std::string describe_team(const Job& job) {
    if (job.team == Team{}) return {};
    const std::string others = describe_teams(passed_[job.board]);
    return fmt::format("The kernel was given {}.{}\n", describe(job.team),
                       others.empty() ? "" : fmt::format(" It passed that board on {}.", others));
  }

  [[nodiscard]] Findings success() const {
    std::vector<Case> done;
    std::set<Team> teams;
    for (const auto& [board, passed] : passed_) {
      done.push_back(cases_[board]);
      teams.insert(passed.begin(), passed.end());
    }
    const auto [smallest, largest] =
        std::ranges::minmax(done, {}, [](const Case& entry) { return entry.size.area(); });
    const Coverage coverage{
        .boards = done.size(),
        .boards_left_out = cases_.size() - done.size(),
        .largest_board = {static_cast<std::uint64_t>(largest.size.width),
                          static_cast<std::uint64_t>(largest.size.height)},
        .max_generations = std::ranges::max(done, {}, &Case::generations).generations,
        .thread_counts = counts_among(teams, &Team::threads),
        .rank_counts = counts_among(teams, &Team::ranks)};

    std::string sizes = fmt::format("{}x{}", largest.size.width, largest.size.height);
    sizes = smallest.size == largest.size
                ? "of " + sizes
                : fmt::format("from {}x{} to {}", smallest.size.width, smallest.size.height, sizes);
    const std::string world = describe(done.front().world);
    const bool one_world = std::ranges::all_of(
        done, [&](const Case& entry) { return describe(entry.world) == world; });
    const std::string counts = describe_teams(teams);
    std::string report = fmt::format(
        "OK: the kernel agrees with the reference{}\non {} {}, for {} {}{}.\n",
        one_world ? fmt::format(" ({})", world) : "", counted(done.size(), "board"), sizes,
        fixed_generations_ > 1 ? "exactly" : "up to",
        counted(coverage.max_generations, "generation"), counts.empty() ? "" : ",\non " + counts);
    if (coverage.boards_left_out != 0) {
      report += fmt::format("It is too slow for the {}, which the suite left out.\n",
                            counted(coverage.boards_left_out, "largest board"));
    }
    return {.report = report, .runs_passed = runs_, .coverage = coverage};
  }

  const UserKernel& kernel_;
  const Settings& settings_;
  std::vector<Case> cases_;
  std::vector<Job> jobs_;
  std::uint64_t fixed_generations_;
  std::unique_ptr<Runner> runner_;
  Team team_;
  std::map<std::size_t, std::set<Team>> passed_;
  std::map<std::size_t, Grid> expected_;
  std::optional<double> seconds_per_update_;
  std::uint64_t runs_ = 0;
};

}  // namespace

Verdict run_suite(const UserKernel& kernel, const Settings& settings) {
  return SuiteRun(kernel, settings).run().verdict();
}

}  // namespace tilelife::detail::verifier
