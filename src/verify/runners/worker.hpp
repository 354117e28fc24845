#pragma once

// A kernel in a process of its own. One process serves many requests, so that the kernel keeps its
// threads, its device and its static state between calls, as it would in real use.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "verify/runners/kernel_process.hpp"
#include "verify/runners/user_kernel.hpp"

namespace tilelife::detail::verifier {

/// What a worker's process does. All of it runs there.
struct Service {
  /// Before the kernel is loaded.
  std::function<void()> prepare;

  /// Fills in `reply`, unless it returns a fault.
  std::function<Answer(const UserKernel::Loaded& kernel, std::string_view request,
                       std::string& reply)>
      serve;

  /// May give a better fault than a crash.
  std::function<std::optional<Answer>(const std::uint8_t* address)> explain_bad_access;
};

class Worker {
 public:
  /// `kernel` must outlive it.
  Worker(const UserKernel& kernel, unsigned threads, Service service);

  /// Starts the process unless it is running.
  [[nodiscard]] Answer start(const Patience& patience);

  /// Has a request served, and waits for a reply of `reply_size`. A fault ends the process, and
  /// the next request starts another.
  [[nodiscard]] Answer ask(std::string_view request, std::size_t reply_size,
                           const Patience& patience, std::string& reply);

  void stop() noexcept {
    child_.reset();
    socket_ = {};
  }

  /// Keeps threads that spin while idle from slowing down whatever is timed next.
  void set_paused(bool paused) const {
    if (child_) child_->set_paused(paused);
  }

 private:
  [[nodiscard]] Answer receive(std::size_t size, const Patience& patience, std::string& bytes);
  void serve(const Descriptor& socket) const;

  const UserKernel& kernel_;
  unsigned threads_;
  Service service_;
  Descriptor socket_;
  std::unique_ptr<KernelProcess> child_;
};

// Both ends of a worker's socket are the same program, so plain structures travel as they are.

template <class Message>
std::string to_message(const Message& message) {
  return {reinterpret_cast<const char*>(&message), sizeof message};
}

template <class Message>
Message from_message(std::string_view bytes) noexcept {
  Message message;
  std::memcpy(&message, bytes.data(), sizeof message);
  return message;
}

}  // namespace tilelife::detail::verifier
