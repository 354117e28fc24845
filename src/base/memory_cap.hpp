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

}  // namespace tilelife::detail
