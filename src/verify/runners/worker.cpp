#include "verify/runners/worker.hpp"

#include <array>
#include <exception>
#include <utility>

#include "base/text.hpp"
#include "parallel/kernel_threads.hpp"
#include "platform/fence.hpp"

namespace tilelife::detail::verifier {
namespace {

/// Followed by the reply, unless there is a fault. The first says whether the kernel loaded.
struct Outcome {
  Fault fault = Fault::none;
  std::array<char, 1020> detail{};

  [[nodiscard]] std::string_view text() const noexcept {
    const std::string_view all(detail.data(), detail.size());
    return all.substr(0, all.find('\0'));
  }
};

void send_outcome(const Descriptor& socket, const Answer& answer) {
  Outcome outcome{answer.fault};
  answer.detail.copy(outcome.detail.data(), outcome.detail.size());
  send_all(socket, &outcome, sizeof outcome);
}

}  // namespace

Worker::Worker(const UserKernel& kernel, unsigned threads, Service service)
    : kernel_(kernel), threads_(threads), service_(std::move(service)) {}

Answer Worker::start(const Patience& patience) {
  if (child_) return {};
  Channel channel = Channel::sockets();
  // A worker that has stopped reading must not hold up a large request for ever.
  set_send_timeout(channel.ours, patience.timeout);
  const KernelThreads threads;
  child_ = std::make_unique<KernelProcess>(memory_file({}), [&] {
    if (service_.prepare) service_.prepare();
    threads.run_in_child(threads_, [&] { serve(channel.theirs); });
  });
  socket_ = std::move(channel.ours);

  std::string bytes;
  if (Answer answer = receive(sizeof(Outcome), patience, bytes); answer.fault != Fault::none) {
    return answer;
  }
  const auto greeting = from_message<Outcome>(bytes);
  if (greeting.fault == Fault::none) return {};
  child_.reset();
  return {Fault::unloadable, escape_name(greeting.text())};
}

Answer Worker::ask(std::string_view request, std::size_t reply_size, const Patience& patience,
                   std::string& reply) {
  Answer answer = start(patience);
  if (answer.fault != Fault::none) return answer;
  const std::size_t size = request.size();
  send_all(socket_, &size, sizeof size);
  send_all(socket_, request.data(), size);
  answer = receive(sizeof(Outcome), patience, reply);
  if (answer.fault != Fault::none) return answer;

  const auto outcome = from_message<Outcome>(reply);
  if (outcome.fault == Fault::none) return receive(reply_size, patience, reply);
  // The kernel shares the worker's memory, so nothing there is to be trusted any more.
  child_.reset();
  const bool is_stray = outcome.fault == Fault::stray_write || outcome.fault == Fault::stray_read;
  return {is_stray ? outcome.fault : Fault::crash, escape(outcome.text())};
}

Answer Worker::receive(std::size_t size, const Patience& patience, std::string& bytes) {
  bytes.clear();
  const Child::Event event = child_->read(socket_, size, patience, bytes);
  if (event == Child::Event::enough) return {};
  return std::exchange(child_, nullptr)->fault(event, patience);
}

void Worker::serve(const Descriptor& socket) const {
  if (service_.explain_bad_access) {
    on_bad_access([&](const std::uint8_t* address) {
      if (const auto answer = service_.explain_bad_access(address)) send_outcome(socket, *answer);
    });
  }
  UserKernel::Loaded loaded;
  try {
    loaded = kernel_.load();
  } catch (const std::exception& error) {
    return send_outcome(socket, {Fault::crash, error.what()});
  }
  send_outcome(socket, {});
  for (std::size_t size = 0; receive_all(socket, &size, sizeof size);) {
    std::string request(size, '\0');
    if (!receive_all(socket, request.data(), size)) return;
    std::string reply;
    const Answer answer = service_.serve(loaded, request, reply);
    send_outcome(socket, answer);
    if (answer.fault == Fault::none) send_all(socket, reply.data(), reply.size());
  }
}

}  // namespace tilelife::detail::verifier
