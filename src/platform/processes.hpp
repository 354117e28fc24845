#pragma once

// The processes and threads that /proc lists.

#include <filesystem>
#include <string>
#include <vector>

namespace tilelife::detail {

/// The numbered entries of a folder such as `/proc`.
std::vector<int> ids_in(const std::filesystem::path& folder);

inline std::filesystem::path folder_of_process(int id) { return "/proc/" + std::to_string(id); }

/// All zero once it has gone.
struct ProcessStatus {
  char state = 0;
  int parent = 0;
};

ProcessStatus read_status(const std::filesystem::path& folder);

}  // namespace tilelife::detail
