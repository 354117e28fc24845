#pragma once

// A process that may do anything, and is certain to be gone afterwards.
//
//   caller ---lifeline--- keeper --- child --- whatever the child starts
//
// The library may not install signal handlers or adopt orphans, so a small keeper process does the
// clearing up. It waits until the child ends or the lifeline closes, as it also does when the
// caller is killed. Then it kills the child's process group and any descendant that has left it.

#include <sys/types.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "analysis/verify/settings.hpp"
#include "core/function_ref.hpp"
#include "io/descriptor.hpp"

namespace tilelife::detail::verifier {

/// Descriptors from here close on exec, and are never 0, 1 or 2. Errors: out_of_memory.
struct Channel {
  [[nodiscard]] static Channel pipe();  ///< From theirs to ours.
  [[nodiscard]] static Channel sockets();

  Descriptor ours;
  Descriptor theirs;
};

/// A nameless file that holds `contents`, open at its start.
Descriptor memory_file(std::string_view contents);

class Child {
 public:
  enum class Event { enough, ended, timeout, noisy };

  /// Runs `body` in the child, whose standard output and error go to a log. Errors: out_of_memory.
  explicit Child(FunctionRef<void()> body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Returns when all the processes are gone.
  ~Child();

  /// Reads from `source` until `bytes` has `enough`, the child has ended, or it breaks a limit.
  Event read(const Descriptor& source, std::size_t enough, const Settings& settings,
             std::string& bytes);

  /// After Event::ended: the exit status, or minus the signal that killed the child.
  [[nodiscard]] int status() const noexcept { return status_; }

  /// The fault that any event but Event::enough amounts to.
  [[nodiscard]] Answer fault(Event event, const Settings& settings) const;

  /// The last lines of the log, as evidence; empty if there are none.
  [[nodiscard]] std::string log_excerpt() const;

 private:
  Descriptor lifeline_;  // The keeper's last act is to send the status down it.
  Descriptor log_;
  std::string log_tail_;
  pid_t keeper_ = 0;
  int status_ = 0;
};

/// The first or last few lines of `text` under a heading, indented, and with every byte that could
/// drive a terminal spelled out. Empty if the text is.
std::string excerpt(std::string_view heading, std::string_view text, bool from_end);

}  // namespace tilelife::detail::verifier
