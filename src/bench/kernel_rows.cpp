#include "bench/kernel_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <map>
#include <string>
#include <string_view>
#include <tuple>

#include "base/shell_word.hpp"
#include "bench/kernel_timer.hpp"
#include "bench/probes.hpp"
#include "tilelife/universe.hpp"
#include "verify/verdict.hpp"

namespace tilelife::detail {
namespace {

/// The digests that tilelife gives, which many rows share.
class ExpectedDigests {
 public:
  explicit ExpectedDigests(const Study& study) : study_(study) {}

  std::uint64_t after(const MeasuredRow& row, std::uint64_t generations) {
    const auto [entry, is_new] = known_.try_emplace({row.size.width, row.size.height, generations});
    if (is_new) {
      Universe universe(study_.soup_of(row.size, row.rule),
                        Options().set_threads(1).set_max_memory(study_.cap().bytes()));
      universe.step(generations);
      entry->second = universe.digest();
    }
    return entry->second;
  }

 private:
  const Study& study_;
  std::map<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>, std::uint64_t> known_;
};

/// It gives the kernel the same board and threads.
std::string verify_command(const verifier::UserKernel& kernel, const MeasuredRow& row,
                           std::uint64_t generations, const BenchSettings& settings) {
  const bool is_the_program = std::string_view(program_invocation_short_name) == "tilelife";
  std::string command =
      fmt::format("{} verify --lib {} --function {}",
                  shell_word(is_the_program ? program_invocation_name : "tilelife"),
                  shell_word(kernel.library), shell_word(kernel.name));
  if (kernel.layout == CellLayout::bits) command += " --layout bits";
  if (row.rule != Rule()) command += " --rule " + shell_word(to_string(row.rule));
  if (settings.boundary() != Boundary::dead)
    command += " --boundary " + to_string(settings.boundary());
  if (settings.timeout != kDefaultBenchTimeout) {
    command += fmt::format(" --timeout {}", settings.timeout.count());
  }
  command += fmt::format(" --threads {} --random {} --size {} -g {}", row.threads, kSoupDensity,
                         describe(row.size), generations);
  return row.threads == 1 ? command : command + " --repeats 10";  // In case it is a race.
}

/// One row's runs, each of which is checked.
class KernelRow {
 public:
  KernelRow(const Study& study, const verifier::UserKernel& kernel, MeasuredRow& row,
            ExpectedDigests& expected)
      : settings_(study.settings()),
        kernel_(kernel),
        row_(row),
        expected_(expected),
        timer_(kernel, study.soup_of(row.size, row.rule), row.threads, settings_) {}

  /// Runs the row's generations, or fewer if they would take over `seconds`.
  void measure(double seconds) {
    // The first run also pays for the threads and the pages.
    if (!run(1) || !run(kComparableGenerations)) return;
    row_.comparable_digest = last_.digest;
    if (settings_.generations == 0 && !fit_generations(seconds)) return;
    if (row_.generations != last_generations_ && !run(row_.generations)) return;
    row_.digest = last_.digest;

    ProcessorTime used;
    while (row_.timings.size() < settings_.repeats) {
      if (!run(row_.generations)) return;
      row_.timings.push_back(last_.seconds);
      used.this_thread += last_.processor_time.this_thread;
      used.other_threads += last_.processor_time.other_threads;
    }
    // Other threads' time may be counted only at the scheduler's ticks, so a short run says
    // nothing.
    const bool is_serial = used.this_thread > 0.02 && used.other_threads < 0.01 * used.this_thread;
    row_.threads_used = is_serial ? 1 : row_.threads;
    row_.passes = static_cast<double>(row_.generations);
  }

 private:
  /// Lengthens the runs gradually, since a call's own cost makes a short one a poor guide.
  bool fit_generations(double seconds) {
    for (;;) {
      const double growth = std::min(8.0, seconds / last_.seconds);
      const auto fitting = static_cast<std::uint64_t>(
          std::max(1.0, growth * static_cast<double>(last_generations_)));
      const std::uint64_t next = fitting >= row_.generations
                                     ? row_.generations
                                     : settings_.in_whole_steps(std::bit_floor(fitting));
      if (next <= last_generations_) {
        row_.generations = next;
        return true;
      }
      if (!run(next)) return false;
    }
  }

  bool run(std::uint64_t generations) {
    // A run may take far longer than the last one suggests, and its board must be drawn and read.
    const double likely = last_.seconds * static_cast<double>(generations) /
                          static_cast<double>(std::max<std::uint64_t>(last_generations_, 1));
    const std::chrono::duration<double> grace(4 * likely + 2e-8 * cells_in(row_.size));
    verifier::Answer answer = timer_.run(generations, settings_.timeout + grace, last_);
    last_generations_ = generations;
    if (answer.fault == Fault::none && last_.digest != expected_.after(row_, generations)) {
      answer = {Fault::wrong_cell, fmt::format("gave the wrong cells after {}",
                                               verifier::counted(generations, "generation"))};
    }
    if (answer.fault == Fault::none) return true;

    row_.fault = answer.fault;
    row_.timings.clear();
    row_.complaint = fmt::format("On {} with {}, it {}. ", describe(row_.size),
                                 verifier::counted(row_.threads, "thread"), answer.detail);
    const std::uint64_t one_call =
        timer_.step() == 0 ? generations : std::min(generations, timer_.step());
    row_.complaint +=
        kernel_.is_in_library()
            ? "To find the fault: " + verify_command(kernel_, row_, one_call, settings_)
            : "To find the fault, verify it with that size and thread count";
    return false;
  }

  const BenchSettings& settings_;
  const verifier::UserKernel& kernel_;
  MeasuredRow& row_;
  ExpectedDigests& expected_;
  KernelTimer timer_;
  KernelTiming last_;
  std::uint64_t last_generations_ = 0;
};

/// Each hang costs a whole timeout, so after two, larger boards and teams are not tried.
bool is_bound_to_hang(const std::vector<MeasuredRow>& rows, const MeasuredRow& row) {
  return 2 <= std::ranges::count_if(rows, [&](const MeasuredRow& other) {
           return other.kernel == row.kernel && other.fault == Fault::timeout &&
                  other.threads <= row.threads && cells_in(other.size) <= cells_in(row.size);
         });
}

}  // namespace

void measure_kernel_rows(Study& study) {
  const BenchSettings& settings = study.settings();
  if (settings.kernels.empty()) return;
  for (const verifier::UserKernel& kernel : settings.kernels) {
    KernelTimer(kernel, {}, 1, settings).require_loadable();
  }
  const double ceiling = measure_ceiling(kernels_for(""));
  ExpectedDigests expected(study);
  std::vector<MeasuredRow>& rows = study.results().rows;
  const MeasuredRow* last_timed = nullptr;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const verifier::UserKernel* const kernel = study.results().kernel_of(rows[i]);
    if (kernel == nullptr) continue;
    MeasuredRow& row = study.begin_row(i);
    row.ceiling = ceiling;
    if (is_bound_to_hang(rows, row)) {
      row.fault = Fault::timeout;
      row.complaint = fmt::format("On {} it was not run, having hung twice", describe(row.size));
      continue;
    }
    // A curve keeps to one count of generations, unless more threads slow the kernel down tenfold.
    const bool continues_curve = last_timed != nullptr && on_same_curve(*last_timed, row);
    if (continues_curve) row.generations = last_timed->generations;
    KernelRow(study, *kernel, row, expected)
        .measure(study.seconds_wanted(row.base_size) * (continues_curve ? 10 : 1));
    if (row.is_timed()) last_timed = &row;
  }
}

}  // namespace tilelife::detail
