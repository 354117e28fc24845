#pragma once

// A function, a callable and a program are three ways to run one kernel. The suite checks a Runner
// and a study times it, and neither needs to know which way it is.

#include <cstdint>
#include <memory>
#include <string>

#include "verify/runners/guarded_call.hpp"
#include "verify/runners/user_kernel.hpp"
#include "verify/settings.hpp"

namespace tilelife::detail::verifier {

struct Timing {
  double seconds = 0;        ///< For all the generations but the first. Noise can make it negative.
  double overhead = 0;       ///< A program's time for start-up and files, which `seconds` lacks.
  std::uint64_t digest = 0;  ///< Of the cells at the end.
  bool used_our_cells = false;  ///< So the size of what it read and wrote is known.
};

struct RunnerOptions {
  Team team;
  bool isolated = false;   ///< A callable runs in a forked copy of this process.
  bool is_timed = false;   ///< The kernel is to run as it would in real use, and alone.
  bool pinned = false;     ///< OpenMP's threads stay on their processors.
  std::uint64_t step = 0;  ///< The most generations in one timed call; 0 for all.
};

/// Only a kernel in another process is held to the patience.
class Runner {
 public:
  virtual ~Runner() = default;

  /// Starts the kernel's process, if it keeps one, sooner than the first run would.
  [[nodiscard]] virtual Answer start(const Patience& /*patience*/) { return {}; }

  /// Ends that process. The next run starts another.
  virtual void stop() {}

  /// A program has buffers of its own, and ignores `margins`.
  [[nodiscard]] virtual Answer run(const Trial& trial, Margins margins,
                                   const Patience& patience) = 0;

  /// Fills in `timing`, unless it returns a fault. The first generation is not timed, since it also
  /// pays for starting processes and threads, touching pages and compiling for a device.
  [[nodiscard]] virtual Answer time(const Pattern& start, std::uint64_t generations,
                                    const Patience& patience, Timing& timing) = 0;
};

// The kernel must outlive its runner.

std::unique_ptr<Runner> make_function_runner(const UserKernel& kernel,
                                             const RunnerOptions& options);
std::unique_ptr<Runner> make_program_runner(const UserKernel& kernel, const RunnerOptions& options);

inline std::unique_ptr<Runner> make_runner(const UserKernel& kernel, const RunnerOptions& options) {
  return (kernel.is_program() ? make_program_runner : make_function_runner)(kernel, options);
}

/// What a program is given to read for this trial.
std::string program_input(const UserKernel& kernel, const Trial& trial, Team team);

}  // namespace tilelife::detail::verifier
