#pragma once

// Measurements of the machine itself, to set an engine's figures against.

#include "base/memory_cap.hpp"
#include "base/stopwatch.hpp"
#include "kernel/kernels.hpp"

namespace tilelife::detail {

/// One core's ceiling, in cell updates a second. It is the best of several short runs, so that
/// interference lowers an engine's share of it and never raises it.
double measure_ceiling(const Kernels& kernels);

/// What measure_bandwidth needs to get beyond the caches. It uses less if the cap is lower.
std::uint64_t bandwidth_probe_bytes(unsigned threads);

/// The bytes a second that these threads read plus write when they copy from memory to memory.
double measure_bandwidth(unsigned threads, const MemoryCap& cap);

/// The part, from 0 to 1, of this process's processors that others use while it sleeps briefly.
double measure_other_load();

}  // namespace tilelife::detail
