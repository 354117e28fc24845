#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include "tilelife/periods.hpp"

namespace tilelife::detail {

/// Finds how soups end, one after another. It remembers the objects that it has met, for speed.
class Settler {
 public:
  Settler(const Options& options, std::uint64_t max_generations, bool with_census,
          const std::atomic<bool>* stop);
  Settler(const Settler&) = delete;
  Settler& operator=(const Settler&) = delete;
  ~Settler();

  /// All but the seed. After a stop request the result means nothing.
  /// Errors: those of settle_soups.
  SoupEnd operator()(const Pattern& soup);

 private:
  struct Tools;

  SoupEnd settle_on_universe(const Pattern& soup);
  SoupEnd search_for_cycle(const Pattern& soup, std::uint64_t most);
  bool take_apart(const Universe& life, const Pattern& soup, std::uint64_t period = 0);
  std::int64_t find_settling(const Pattern& soup, std::int64_t proved_at);
  SoupEnd end_of_ash(const Pattern& soup, std::int64_t settled_after);

  const Options& options_;
  std::uint64_t max_generations_;
  bool with_census_;
  const std::atomic<bool>* stop_;
  std::unique_ptr<Tools> tools_;  // For the rule of the last soup on the plane.
};

}  // namespace tilelife::detail
