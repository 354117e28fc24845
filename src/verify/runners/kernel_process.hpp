#pragma once

#include <string>
#include <string_view>

#include "platform/child_process.hpp"
#include "verify/runners/runner.hpp"

namespace tilelife::detail::verifier {

/// A child process that runs a kernel, and what its ways of failing mean.
class KernelProcess : public Child {
 public:
  using Child::Child;

  Event read(const Descriptor& source, std::size_t enough, const Patience& patience,
             std::string& bytes) {
    return Child::read(
        source, enough, patience.timeout, [&] { throw_if_stopped(patience.stop); }, bytes);
  }

  /// The fault that any event but Event::enough amounts to.
  [[nodiscard]] Answer fault(Event event, const Patience& patience) const;

  /// The last lines of the log, as evidence; empty if there are none.
  [[nodiscard]] std::string log_excerpt() const;
};

/// For a child, before it loads the kernel. One that is verified often has more threads than there
/// are processors, and those that spin at a barrier would keep the others from reaching it.
inline void prepare_environment(const RunnerOptions& options) {
  if (!options.is_timed) set_variable("OMP_WAIT_POLICY", "passive", /*replace=*/false);
  if (options.pinned) set_variable("OMP_PROC_BIND", "true", /*replace=*/false);
}

/// The first or last few lines of `text` under a heading, indented, and with every byte that could
/// drive a terminal spelled out. Empty if the text is.
std::string excerpt(std::string_view heading, std::string_view text, bool from_end);

}  // namespace tilelife::detail::verifier
