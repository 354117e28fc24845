#pragma once

#include <memory>

#include "engine/backend.hpp"

namespace tilelife::detail {

/// Moves among the engines that can do the job, according to the work that they take.
BackendMaker make_auto_backend;

/// Gives the factor by which the work of an advance is misjudged.
using Misjudgement = double (*)() noexcept;

/// The same for tests, which can make it change engines often.
std::unique_ptr<Backend> make_erratic_auto_backend(Context& context, const BackendStart& start,
                                                   Misjudgement misjudge);

}  // namespace tilelife::detail
