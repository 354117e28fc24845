#pragma once

// A process that may do anything, and is certain to be gone afterwards.
//
//   caller ---lifeline--- keeper --- child --- whatever the child starts
//
// The library may not install signal handlers or adopt orphans, so a small keeper process does the
// clearing up. It waits until the child ends or the lifeline closes, as it also does when the
// caller is killed. Then it kills the child's process group and any descendant that has left it.

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/function_ref.hpp"
#include "platform/descriptor.hpp"

namespace tilelife::detail {

/// Descriptors from here close on exec, and are never 0, 1 or 2. Errors: out_of_memory.
struct Channel {
  [[nodiscard]] static Channel pipe();  ///< From theirs to ours.
  [[nodiscard]] static Channel sockets();

  Descriptor ours;
  Descriptor theirs;
};

/// A nameless file that holds `contents`, open at its start.
Descriptor memory_file(std::string_view contents);

/// A new, private folder among the temporary files. Errors: write_failed.
std::filesystem::path make_scratch_folder();

/// Gives up silently if the other side has gone, which the next read finds out.
void send_all(const Descriptor& socket, const void* data, std::size_t size);
bool receive_all(const Descriptor& socket, void* data, std::size_t size);
void set_send_timeout(const Descriptor& socket, std::chrono::duration<double> timeout);

// What a shell exits with when it cannot run a command, and when it cannot find it.
inline constexpr int kNotExecutable = 126;
inline constexpr int kNotFound = 127;

/// For a child that has one thread: sets a variable of its environment.
void set_variable(const char* name, const std::string& value, bool replace);

/// For a child: replaces it with the shell command, which prints to `output` if that is open.
[[noreturn]] void become_shell(const std::string& command, const Descriptor& output);

class Child {
 public:
  enum class Event { enough, ended, timeout, noisy };

  static constexpr std::size_t kMostLogged = std::size_t{64} << 20;  ///< During one read().

  /// Runs `body` in the child, whose standard output and error go to a log. The keeper deletes
  /// the `scratch` folder, if one is named, once this object has gone. Errors: out_of_memory.
  Child(const Descriptor& input, FunctionRef<void()> body,
        const std::filesystem::path& scratch = {});
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Returns when all the processes are gone.
  ~Child();

  /// Reads from `source` until `bytes` has `enough`, the child has ended, or it breaks a limit.
  /// It calls `check_stop`, which may throw, many times a second.
  Event read(const Descriptor& source, std::size_t enough, std::chrono::duration<double> timeout,
             FunctionRef<void()> check_stop, std::string& bytes);

  /// Stops or continues the child's process group.
  void set_paused(bool paused) const;

  /// After Event::ended: the exit status, or minus the signal that killed the child.
  [[nodiscard]] int status() const noexcept { return status_; }
  [[nodiscard]] std::string describe_end() const;

  [[nodiscard]] const std::string& log_tail() const noexcept { return log_tail_; }

 private:
  Descriptor lifeline_;  // The keeper sends the child's status down it.
  Descriptor log_;
  std::string log_tail_;
  int keeper_ = 0;
  int status_ = 0;
};

}  // namespace tilelife::detail
