#include "platform/processes.hpp"

#include <fstream>
#include <sstream>

#include "base/text.hpp"

namespace tilelife::detail {

std::vector<int> ids_in(const std::filesystem::path& folder) {
  std::vector<int> ids;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    if (const auto id = parse_number<int>(entry->path().filename().native())) ids.push_back(*id);
  }
  return ids;
}

ProcessStatus read_status(const std::filesystem::path& folder) {
  std::string line;  // The id, (name), state and parent. The name may hold anything.
  ProcessStatus status;
  std::getline(std::ifstream(folder / "stat"), line, '\0');
  std::istringstream(line.substr(line.rfind(')') + 1)) >> status.state >> status.parent;
  return status;
}

}  // namespace tilelife::detail
