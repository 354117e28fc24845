#pragma once

#include <cstdint>

#include "cells/states.hpp"

namespace tilelife::detail {

/// A soup whose live cells are as likely to be in one of the states from 1 on as in another. It
/// takes no memory either. Users compare the digests of benchmarks, so the function never changes.
SharedCells with_random_states(const SharedCells& soup, unsigned states, std::uint64_t seed);

}  // namespace tilelife::detail
