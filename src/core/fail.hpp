#pragma once

#include <fmt/format.h>

#include <utility>

#include "tilelife/error.hpp"

namespace tilelife::detail {

template <class... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> message, Args&&... args) {
  throw Error(kind, fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace tilelife::detail
