#pragma once

// What oneTBB takes from the process without asking.

namespace tilelife::detail {

/// To be called before any use of oneTBB, so that it finds all of the process's processors.
void start_tbb();

/// Whether this process is a fork of one that had used oneTBB. It then has none of the workers, and
/// they may have left oneTBB's locks held for ever.
[[nodiscard]] bool has_inherited_tbb() noexcept;

}  // namespace tilelife::detail
