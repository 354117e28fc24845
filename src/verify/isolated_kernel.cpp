// A kernel in a process of its own. One process serves every trial, so that the kernel keeps its
// threads, its device and its static state between calls, as it would in real use.

#include <algorithm>
#include <array>
#include <cstring>
#include <exception>
#include <memory>

#include "base/text.hpp"
#include "verify/kernel_process.hpp"
#include "verify/subjects.hpp"

namespace tilelife::detail::verifier {
namespace {

/// Followed by the cells.
struct Request {
  Shape size;
  std::uint64_t generations = 0;
};

/// Followed by the cells, unless there is a fault. The first reply says whether the kernel loaded.
struct Reply {
  Fault fault = Fault::none;
  std::array<char, 508> detail{};
};

void send_answer(const Descriptor& socket, const Answer& answer) {
  Reply reply{answer.fault};
  answer.detail.copy(reply.detail.data(), reply.detail.size());
  send_all(socket, &reply, sizeof reply);
  send_all(socket, answer.cells.cells.data(), answer.cells.cells.size());
}

void serve(const std::function<Kernel()>& load, const Descriptor& socket) {
  Kernel kernel;
  try {
    kernel = load();
  } catch (const std::exception& error) {
    return send_answer(socket, {Fault::crash, error.what()});
  }
  send_answer(socket, {});
  for (Request request; receive_all(socket, &request, sizeof request);) {
    Grid board(request.size);
    if (!receive_all(socket, board.cells.data(), board.cells.size())) return;
    send_answer(socket, guarded_call(kernel, board, request.generations));
  }
}

class Worker {
 public:
  Worker(std::function<Kernel()> load, const Settings& settings)
      : load_(std::move(load)), settings_(settings) {}

  Answer run(const Trial& trial) {
    Answer answer = child_ ? Answer{} : start();
    if (answer.fault == Fault::none) {
      const Request request{trial.board.size, trial.generations};
      send_all(socket_, &request, sizeof request);
      send_all(socket_, trial.board.cells.data(), trial.board.cells.size());
      answer = receive(trial.board.size);
    }
    if (answer.fault != Fault::none) child_.reset();  // Its memory is no longer to be trusted.
    return answer;
  }

 private:
  Answer start() {
    Channel channel = Channel::sockets();
    // A worker that has stopped reading must not hold up a large request for ever.
    set_send_timeout(channel.ours, settings_.timeout);
    child_ =
        std::make_unique<KernelProcess>(memory_file({}), [&] { serve(load_, channel.theirs); });
    socket_ = std::move(channel.ours);

    std::string bytes;
    const Child::Event event = child_->read(socket_, sizeof(Reply), settings_, bytes);
    if (event != Child::Event::enough) return child_->fault(event, settings_);
    const Answer greeting = decode(bytes);
    if (greeting.fault != Fault::none) throw Error(ErrorKind::bad_input, greeting.detail);
    return {};
  }

  Answer receive(Shape size) {
    std::string bytes;
    Child::Event event = child_->read(socket_, sizeof(Reply), settings_, bytes);
    if (event != Child::Event::enough) return child_->fault(event, settings_);
    Answer answer = decode(bytes);
    if (answer.fault != Fault::none) return answer;

    bytes.clear();
    answer.cells = Grid(size);
    event = child_->read(socket_, answer.cells.cells.size(), settings_, bytes);
    if (event != Child::Event::enough) return child_->fault(event, settings_);
    std::ranges::transform(bytes, answer.cells.cells.begin(), [](char cell) {
      return std::min(static_cast<std::uint8_t>(cell), kUnwritten);
    });
    return answer;
  }

  /// The kernel shares the worker's memory, so nothing in a reply is taken on trust.
  static Answer decode(const std::string& bytes) {
    Reply reply;
    std::memcpy(&reply, bytes.data(), sizeof reply);
    if (reply.fault == Fault::none) return {};
    return {reply.fault == Fault::stray_write ? Fault::stray_write : Fault::crash,
            escape({reply.detail.data(), strnlen(reply.detail.data(), reply.detail.size())})};
  }

  std::function<Kernel()> load_;
  const Settings& settings_;
  Descriptor socket_;
  std::unique_ptr<KernelProcess> child_;
};

}  // namespace

Subject worker_subject(std::function<Kernel()> load, const Settings& settings) {
  const auto worker = std::make_shared<Worker>(std::move(load), settings);
  return {[worker](const Trial& trial) { return worker->run(trial); }};
}

}  // namespace tilelife::detail::verifier
