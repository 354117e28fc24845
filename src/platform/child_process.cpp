#include "platform/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>

#include "platform/processes.hpp"

namespace tilelife::detail {
namespace {

constexpr std::size_t kLogKept = 4096;
constexpr int kStopCheckMilliseconds = 20;

[[noreturn]] void fail_to_start() { fail_system(ErrorKind::out_of_memory, "start the kernel"); }

/// Moves the descriptor clear of the standard streams, which the caller may have closed.
Descriptor own(int number) {
  Descriptor descriptor(number);
  if (descriptor.is_open() && number <= STDERR_FILENO) {
    descriptor = Descriptor(fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  }
  if (!descriptor.is_open()) fail_to_start();
  return descriptor;
}

void mask_signals(int how) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(how, &all, nullptr);
}

[[noreturn]] void be_child(FunctionRef<void()> body, int log) noexcept {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  mask_signals(SIG_UNBLOCK);
  const rlimit no_core_files{0, 0};  // Shrinking a crash repeats it many times.
  setrlimit(RLIMIT_CORE, &no_core_files);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  body();
  _exit(0);
}

/// Kills the children of this process, and returns whether there were any.
bool kill_children() {
  bool killed = false;
  for (const int id : ids_in("/proc")) {
    if (read_status(folder_of_process(id)).parent == getpid()) killed |= kill(id, SIGKILL) == 0;
  }
  return killed;
}

void close_all_but_standard_input() {
  for (const int number : ids_in("/proc/self/fd")) {
    if (number != STDIN_FILENO) close(number);
  }
}

/// Returns when the child has ended or the lifeline has closed. The child is left unreaped, so that
/// its id, which is also its group's, cannot pass to another process. A byte on the lifeline is a
/// signal for that group.
void await_end(pid_t child, int lifeline) {
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  std::array<pollfd, 2> events{{{lifeline, POLLIN}, {signalfd(-1, &child_signal, 0), POLLIN}}};
  for (;;) {
    siginfo_t info{};
    if (waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0) return;
    poll(events.data(), events.size(), -1);
    signalfd_siginfo signal{};
    if (events[1].revents != 0 && read(events[1].fd, &signal, sizeof signal) < 0) return;
    if (events[0].revents == 0) continue;
    unsigned char order = 0;
    if (read(lifeline, &order, 1) != 1) return;
    kill(-child, order);
  }
}

[[noreturn]] void be_keeper(FunctionRef<void()> body, Channel& lifeline, int log,
                            const std::filesystem::path& scratch) noexcept {
  mask_signals(SIG_BLOCK);
  setpgid(0, 0);  // Out of reach of whatever kills the caller's group.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::signal(SIGCHLD, SIG_DFL);
  lifeline.ours = {};
  const pid_t child = fork();
  if (child == 0) {
    lifeline.theirs = {};
    be_child(body, log);
  }
  if (child < 0) _exit(1);
  setpgid(child, child);  // The child does too; either may come first.
  dup2(lifeline.theirs.number(), STDIN_FILENO);
  close_all_but_standard_input();

  await_end(child, STDIN_FILENO);
  kill(-child, SIGKILL);
  kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  // Orphans become our children, one generation at a time.
  for (pid_t reaped = 0; (reaped = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (reaped != 0) continue;
    if (!kill_children()) break;
    waitpid(-1, nullptr, 0);
  }
  send(STDIN_FILENO, &status, sizeof status, MSG_NOSIGNAL);
  for (char order = 0; read(STDIN_FILENO, &order, 1) == 1;) {
  }
  std::error_code ignored;
  if (!scratch.empty()) std::filesystem::remove_all(scratch, ignored);
  _exit(0);
}

/// Appends up to `most` bytes if the descriptor has any, and stops polling it at its end.
std::size_t take(pollfd& source, std::size_t most, std::string& bytes) {
  if (source.revents == 0) return 0;
  std::array<char, 16384> block;
  const ssize_t count = read(source.fd, block.data(), std::min(most, block.size()));
  if (count == 0 || (count < 0 && errno != EINTR)) source.fd = -1;
  const auto taken = static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  bytes.append(block.data(), taken);
  return taken;
}

int decode_status(const std::string& message) {
  int status = 0;
  if (message.size() != sizeof status) return -SIGKILL;  // The child dies with its keeper.
  std::memcpy(&status, message.data(), sizeof status);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

std::string describe_signal(int number) {
  static const std::map<int, std::string_view> names{
      {SIGABRT, "SIGABRT"}, {SIGALRM, "SIGALRM"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},
      {SIGHUP, "SIGHUP"},   {SIGILL, "SIGILL"},   {SIGINT, "SIGINT"},   {SIGKILL, "SIGKILL"},
      {SIGPIPE, "SIGPIPE"}, {SIGQUIT, "SIGQUIT"}, {SIGSEGV, "SIGSEGV"}, {SIGSYS, "SIGSYS"},
      {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}, {SIGUSR1, "SIGUSR1"}, {SIGUSR2, "SIGUSR2"},
      {SIGXCPU, "SIGXCPU"}, {SIGXFSZ, "SIGXFSZ"}};
  if (!names.contains(number)) return fmt::format("signal {}", number);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): for these signals it returns a constant.
  return fmt::format("signal {}, {} ({})", number, names.at(number), strsignal(number));
}

}  // namespace

Channel Channel::pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start();
  return {own(ends[0]), own(ends[1])};
}

Channel Channel::sockets() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start();
  return {own(ends[0]), own(ends[1])};
}

Descriptor memory_file(std::string_view contents) {
  Descriptor file = own(memfd_create("board", MFD_CLOEXEC));
  for (std::size_t done = 0; done < contents.size();) {
    const ssize_t count = pwrite(file.number(), contents.data() + done, contents.size() - done,
                                 static_cast<off_t>(done));
    if (count < 0) fail_to_start();
    done += static_cast<std::size_t>(count);
  }
  return file;
}

std::filesystem::path make_scratch_folder() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "tilelife-XXXXXX";
  if (error || mkdtemp(name.data()) == nullptr) {
    fail_system(ErrorKind::write_failed, "make a folder in TMPDIR", error ? error.value() : errno);
  }
  return std::filesystem::absolute(name);
}

void send_all(const Descriptor& socket, const void* data, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count =
        send(socket.number(), static_cast<const char*>(data) + done, size - done, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    done += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  }
}

bool receive_all(const Descriptor& socket, void* data, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = recv(socket.number(), static_cast<char*>(data) + done, size - done, 0);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    done += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  }
  return true;
}

void set_send_timeout(const Descriptor& socket, std::chrono::duration<double> timeout) {
  const timeval patience{.tv_sec = 1 + static_cast<time_t>(std::min(timeout.count(), 1e6))};
  setsockopt(socket.number(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
}

void set_variable(const char* name, const std::string& value, bool replace) {
  setenv(name, value.c_str(), replace ? 1 : 0);  // NOLINT(concurrency-mt-unsafe)
}

void become_shell(const std::string& command, const Descriptor& output) {
  if (output.is_open()) dup2(output.number(), STDOUT_FILENO);
  execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
  _exit(kNotFound);
}

Child::Child(const Descriptor& input, FunctionRef<void()> body,
             const std::filesystem::path& scratch) {
  const auto with_input = [&] {
    dup2(input.number(), STDIN_FILENO);
    body();
  };
  Channel lifeline = Channel::sockets();
  Channel log = Channel::pipe();
  keeper_ = fork();
  if (keeper_ < 0) fail_to_start();
  if (keeper_ == 0) be_keeper(with_input, lifeline, log.theirs.number(), scratch);
  lifeline_ = std::move(lifeline.ours);
  log_ = std::move(log.ours);
}

void Child::set_paused(bool paused) const {
  const unsigned char order = paused ? SIGSTOP : SIGCONT;
  send_all(lifeline_, &order, 1);
}

std::string Child::describe_end() const {
  if (status_ < 0) return "crashed with " + describe_signal(-status_);
  if (status_ > 128 && status_ < 128 + NSIG) {
    return fmt::format("exited with status {}, a shell's word for {}", status_,
                       describe_signal(status_ - 128));
  }
  return fmt::format("exited with status {}", status_);
}

Child::~Child() {
  shutdown(lifeline_.number(), SHUT_RDWR);  // Unlike close, even if another fork holds a copy.
  while (waitpid(keeper_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

Child::Event Child::read(const Descriptor& source, std::size_t enough,
                         std::chrono::duration<double> timeout, FunctionRef<void()> check_stop,
                         std::string& bytes) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  std::array<pollfd, 3> events{
      {{source.number(), POLLIN}, {log_.number(), POLLIN}, {lifeline_.number(), POLLIN}}};
  auto& [output, log, lifeline] = events;
  std::size_t logged = 0;
  log_tail_.clear();
  while (bytes.size() < enough) {
    check_stop();
    const bool ended = lifeline.fd < 0;
    const int ready = poll(events.data(), events.size(), ended ? 0 : kStopCheckMilliseconds);
    if (ready < 0) continue;
    if (ready == 0 && ended) return Event::ended;  // And all that it wrote has been read.
    take(output, enough - bytes.size(), bytes);
    logged += take(log, kMostLogged, log_tail_);
    log_tail_.erase(0, log_tail_.size() - std::min(log_tail_.size(), kLogKept));
    if (logged > kMostLogged) return Event::noisy;
    if (lifeline.revents != 0) {
      std::string message;
      take(lifeline, sizeof(int), message);
      status_ = decode_status(message);
      lifeline.fd = -1;
    }
    if (lifeline.fd >= 0 && std::chrono::steady_clock::now() > deadline) return Event::timeout;
  }
  return Event::enough;
}

}  // namespace tilelife::detail
