// A kernel in a process of its own. One process serves every trial, so that the kernel keeps its
// threads, its device and its static state between calls, as it would in real use.

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <exception>
#include <memory>

#include "analysis/verify/child.hpp"
#include "analysis/verify/subjects.hpp"
#include "core/text.hpp"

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

/// Gives up silently if the other side has gone, which the next read finds out.
void send_all(int socket, const void* data, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count =
        send(socket, static_cast<const char*>(data) + done, size - done, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    done += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  }
}

bool receive_all(int socket, void* data, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = recv(socket, static_cast<char*>(data) + done, size - done, 0);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    done += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  }
  return true;
}

void send_answer(int socket, const Answer& answer) {
  Reply reply{answer.fault};
  answer.detail.copy(reply.detail.data(), reply.detail.size());
  send_all(socket, &reply, sizeof reply);
  send_all(socket, answer.cells.cells.data(), answer.cells.cells.size());
}

void serve(const std::function<Kernel()>& load, int socket) {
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
      send_all(socket_.number(), &request, sizeof request);
      send_all(socket_.number(), trial.board.cells.data(), trial.board.cells.size());
      answer = receive(trial.board.size);
    }
    if (answer.fault != Fault::none) child_.reset();  // Its memory is no longer to be trusted.
    return answer;
  }

 private:
  Answer start() {
    Channel channel = Channel::sockets();
    // A worker that has stopped reading must not hold up a large request for ever.
    const timeval patience{.tv_sec =
                               1 + static_cast<time_t>(std::min(settings_.timeout.count(), 1e6))};
    setsockopt(channel.ours.number(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    const Descriptor no_input = memory_file({});
    child_ = std::make_unique<Child>([&] {
      dup2(no_input.number(), STDIN_FILENO);
      serve(load_, channel.theirs.number());
    });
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
  std::unique_ptr<Child> child_;
};

}  // namespace

Subject worker_subject(std::function<Kernel()> load, const Settings& settings) {
  const auto worker = std::make_shared<Worker>(std::move(load), settings);
  return {[worker](const Trial& trial) { return worker->run(trial); }};
}

}  // namespace tilelife::detail::verifier
