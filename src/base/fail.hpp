#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <utility>

#include "tilelife/error.hpp"
#include "tilelife/geometry.hpp"

namespace tilelife::detail {

template <class... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> message, Args&&... args) {
  throw Error(kind, fmt::format(message, std::forward<Args>(args)...));
}

/// The generation at which a run from `first` ends. Errors: limit past kMaxGeneration, which is
/// also where a negative count from C or Fortran lands.
inline std::uint64_t last_generation(std::uint64_t first, std::uint64_t generations) {
  if (generations <= kMaxGeneration - first) return first + generations;
  fail(ErrorKind::limit, "{} generations past generation {} is beyond the limit of 2^62",
       generations, first);
}

}  // namespace tilelife::detail
