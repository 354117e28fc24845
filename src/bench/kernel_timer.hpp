#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>

#include "bench/settings.hpp"
#include "parallel/kernel_threads.hpp"
#include "platform/host.hpp"
#include "tilelife/pattern.hpp"
#include "verify/runners/worker.hpp"

namespace tilelife::detail {

struct KernelTiming {
  double seconds = 0;
  ProcessorTime processor_time;
  std::uint64_t digest = 0;
};

/// Times a user's kernel on one board and thread count: in a worker for a library or if the
/// settings say so, and otherwise here. Every run starts from the soup, so each can be checked.
class KernelTimer {
 public:
  /// The kernel and the settings must outlive it.
  KernelTimer(const verifier::UserKernel& kernel, Pattern soup, unsigned threads,
              const BenchSettings& settings);
  KernelTimer(const KernelTimer&) = delete;
  KernelTimer& operator=(const KernelTimer&) = delete;
  ~KernelTimer();

  /// Errors: bad_input if the library cannot be loaded or lacks the function.
  void require_loadable();

  /// Fills in `timing`, unless it returns a fault. Only a worker is held to the timeout.
  [[nodiscard]] verifier::Answer run(std::uint64_t generations,
                                     std::chrono::duration<double> timeout, KernelTiming& timing);

  /// The most generations that the kernel is asked for at once; 0 for all.
  [[nodiscard]] std::uint64_t step() const noexcept {
    return kernel_.single_generation ? 1 : settings_.step;
  }

 private:
  struct Boards;

  verifier::Answer run_here(const verifier::UserKernel::Call& call, std::uint64_t generations,
                            KernelTiming& timing);

  const verifier::UserKernel& kernel_;
  Pattern soup_;
  unsigned threads_;
  const BenchSettings& settings_;
  KernelThreads threads_here_;
  std::unique_ptr<Boards> boards_;  // Made by the process that runs the kernel.
  std::optional<verifier::Worker> worker_;
};

}  // namespace tilelife::detail
