#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/temp_dir.hpp"

namespace tilelife::test {

struct ProcessResult {
  int status = 0;  ///< The exit status, or minus the signal that killed the process.
  std::string out;
  std::string err;
  std::uint64_t peak_memory = 0;  ///< Resident bytes; never less than the caller's own peak.
};

/// A child process whose standard streams are files, so that it never blocks on them.
class Process {
 public:
  /// Starts command[0], which is looked up in PATH. Throws if it cannot be started.
  explicit Process(std::vector<std::string> command, std::string_view input = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Kills the process if nobody has waited for it.
  ~Process();

  [[nodiscard]] pid_t id() const noexcept { return id_; }

  ProcessResult wait();

 private:
  TempDir streams_;
  pid_t id_ = 0;
};

/// Runs the command to its end.
ProcessResult run_process(std::vector<std::string> command, std::string_view input = {});

/// Whether PATH holds a program of this name.
bool has_program(std::string_view name);

/// Whether ./dev has installed every tool that the tests use, so that none may be missing.
bool tools_are_required();

}  // namespace tilelife::test

/// Without a tool from outside the project, the test is skipped, or fails if tools are required.
#define TILELIFE_NEED(is_there, tool)                                         \
  if (!(is_there)) {                                                          \
    if (::tilelife::test::tools_are_required()) FAIL() << "needs " << (tool); \
    GTEST_SKIP() << "needs " << (tool);                                       \
  }                                                                           \
  static_assert(true)
#define TILELIFE_NEED_PROGRAM(name) TILELIFE_NEED(::tilelife::test::has_program(name), name)
