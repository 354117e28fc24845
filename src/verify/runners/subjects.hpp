#pragma once

// The ways to call a user's kernel. The arguments of each must outlive what it returns.

#include <functional>
#include <string_view>

#include "verify/runners/user_kernel.hpp"
#include "verify/settings.hpp"

namespace tilelife::detail::verifier {

/// A user's kernel, as a subject for each thread count.
struct Subjects {
  std::function<Subject(unsigned threads)> plain;

  /// The same, but it also looks for reads outside the board. Empty for a program.
  std::function<Subject(unsigned threads)> probing;

  bool is_in_this_process = false;
  bool costly = false;             ///< As in Subject.
  bool single_generation = false;  ///< As in Subject.
};

/// Makes guarded calls: in a worker for a library or if the settings say so, and otherwise here.
Subjects function_subjects(const UserKernel& kernel, const Settings& settings);

/// Runs a shell command for every trial.
Subjects program_subjects(std::string_view command, const Settings& settings);

}  // namespace tilelife::detail::verifier
