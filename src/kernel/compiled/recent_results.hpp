#pragma once

#include <cstddef>
#include <deque>
#include <mutex>
#include <utility>

#include "platform/fork_hooks.hpp"

namespace tilelife::detail {

inline std::mutex& recent_results_mutex() {
  static auto& mutex = *new std::mutex;  // A caller's thread may still be at work at exit.
  return mutex;
}

inline const bool kRecentResultsSurviveForks = hold_during_forks<recent_results_mutex>();

/// What `make` gave for an equal key a short while ago, or else gives now. No thread waits for
/// another's `make`.
template <class Key, class Make>
auto recent_result(const Key& key, const Make& make) {
  constexpr std::size_t kCapacity = 32;
  std::unique_lock lock(recent_results_mutex());
  static auto& entries = *new std::deque<std::pair<Key, decltype(make())>>;
  for (const auto& [known, result] : entries) {
    if (known == key) return result;
  }
  lock.unlock();
  auto result = make();
  lock.lock();
  entries.emplace_front(key, result);
  if (entries.size() > kCapacity) entries.pop_back();
  return result;
}

}  // namespace tilelife::detail
