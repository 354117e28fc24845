// A kernel that is a function or a callable: it gets the board in a buffer. A library's function
// is called in a worker, and so is a callable if the options say so.

#include <algorithm>
#include <optional>
#include <utility>

#include "base/in_steps.hpp"
#include "base/stopwatch.hpp"
#include "cells/for_languages.hpp"
#include "parallel/kernel_threads.hpp"
#include "verify/runners/kernel_board.hpp"
#include "verify/runners/runner.hpp"
#include "verify/runners/worker.hpp"

namespace tilelife::detail::verifier {
namespace {

/// Followed by the cells: a Grid's, or for a timing those of a KernelBoard.
struct Request {
  Shape size;
  std::uint64_t generations = 0;
  unsigned states = 2;
  bool asks_generation = false;
  std::optional<Margins> margins;  ///< None for a timing.

  [[nodiscard]] std::string with(std::span<const std::uint8_t> cells) const {
    return to_message(*this).append(reinterpret_cast<const char*>(cells.data()), cells.size());
  }
};

class FunctionRunner final : public Runner {
 public:
  FunctionRunner(const UserKernel& kernel, const RunnerOptions& options)
      : kernel_(kernel),
        options_(options),
        call_(kernel.layout, options.isolated || kernel.is_in_library()) {
    if (!options.isolated && !kernel.is_in_library()) return;
    worker_.emplace(
        kernel, options.team.threads,
        Service{.prepare = [this] { prepare_environment(options_); },
                .serve = std::bind_front(&FunctionRunner::serve, this),
                .explain_bad_access = std::bind_front(&GuardedCall::explain_bad_access, &call_)});
  }

  Answer start(const Patience& patience) override {
    return worker_ ? worker_->start(patience) : Answer{};
  }

  void stop() override {
    if (worker_) worker_->stop();
  }

  Answer run(const Trial& trial, Margins margins, const Patience& patience) override {
    const unsigned states = trial.world.rule.states();
    Answer answer;
    if (!worker_) {
      threads_here_.run(options_.team.threads, [&] {
        answer = call_.run(kernel_.callable, trial.board, states, trial.generations, margins);
      });
      return answer;
    }
    const Request request{trial.board.size, trial.generations, states, false, margins};
    std::string reply;
    answer =
        worker_->ask(request.with(trial.board.cells), trial.board.cells.size(), patience, reply);
    if (answer.fault != Fault::none) return answer;
    answer.cells = Grid(trial.board.size);
    std::ranges::copy(reply, answer.cells.cells.begin());
    return answer;
  }

  Answer time(const Pattern& start, std::uint64_t generations, const Patience& patience,
              Timing& timing) override {
    const Request request{checked_size(start.topology().width(), start.topology().height()),
                          generations, start.rule().states(),
                          detail::asks_if_generation_is_odd(start.rule())};
    KernelBoard board = new_board(request);
    board.write(start);
    Answer answer;
    if (!worker_) {
      threads_here_.run(options_.team.threads,
                        [&] { answer = time_here(kernel_.load(), board, request, timing); });
      return answer;
    }
    std::string reply;
    worker_->set_paused(false);
    answer = worker_->ask(request.with(board.bytes()), sizeof timing, patience, reply);
    worker_->set_paused(true);
    if (answer.fault == Fault::none) timing = from_message<Timing>(reply);
    return answer;
  }

 private:
  /// The margins are alive, so a kernel that counts cells beyond the board is found out.
  [[nodiscard]] KernelBoard new_board(const Request& request) const {
    return {request.size, kernel_.layout, request.states, KernelBoard::live_byte(kernel_.layout)};
  }

  Answer serve(const UserKernel::Loaded& kernel, std::string_view bytes, std::string& reply) {
    const auto request = from_message<Request>(bytes);
    const std::string_view cells = bytes.substr(sizeof request);
    if (request.margins) {
      Grid board(request.size);
      std::ranges::copy(cells, board.cells.begin());
      Answer answer =
          call_.run(kernel.call, board, request.states, request.generations, *request.margins);
      reply.assign(answer.cells.cells.begin(), answer.cells.cells.end());
      return answer;
    }
    const KernelBoard board = new_board(request);
    std::ranges::copy(cells, board.bytes().begin());
    Timing timing;
    Answer answer = time_here(kernel, board, request, timing);
    reply = to_message(timing);
    return answer;
  }

  [[nodiscard]] Answer time_here(const UserKernel::Loaded& kernel, const KernelBoard& board,
                                 const Request& request, Timing& timing) const {
    return catch_exception([&] {
      timing = kernel.parts ? time_parts(*kernel.parts, board, request)
                            : time_calls(kernel.call, board, request);
    });
  }

  /// The kernel is the first to touch the pages that it writes, so they land near its threads.
  [[nodiscard]] Timing time_calls(const UserKernel::Call& call, const KernelBoard& start,
                                  const Request& request) const {
    const KernelBoard odd = new_board(request);  // Written by the first call, the third...
    const KernelBoard even = new_board(request);
    const KernelBoard* latest = &start;
    const auto advance = [&](std::uint64_t count) {
      const KernelBoard* const next = latest == &odd ? &even : &odd;
      call(latest->bytes().data(), next->bytes().data(), request.size.width, request.size.height,
           count);
      latest = next;
    };
    advance(1);
    // Each call starts from generation 0, so under such a rule the first one was only a warm-up.
    if (!request.asks_generation) std::ranges::copy(odd.bytes(), start.bytes().begin());
    const std::uint64_t left = request.generations - (request.asks_generation ? 0 : 1);
    latest = &start;
    const std::uint64_t step = kernel_.takes_generations ? options_.step : 1;
    double seconds = seconds_for([&] { in_steps(left, step, advance); });
    if (request.asks_generation) seconds -= seconds / static_cast<double>(left);
    return {.seconds = seconds, .digest = latest->digest(), .used_our_cells = true};
  }

  /// A device may still be at work when `advance` returns. Reading the board then takes longer
  /// than it did before, and the difference counts.
  [[nodiscard]] Timing time_parts(const BoardFunctions& parts, const KernelBoard& start,
                                  const Request& request) const {
    const auto board = parts.make(start.bytes().data(), request.size.width, request.size.height);
    const KernelBoard result = new_board(request);
    const auto advance = [&](std::uint64_t count) { parts.advance(board.get(), count); };
    const auto read = [&] { parts.read(board.get(), result.bytes().data()); };
    advance(1);
    read();
    const double reading = seconds_for(read);
    const double advancing =
        seconds_for([&] { in_steps(request.generations - 1, options_.step, advance); });
    const double waiting = std::max(seconds_for(read) - reading, 0.0);
    return {.seconds = advancing + waiting, .digest = result.digest()};
  }

  const UserKernel& kernel_;
  RunnerOptions options_;
  GuardedCall call_;
  KernelThreads threads_here_;
  std::optional<Worker> worker_;
};

}  // namespace

std::unique_ptr<Runner> make_function_runner(const UserKernel& kernel,
                                             const RunnerOptions& options) {
  return std::make_unique<FunctionRunner>(kernel, options);
}

}  // namespace tilelife::detail::verifier
