#pragma once

// The public option classes hold their values in a shared pointer, which is null for the defaults.

#include <memory>

namespace tilelife::detail {

/// The values, for a setter to change. Copies of the options keep the old ones.
template <class Values>
Values& edit(std::shared_ptr<const Values>& shared) {
  const auto fresh = shared ? std::make_shared<Values>(*shared) : std::make_shared<Values>();
  shared = fresh;
  return *fresh;
}

}  // namespace tilelife::detail
