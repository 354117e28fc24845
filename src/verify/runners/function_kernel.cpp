// A kernel that is a function or a callable: it gets the board in a buffer.

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "parallel/kernel_threads.hpp"
#include "verify/runners/guarded_call.hpp"
#include "verify/runners/subjects.hpp"
#include "verify/runners/worker.hpp"

namespace tilelife::detail::verifier {
namespace {

/// Followed by the cells.
struct Request {
  Shape size;
  std::uint64_t generations = 0;
  Margins margins = Margins::marked;
};

class FunctionCaller {
 public:
  FunctionCaller(const UserKernel& kernel, const Settings& settings, bool isolated)
      : kernel_(kernel), settings_(settings), isolated_(isolated), call_(kernel.layout, isolated) {}

  Answer call(const Trial& trial, unsigned threads, Margins margins) {
    if (isolated_) return call_in_worker(trial, threads, margins);
    Answer answer;
    threads_here_.run(threads, [&] {
      answer = call_.run(kernel_.callable, trial.board, trial.generations, margins);
    });
    return answer;
  }

  /// A kernel reads outside the board if it hits a guard page, or if its answer follows the
  /// margins.
  Answer probe(const Trial& trial, unsigned threads) {
    Answer dead = call(trial, threads, Margins::dead);
    if (dead.fault != Fault::none) return dead;
    Answer live = call(trial, threads, Margins::live);
    if (live.fault != Fault::none || live.cells == dead.cells) return live;

    // A race also gives different answers, but not the same two every time.
    const auto is_steady = [&](Margins margins, const Grid& cells) {
      for (int run = 0; run < 8; ++run) {
        if (call(trial, threads, margins).cells != cells) return false;
      }
      return true;
    };
    if (!is_steady(Margins::dead, dead.cells) || !is_steady(Margins::live, live.cells)) {
      return dead.cells == settings_.expected(trial) ? live : dead;
    }
    const std::vector<std::uint8_t>& cells = live.cells.cells;
    const Point cell =
        live.cells.position_of(std::ranges::mismatch(cells, dead.cells.cells).in1 - cells.begin());
    return {Fault::stray_read,
            fmt::format("read outside the board: cell ({}, {}) changes with what lies there",
                        cell.x, cell.y)};
  }

 private:
  Answer call_in_worker(const Trial& trial, unsigned threads, Margins margins) {
    // A library may read the count once, when it is loaded, so each count gets a new process.
    if (!worker_ || threads != worker_threads_) worker_.emplace(kernel_, threads, service());
    worker_threads_ = threads;
    const std::vector<std::uint8_t>& cells = trial.board.cells;
    std::string request = to_message(Request{trial.board.size, trial.generations, margins});
    request.append(reinterpret_cast<const char*>(cells.data()), cells.size());
    std::string reply;
    Answer answer = worker_->ask(request, cells.size(), settings_.patience(), reply);
    if (answer.fault != Fault::none) return answer;
    answer.cells = Grid(trial.board.size);
    std::ranges::transform(reply, answer.cells.cells.begin(), [](char cell) {
      return std::min(static_cast<std::uint8_t>(cell), kUnwritten);
    });
    return answer;
  }

  Service service() {
    const auto serve = [this](const UserKernel::Call& kernel, std::string_view bytes,
                              std::string& reply) {
      const auto request = from_message<Request>(bytes);
      Grid board(request.size);
      std::ranges::copy(bytes.substr(sizeof request), board.cells.begin());
      Answer answer = call_.run(kernel, board, request.generations, request.margins);
      reply.assign(answer.cells.cells.begin(), answer.cells.cells.end());
      return answer;
    };
    return {.prepare = let_idle_threads_sleep,
            .serve = serve,
            .explain_bad_access = [this](const std::uint8_t* address) {
              return call_.explain_bad_access(address);
            }};
  }

  const UserKernel& kernel_;
  const Settings& settings_;
  bool isolated_;
  GuardedCall call_;
  KernelThreads threads_here_;
  std::optional<Worker> worker_;
  unsigned worker_threads_ = 0;
};

}  // namespace

Subjects function_subjects(const UserKernel& kernel, const Settings& settings) {
  const bool isolated = settings.isolated || kernel.is_in_library();
  const bool single = kernel.single_generation;
  const auto caller = std::make_shared<FunctionCaller>(kernel, settings, isolated);
  const auto plain = [=](unsigned threads) {
    return Subject{[=](const Trial& t) { return caller->call(t, threads, Margins::marked); },
                   single};
  };
  const auto probing = [=](unsigned threads) {
    return Subject{[=](const Trial& t) { return caller->probe(t, threads); }, single};
  };
  return {.plain = plain,
          .probing = probing,
          .is_in_this_process = !isolated,
          .single_generation = single};
}

}  // namespace tilelife::detail::verifier
