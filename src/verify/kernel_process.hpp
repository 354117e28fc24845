#pragma once

#include <string>
#include <string_view>

#include "platform/child_process.hpp"
#include "verify/settings.hpp"

namespace tilelife::detail::verifier {

/// A child process that runs a kernel, and what its ways of failing mean.
class KernelProcess : public Child {
 public:
  using Child::Child;

  Event read(const Descriptor& source, std::size_t enough, const Settings& settings,
             std::string& bytes) {
    return Child::read(
        source, enough, settings.timeout, [&] { throw_if_stopped(settings.stop); }, bytes);
  }

  /// The fault that any event but Event::enough amounts to.
  [[nodiscard]] Answer fault(Event event, const Settings& settings) const;

  /// The last lines of the log, as evidence; empty if there are none.
  [[nodiscard]] std::string log_excerpt() const;
};

/// The first or last few lines of `text` under a heading, indented, and with every byte that could
/// drive a terminal spelled out. Empty if the text is.
std::string excerpt(std::string_view heading, std::string_view text, bool from_end);

}  // namespace tilelife::detail::verifier
