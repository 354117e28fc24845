#pragma once

#include <memory>

namespace tilelife::detail {

/// Whether another also holds the object, which must then not change.
template <class T>
bool is_shared(const std::shared_ptr<T>& object) {
  // Dropping a copy, unlike use_count() alone, orders later writes after the last owner's reads.
  const bool shared = object.use_count() > 1;
  std::shared_ptr<T>(object).reset();
  return shared;
}

/// The public option classes hold their values in a shared pointer, which is null for the defaults.
/// This gives the values for a setter to change. Copies of the options keep the old ones.
template <class Values>
Values& edit(std::shared_ptr<const Values>& shared) {
  const auto fresh = shared ? std::make_shared<Values>(*shared) : std::make_shared<Values>();
  shared = fresh;
  return *fresh;
}

}  // namespace tilelife::detail
