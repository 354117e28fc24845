#include "platform/fence.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "platform/descriptor.hpp"

namespace tilelife::detail {

std::size_t page_size() noexcept { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

Fence::Fence(std::span<std::uint8_t> pages) : pages_(pages) {
  if (mprotect(pages.data(), pages.size(), PROT_NONE) != 0) {
    fail_system(ErrorKind::out_of_memory, "make a guard page");
  }
}

Fence::~Fence() { mprotect(pages_.data(), pages_.size(), PROT_READ | PROT_WRITE); }

void on_bad_access(std::function<void(const std::uint8_t*)> last_words) {
  static std::function<void(const std::uint8_t*)> listener;
  listener = std::move(last_words);
  // SA_RESETHAND would let a second thread end the process before the first has spoken.
  struct sigaction action {};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = [](int number, siginfo_t* info, void* /*context*/) {
    listener(static_cast<const std::uint8_t*>(info->si_addr));
    std::signal(number, SIG_DFL);
    std::raise(number);
  };
  sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace tilelife::detail
