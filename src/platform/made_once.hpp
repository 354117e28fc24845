#pragma once

#include <atomic>
#include <memory>

namespace tilelife::detail {

/// What `make` returned at the first call from this place in the source, which passes a lambda.
///
/// Unlike a static variable, it takes no lock that a fork could leave held. Threads that race may
/// each call `make`. The value is never destroyed, because a caller's thread may still be at work
/// when the process exits.
template <class Make>
const auto& made_once(Make make) {
  using Value = decltype(make());
  static std::atomic<const Value*> kept = nullptr;
  const Value* first = kept.load(std::memory_order_acquire);
  if (first != nullptr) return *first;
  auto own = std::make_unique<const Value>(make());
  return kept.compare_exchange_strong(first, own.get()) ? *own.release() : *first;
}

}  // namespace tilelife::detail
