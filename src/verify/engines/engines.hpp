#pragma once

// Checking tilelife's own engines. The way to run one is a parameter, so that tests can break it.

#include <functional>

#include "verify/settings.hpp"

namespace tilelife::detail::verifier {

using RunEngine = std::function<Grid(const Trial& trial, const Options& options)>;

Verdict check_engines(const Settings& settings, const Options& fixed, const RunEngine& run);

/// Runs a stretch again, in a universe of its own.
using Rerun = std::function<Pattern(const Pattern& start, std::uint64_t generations)>;

Verdict check_run(Universe& universe, std::uint64_t generations, const std::atomic<bool>* stop,
                  const Universe::Progress& progress, const Rerun& rerun);

/// Such as `the packed engine (avx2, 3 threads, in place)`.
std::string describe_engine(const Options& options);

}  // namespace tilelife::detail::verifier
