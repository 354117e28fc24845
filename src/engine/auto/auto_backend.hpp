#pragma once

#include <memory>

#include "engine/backend.hpp"

namespace tilelife::detail {

/// Gives seconds since any fixed moment.
using Stopwatch = double (*)() noexcept;

/// Runs on the first engine in the table that can do the job. If another can too, it moves between
/// the two according to how long they take.
BackendMaker make_auto_backend;

/// The same by another clock, for tests.
std::unique_ptr<Backend> make_timed_auto_backend(Context& context, const BackendStart& start,
                                                 Stopwatch now);

}  // namespace tilelife::detail
