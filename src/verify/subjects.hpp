#pragma once

// The ways to call a kernel. The arguments of each must outlive the subject that it returns.

#include <functional>

#include "verify/settings.hpp"

namespace tilelife::detail::verifier {

using Kernel = std::function<void(ConstCellView in, CellView out, std::uint64_t generations)>;

/// Calls the kernel here, on buffers between guard cells.
Answer guarded_call(const Kernel& kernel, const Grid& board, std::uint64_t generations);

/// Makes guarded calls in a child process, which lasts until the kernel brings it down. `load` runs
/// there; running the subject throws bad_input, with the same message, if `load` throws.
Subject worker_subject(std::function<Kernel()> load, const Settings& settings);

/// Runs a shell command for every trial.
Subject program_subject(std::string_view command, const Settings& settings);

}  // namespace tilelife::detail::verifier
