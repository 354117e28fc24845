#include "bench/kernel_timer.hpp"

#include <string>
#include <string_view>
#include <utility>

#include "bench/probes.hpp"
#include "platform/child_process.hpp"
#include "verify/runners/guarded_call.hpp"
#include "verify/runners/kernel_board.hpp"

namespace tilelife::detail {

/// The kernel is the first to touch the pages that it writes, so they land near its threads. The
/// margins are alive, so a kernel that counts cells beyond the board is found out.
struct KernelTimer::Boards {
  Boards(verifier::Shape size, CellLayout layout)
      : soup(size, layout, verifier::KernelBoard::live_byte(layout)),
        odd(size, layout, verifier::KernelBoard::live_byte(layout)),
        even(size, layout, verifier::KernelBoard::live_byte(layout)) {}

  verifier::KernelBoard soup;
  verifier::KernelBoard odd;  ///< Written by the first call, the third, and so on.
  verifier::KernelBoard even;
};

KernelTimer::KernelTimer(const verifier::UserKernel& kernel, Pattern soup, unsigned threads,
                         const BenchSettings& settings)
    : kernel_(kernel), soup_(std::move(soup)), threads_(threads), settings_(settings) {
  if (!kernel.is_in_library() && !settings.isolated) return;
  const auto prepare = [this] {
    if (settings_.engine_options.pinned()) set_variable("OMP_PROC_BIND", "true", /*replace=*/false);
  };
  const auto serve = [this](const verifier::UserKernel::Call& call, std::string_view request,
                            std::string& reply) {
    KernelTiming timing;
    verifier::Answer answer =
        run_here(call, verifier::from_message<std::uint64_t>(request), timing);
    reply = verifier::to_message(timing);
    return answer;
  };
  worker_.emplace(kernel, threads, verifier::Service{.prepare = prepare, .serve = serve});
}

KernelTimer::~KernelTimer() = default;

void KernelTimer::require_loadable() {
  // A library that crashes while it loads will do so again, as the fault of its rows.
  if (worker_ && kernel_.is_in_library()) static_cast<void>(worker_->start({settings_.timeout}));
}

verifier::Answer KernelTimer::run(std::uint64_t generations, std::chrono::duration<double> timeout,
                                  KernelTiming& timing) {
  verifier::Answer answer;
  if (!worker_) {
    threads_here_.run(threads_, [&] { answer = run_here(kernel_.callable, generations, timing); });
    return answer;
  }
  std::string reply;
  answer = worker_->ask(verifier::to_message(generations), sizeof timing, {timeout}, reply);
  if (answer.fault == Fault::none) timing = verifier::from_message<KernelTiming>(reply);
  return answer;
}

verifier::Answer KernelTimer::run_here(const verifier::UserKernel::Call& call,
                                       std::uint64_t generations, KernelTiming& timing) {
  const std::uint64_t width = soup_.topology().width();
  const std::uint64_t height = soup_.topology().height();
  if (!boards_) {
    boards_ = std::make_unique<Boards>(verifier::checked_size(width, height), kernel_.layout);
    boards_->soup.write(soup_);
  }
  const verifier::KernelBoard* latest = &boards_->soup;
  const auto advance = [&](std::uint64_t count) {
    const verifier::KernelBoard* const next =
        latest == &boards_->odd ? &boards_->even : &boards_->odd;
    call(latest->bytes().data(), next->bytes().data(), width, height, count);
    latest = next;
  };
  const ProcessorTime before = read_processor_time();
  verifier::Answer answer = verifier::catch_exception(
      [&] { timing.seconds = seconds_for([&] { in_steps(generations, step(), advance); }); });
  const ProcessorTime after = read_processor_time();
  timing.processor_time = {after.this_thread - before.this_thread,
                           after.other_threads - before.other_threads};
  timing.digest = latest->digest();
  return answer;
}

}  // namespace tilelife::detail
