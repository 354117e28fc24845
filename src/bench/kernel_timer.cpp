#include "bench/kernel_timer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <string>

#include "base/shell_word.hpp"
#include "tilelife/universe.hpp"
#include "verify/verdict.hpp"

namespace tilelife::detail {
namespace {

/// A soup is still busy everywhere after this many generations. Beyond that, a kernel that skips
/// quiet regions would have less to do than a slower one that stops sooner.
constexpr std::uint64_t kLivelyGenerations = 256;

constexpr std::uint64_t kMostGenerations = 1 << 20;

std::string kernel_flags(const verifier::UserKernel& kernel) {
  if (kernel.is_in_library()) {
    return fmt::format("--lib {} --function {}{}", shell_word(kernel.library),
                       shell_word(kernel.function),
                       kernel.layout == CellLayout::bits ? " --layout bits" : "");
  }
  const auto& [command, format, header] = kernel.program;
  return fmt::format("--exec {} --to {}{}", shell_word(command), to_string(format),
                     header.empty() ? "" : " --header " + shell_word(header));
}

/// It gives the kernel the same soup and team.
std::string verify_command(const verifier::UserKernel& kernel, const MeasuredRow& row,
                           std::uint64_t generations, std::uint64_t draw,
                           const BenchSettings& settings) {
  const bool is_the_program = std::string_view(program_invocation_short_name) == "tilelife";
  std::string command =
      fmt::format("{} verify {}", shell_word(is_the_program ? program_invocation_name : "tilelife"),
                  kernel_flags(kernel));
  if (row.rule != Rule()) {
    constexpr std::size_t kLongestSpelling = 400;
    const std::string spelling = to_string(row.rule);
    command += " --rule " + (spelling.size() <= kLongestSpelling ? shell_word(spelling) : "RULE");
  }
  if (settings.boundary() != Boundary::dead) {
    command += " --boundary " + to_string(settings.boundary());
  }
  if (settings.timeout != verifier::kDefaultTimeout) {
    command += fmt::format(" --timeout {}", settings.timeout.count());
  }
  if (kernel.takes("{ranks}")) command += fmt::format(" --ranks {}", row.ranks);
  command += fmt::format(" --threads {} --random {} --seed {} --size {} -g {}", row.threads,
                         settings.density_under(row.rule), settings.seed + draw, describe(row.size),
                         generations);
  return total_threads(row) == 1 ? command : command + " --repeats 10";  // In case it is a race.
}

}  // namespace

void KernelTimer::prepare(const MeasuredRow* before) {
  try {
    measure(1);
    run(0, kComparableGenerations);
    row_.comparable_digest = last_.digest;
    fit_generations(before);
    run(0, row_.generations);
    row_.digest = last_.digest;
    if (last_.used_our_cells) row_.passes = static_cast<double>(row_.generations);
    count_threads();
  } catch (const Failed&) {
  }
}

void KernelTimer::add_timing() {
  try {
    double seconds = 0;
    for (unsigned done = 0; done < row_.runs; ++done) seconds += time_run();
    row_.timings.push_back(seconds / row_.runs);
  } catch (const Failed&) {
  }
}

// A program's timing is the difference of two, so it has to stand well clear of their noise.
double KernelTimer::seconds_wanted() const noexcept {
  return std::max(kSecondsPerTiming, 4 * last_.overhead);
}

// The runs grow gradually, since a call's own cost makes a short one a poor guide.
std::uint64_t KernelTimer::grow(double seconds_allowed, std::uint64_t most) {
  const BenchSettings& settings = study_.settings();
  for (std::uint64_t count = 1;;) {
    const std::uint64_t generations = settings.in_whole_steps(count);
    const double seconds = measure(generations);
    const double wanted = seconds_allowed * seconds_wanted() / kSecondsPerTiming;
    if (seconds >= wanted / 2 || count >= most || generations >= most) return generations;
    const double factor = seconds > wanted / 8 ? wanted / seconds : 8;
    count = std::min(most, generations * std::bit_floor(static_cast<std::uint64_t>(factor)));
  }
}

void KernelTimer::fit_generations(const MeasuredRow* before) {
  const BenchSettings& settings = study_.settings();
  row_.generations = settings.generations;
  if (settings.generations != 0) return;
  // A program is too slow to start again and again, and a board is chosen for its future.
  const bool has_one_run = kernel_.is_program() || settings.board;
  if (before != nullptr && !has_one_run) {
    // A call has a cost of its own, so a curve keeps to one count unless that takes ten times
    // longer.
    row_.generations = grow(10 * kSecondsPerTiming, before->generations);
  } else {
    row_.generations = grow(kSecondsPerTiming, has_one_run ? kMostGenerations : kLivelyGenerations);
  }
  if (!has_one_run) row_.runs = runs_to_fill(last_.seconds);
}

// The run grows until it is long enough to be seen, however short the row's own runs are.
ThreadActivity KernelTimer::watch() {
  for (std::uint64_t generations = row_.generations * row_.runs;;) {
    const std::uint64_t draw = study_.next_draw();
    const Pattern start = study_.cells_of(row_, draw);
    verifier::Answer answer;
    verifier::Timing timing;
    ThreadActivity activity = watch_threads(kernel_.callable && !study_.settings().isolated, [&] {
      answer = runner_.time(start, generations + 1, patience(generations), timing);
    });
    if (answer.fault != Fault::none) give_up(answer, generations + 1, draw);
    const double wanted = std::max(2 * kSecondsPerTiming, seconds_wanted());
    const double shortfall = wanted / std::max(timing.seconds, wanted / 16);
    if (shortfall < (activity.threads != 0 ? 2 : 0.5) || generations >= kMostGenerations)
      return activity;
    generations *= std::max<std::uint64_t>(2, static_cast<std::uint64_t>(shortfall));
  }
}

void KernelTimer::count_threads() {
  const ThreadActivity activity = watch();
  BenchResults& results = study_.results();
  if (!activity.mpi_library.empty()) results.mpi_library = activity.mpi_library;
  if (row_.ranks > 1 && 4 * activity.threads <= 3 * row_.ranks) {
    results.nodes = 0;  // The other ranks may be anywhere.
    row_.is_elsewhere = true;
  } else {
    row_.threads_used = (activity.threads + row_.ranks / 2) / row_.ranks;
  }
}

double KernelTimer::time_run() {
  for (int tries = 0; tries < 3; ++tries) {
    const double seconds = measure(row_.generations);
    if (seconds > last_.overhead / 4) return seconds;
    if (!kernel_.is_program()) return 1e-9;  // It was quicker than the clock.
  }
  row_.fail(Fault::unmeasurable,
            fmt::format("On {}, {} took too little time to tell from its start-up of {:.2g} s. "
                        "Choose more generations or a larger board",
                        describe(row_.size), verifier::counted(row_.generations, "generation"),
                        last_.overhead));
  throw Failed{};
}

double KernelTimer::measure(std::uint64_t generations) {
  run(study_.next_draw(), generations + 1);
  return last_.seconds;
}

// A run may take far longer than the last one suggests, and its board must be written and read.
verifier::Patience KernelTimer::patience(std::uint64_t generations) const {
  const double likely = last_.overhead + seconds_per_generation_ * static_cast<double>(generations);
  const double per_cell = kernel_.is_program() ? 1e-6 : 2e-8;
  return {study_.settings().timeout +
          std::chrono::duration<double>(4 * likely + per_cell * cells_in(row_.size))};
}

void KernelTimer::run(std::uint64_t draw, std::uint64_t generations) {
  const Pattern start = study_.cells_of(row_, draw);
  const verifier::Answer answer = runner_.time(start, generations, patience(generations), last_);
  if (answer.fault != Fault::none) give_up(answer, generations, draw);
  if (generations > 1) {
    // Where a program's generations vanish in its noise, they may still have cost this much.
    seconds_per_generation_ =
        std::max(last_.seconds, last_.overhead / 4) / static_cast<double>(generations - 1);
  }
  Universe expected(start, Options().set_threads(1).set_max_memory(study_.cap().bytes()));
  expected.step(generations);
  if (last_.digest == expected.digest()) return;
  give_up({Fault::wrong_cell,
           "gave the wrong cells after " + verifier::counted(generations, "generation")},
          generations, draw);
}

void KernelTimer::give_up(const verifier::Answer& answer, std::uint64_t generations,
                          std::uint64_t draw) {
  const BenchSettings& settings = study_.settings();
  const std::uint64_t step = kernel_.is_program()        ? 0
                             : kernel_.takes_generations ? settings.step
                                                         : 1;
  const std::uint64_t one_call = step == 0 ? generations : std::min(generations, step);
  const verifier::Team team{row_.threads, kernel_.takes("{ranks}") ? row_.ranks : 0};
  const std::string advice = kernel_.callable || settings.board
                                 ? ", verify it with those cells and threads"
                                 : ": " + verify_command(kernel_, row_, one_call, draw, settings);
  row_.fail(answer.fault,
            answer.fault == Fault::unloadable
                ? answer.detail
                : fmt::format("On {} with {}, it {}. To find the fault{}", describe(row_.size),
                              describe(team), answer.detail, advice));
  throw Failed{};
}

}  // namespace tilelife::detail
