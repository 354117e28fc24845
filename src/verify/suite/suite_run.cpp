#include "verify/suite/suite_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "verify/diagnosis/investigate.hpp"

namespace tilelife::detail::verifier {
namespace {

/// The serial path, the smallest team, and two counts that seldom divide the rows.
constexpr std::array<unsigned, 4> kDefaultThreads{1, 2, 3, 7};

/// The time in the kernel that all the large boards together may take.
constexpr double kSecondsForLargeBoards = 6;

/// A run of fewer cell updates shows the cost of a call rather than the kernel's speed.
constexpr double kTellingUpdates = 5000;

double updates_in(Shape size, std::uint64_t generations) {
  return static_cast<double>(size.area()) * static_cast<double>(generations);
}

/// A long run would start a one-generation program again and again, so it gets only the last step.
void skip_to_last_generation(Case& entry, const Settings& settings) {
  if (entry.generations == 1) return;
  entry.draw = [whole = entry, &settings](Shape size) {
    return settings.expected({whole.world, whole.draw(size), whole.generations - 1});
  };
  entry.name = fmt::format("generation {} of {}", entry.generations - 1, entry.name);
  entry.generations = 1;
}

/// Such as `1 thread` and `1, 2 and 7 threads`.
std::string describe_threads(std::vector<unsigned> counts) {
  const std::string last = counted(counts.back(), "thread");
  counts.pop_back();
  return counts.empty() ? last : fmt::format("{} and {}", fmt::join(counts, ", "), last);
}

class SuiteRun {
 public:
  SuiteRun(const Subjects& subjects, const Settings& settings)
      : subjects_(subjects),
        settings_(settings),
        cases_(make_cases(settings, settings.world(),
                          subjects.costly ? Breadth::brief : Breadth::thorough)) {
    if (subjects.costly && subjects.single_generation && settings.boards.empty()) {
      for (Case& entry : cases_) skip_to_last_generation(entry, settings);
    }
    plan();
  }

  Findings run() {
    try {
      for (std::size_t i = 0; i < jobs_.size(); ++i) {
        if (std::optional<Findings> findings = run(jobs_[i])) return std::move(*findings);
        if (settings_.progress) settings_.progress(i + 1, jobs_.size());
      }
    } catch (const Stopped&) {
      return Findings::stopped(runs_);
    }
    return {.report = success_report(), .runs_passed = runs_};
  }

 private:
  struct Job {
    const Case* entry;
    unsigned threads;
  };

  /// Every board gets every count where that is cheap or was asked for. Otherwise the suite's
  /// boards take the counts in turn, and the large ones take the highest.
  void plan() {
    const bool own_boards = !settings_.boards.empty();
    counts_ = settings_.threads;
    if (counts_.empty()) counts_.assign(kDefaultThreads.begin(), kDefaultThreads.end());
    if (settings_.threads.empty() && own_boards && subjects_.is_in_this_process) counts_ = {0};

    const bool in_turn = settings_.threads.empty() && !own_boards &&
                         (subjects_.costly || subjects_.is_in_this_process);
    if (in_turn) {
      for (const Case& entry : cases_) {
        jobs_.push_back(
            {&entry, entry.is_large ? counts_.back() : counts_[jobs_.size() % counts_.size()]});
      }
      return;
    }
    for (const unsigned threads : counts_) {
      for (const Case& entry : cases_) jobs_.push_back({&entry, threads});
    }
  }

  /// Long runs read nowhere that short ones do not, and large boards are too slow to probe often.
  [[nodiscard]] bool is_probed(const Job& job) const {
    if (!subjects_.probing) return false;
    if (job.entry->is_large) return job.threads == counts_.back();
    return job.entry->generations <= 2 || !settings_.boards.empty();
  }

  /// Whether the kernel, at its best speed so far, has time for this board and the cheaper ones.
  [[nodiscard]] bool can_afford(const Case& entry) const {
    if (!entry.is_large || !seconds_per_update_) return true;
    double updates = 0;
    for (const Job& job : jobs_) {
      if (!job.entry->is_large || job.entry > &entry) continue;
      updates += updates_in(job.entry->size, job.entry->generations) * (is_probed(job) ? 3 : 1);
    }
    const double one_run = *seconds_per_update_ * updates_in(entry.size, entry.generations);
    return *seconds_per_update_ * updates <= kSecondsForLargeBoards &&
           one_run <= settings_.timeout.count() / 4;
  }

  /// The same subject, but its runs update seconds_per_update_.
  Subject timed(Subject subject) {
    subject.run = [this, run = std::move(subject.run)](const Trial& trial) {
      const auto start = std::chrono::steady_clock::now();
      Answer answer = run(trial);
      const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
      const double updates = updates_in(trial.board.size, trial.generations);
      if (updates >= kTellingUpdates) {
        const double cost = time.count() / updates;
        seconds_per_update_ = std::min(seconds_per_update_.value_or(cost), cost);
      }
      return answer;
    };
    return subject;
  }

  std::optional<Findings> run(const Job& job) {
    if (!can_afford(*job.entry)) return std::nullopt;
    const Trial trial = job.entry->trial();
    for (std::uint64_t repeat = 0; repeat < settings_.repeats; ++repeat, ++runs_) {
      std::optional<Findings> findings = check(job, trial, repeat == 0 && is_probed(job));
      if (!findings) continue;
      findings->report += describe_count(job);
      findings->runs_passed = runs_;
      findings->threads = job.threads;
      return findings;
    }
    passed_.emplace(job.entry, job.threads);
    return std::nullopt;
  }

  /// The reference's answers for the large boards are kept, since they take most of its time.
  std::optional<Failure> judge(const Subject& subject, const Case& entry, const Trial& trial) {
    const Checker checker(subject, settings_);
    if (!entry.is_large || subject.single_generation) return checker.check(trial);
    if (!expected_.contains(&entry)) expected_[&entry] = settings_.expected(trial);
    return checker.check(trial, expected_[&entry]);
  }

  std::optional<Findings> check(const Job& job, const Trial& trial, bool probes) {
    const Subject plain = timed(subjects_.plain(job.threads));
    std::optional<Failure> failure = judge(plain, *job.entry, trial);
    // A wrong cell may come from a stray read, which is then the more useful thing to name.
    if (failure ? failure->cell && subjects_.probing : probes) {
      const Subject probing = subjects_.probing(job.threads);
      const Checker checker(probing, settings_);
      std::optional<Failure> stray =
          failure ? checker.check(failure->trial) : judge(probing, *job.entry, trial);
      if (stray && (!failure || stray->answer.fault == Fault::stray_read)) {
        if (failure) stray->lead_in = failure->lead_in;
        return investigate(checker, *job.entry, std::move(*stray));
      }
    }
    if (!failure) return std::nullopt;
    return investigate(Checker(plain, settings_), *job.entry, std::move(*failure));
  }

  [[nodiscard]] std::string describe_count(const Job& job) const {
    if (job.threads == 0) return {};
    std::vector<unsigned> others = counts_;
    std::erase_if(others, [&](unsigned n) { return n == 0 || !passed_.contains({job.entry, n}); });
    return fmt::format("The kernel was given {}.{}\n", counted(job.threads, "thread"),
                       others.empty()
                           ? ""
                           : fmt::format(" It passed that board on {}.", describe_threads(others)));
  }

  [[nodiscard]] std::string success_report() const {
    std::vector<Case> done;
    for (const Case& entry : cases_) {
      const auto passed = [&](unsigned threads) { return passed_.contains({&entry, threads}); };
      if (std::ranges::any_of(counts_, passed)) done.push_back(entry);
    }
    const auto [smallest, largest] =
        std::ranges::minmax_element(done, {}, [](const Case& entry) { return entry.size.area(); });
    std::string sizes = fmt::format("{}x{}", largest->size.width, largest->size.height);
    sizes = smallest->size == largest->size ? "of " + sizes
                                            : fmt::format("from {}x{} to {}", smallest->size.width,
                                                          smallest->size.height, sizes);
    const std::string world = describe(done.front().world);
    const bool one_world = std::ranges::all_of(
        done, [&](const Case& entry) { return describe(entry.world) == world; });
    std::vector<unsigned> counts = counts_;
    std::erase(counts, 0U);

    std::string report = fmt::format(
        "OK: the kernel agrees with the reference{}\non {} {}, for up to {}{}.\n",
        one_world ? fmt::format(" ({})", world) : "", counted(done.size(), "board"), sizes,
        counted(std::ranges::max_element(done, {}, &Case::generations)->generations, "generation"),
        counts.empty() ? "" : ", on " + describe_threads(counts));
    if (done.size() == cases_.size()) return report;
    return report + fmt::format("It is too slow for the {}, which the suite left out.\n",
                                counted(cases_.size() - done.size(), "largest board"));
  }

  const Subjects& subjects_;
  const Settings& settings_;
  std::vector<Case> cases_;
  std::vector<unsigned> counts_;
  std::vector<Job> jobs_;
  std::set<std::pair<const Case*, unsigned>> passed_;
  std::map<const Case*, Grid> expected_;
  std::optional<double> seconds_per_update_;
  std::uint64_t runs_ = 0;
};

}  // namespace

Verdict run_suite(const Subjects& subjects, const Settings& settings) {
  return SuiteRun(subjects, settings).run().verdict();
}

}  // namespace tilelife::detail::verifier
