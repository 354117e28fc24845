#include "verify/runners/kernel_process.hpp"

#include <vector>

#include "base/text.hpp"

namespace tilelife::detail::verifier {

Answer KernelProcess::fault(Event event, const Patience& patience) const {
  if (event == Event::ended) return {Fault::crash, describe_end(), log_excerpt()};
  if (event == Event::noisy) {
    return {Fault::flood, fmt::format("printed over {} MiB of messages", kMostLogged >> 20),
            log_excerpt()};
  }
  return {Fault::timeout,
          fmt::format("hangs, or is slow: it timed out after {:.3g} s", patience.timeout.count()),
          log_excerpt()};
}

std::string KernelProcess::log_excerpt() const {
  return excerpt("Its last messages", log_tail(), true);
}

std::string excerpt(std::string_view heading, std::string_view text, bool from_end) {
  constexpr std::size_t kMostLines = 8;
  constexpr std::size_t kLongestLine = 160;
  std::vector<std::string> lines;
  while (!text.empty() && (from_end || lines.size() <= kMostLines)) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    lines.push_back(escape(line.substr(0, kLongestLine)) +
                    (line.size() > kLongestLine ? "..." : ""));
  }
  if (lines.size() > kMostLines) {
    if (from_end) lines.erase(lines.begin(), lines.end() - kMostLines - 1);
    (from_end ? lines.front() : lines.back()) = "...";
  }
  std::string result = lines.empty() ? "" : fmt::format("{}:\n", heading);
  for (const std::string& line : lines) result += fmt::format("  | {}\n", line);
  return result;
}

}  // namespace tilelife::detail::verifier
