#pragma once

#include <cstdint>
#include <string_view>

#include "base/integers.hpp"

namespace tilelife::detail {

/// The limit that work is held to before it allocates.
class MemoryCap {
 public:
  /// 0 stands for default_max_memory().
  explicit MemoryCap(std::uint64_t bytes = 0);

  [[nodiscard]] std::uint64_t bytes() const noexcept { return bytes_; }

  /// Errors: limit, saying that `what` needs too much, if `needed` is past the cap.
  void require(Uint128 needed, std::string_view what) const;

 private:
  std::uint64_t bytes_;
};

/// The same for the default cap. A small need passes at once, since finding the cap takes longer
/// than the work.
inline void require_default_room(Uint128 needed, std::string_view what) {
  if (needed > 1 << 20) MemoryCap().require(needed, what);
}

}  // namespace tilelife::detail
