#include "base/memory_cap.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::detail {

MemoryCap::MemoryCap(std::uint64_t bytes) : bytes_(bytes != 0 ? bytes : default_max_memory()) {}

void MemoryCap::require(Uint128 needed, std::string_view what) const {
  if (needed <= bytes_) return;
  if (describe_bytes(needed) == describe_bytes(bytes_)) {
    fail(ErrorKind::limit, "{} needs more memory than the memory cap of {}", what,
         describe_bytes(bytes_));
  }
  fail(ErrorKind::limit, "{} needs {} of memory, more than the memory cap of {}", what,
       describe_bytes(needed), describe_bytes(bytes_));
}

}  // namespace tilelife::detail
