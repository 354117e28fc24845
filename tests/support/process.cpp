#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace tilelife::test {

Process::Process(std::vector<std::string> command, std::string_view input) {
  const std::string in = streams_.write("in", input);
  const std::string out = streams_.write("out", "");
  const std::string err = streams_.write("err", "");
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, in.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY, 0);
  const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::system_category(), command[0]);
}

Process::~Process() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

ProcessResult Process::wait() {
  int status = 0;
  rusage usage{};
  while (wait4(id_, &status, 0, &usage) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::system_category(), "wait4");
  }
  id_ = 0;
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          .out = read_file(streams_ / "out"),
          .err = read_file(streams_ / "err"),
          .peak_memory = static_cast<std::uint64_t>(usage.ru_maxrss) * 1024};
}

ProcessResult run_process(std::vector<std::string> command, std::string_view input) {
  return Process(std::move(command), input).wait();
}

bool has_program(std::string_view name) {
  return run_process({"sh", "-c", "command -v \"$0\"", std::string(name)}).status == 0;
}

// NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
bool tools_are_required() { return std::getenv("TILELIFE_REQUIRE_TOOLS") != nullptr; }

}  // namespace tilelife::test
