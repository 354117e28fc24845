#pragma once

// When patterns repeat, one at a time or by the thousand. docs/studying.md has the method.

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "tilelife/export.hpp"
#include "tilelife/geometry.hpp"
#include "tilelife/options.hpp"
#include "tilelife/pattern.hpp"
#include "tilelife/universe.hpp"

namespace tilelife {

/// Generation `from + period` is the first that repeats an earlier one: it is generation `from`,
/// moved by `displacement`. A still life and an empty board have period 1.
///
/// What a rule can ask must repeat too. So the period is even if it asks for generation_odd, and
/// the displacement is even along an axis whose parity it asks for.
struct Cycle {
  std::uint64_t from = 0;
  std::uint64_t period = 0;

  /// 0 along an axis in which the board is bounded, because there the board itself must repeat.
  Point displacement;

  friend constexpr bool operator==(const Cycle& a, const Cycle& b) noexcept {
    return a.from == b.from && a.period == b.period && a.displacement == b.displacement;
  }
  friend constexpr bool operator!=(const Cycle& a, const Cycle& b) noexcept { return !(a == b); }
};

/// Advances to the first generation that repeats an earlier one, counting from the present.
/// If there is none within `max_generations`, advances by that many and returns nothing. It also
/// returns nothing if `*stop` becomes true. The answer is exact: hashes only propose it.
///
/// Parts of the run are repeated. However long it is, the search holds at most ten copies of the
/// cells, or eleven on an unbounded board, and two mebibytes of hashes.
///
/// Errors: those of Universe::step; unsupported under noise or chance; limit if those copies would
/// pass the memory cap.
[[nodiscard]] TILELIFE_API std::optional<Cycle> step_until_periodic(
    Universe& universe, std::uint64_t max_generations, const std::atomic<bool>* stop = nullptr,
    const Universe::Progress& progress = {});

/// Makes the soup of a seed, usually with Pattern::soup. Called from several threads at once.
using SoupMaker = std::function<Pattern(std::uint64_t seed)>;

/// How many objects there are of each apgcode, such as `xs4_33` for the block.
using Census = std::map<std::string, std::uint64_t>;

/// How a soup ended.
struct SoupEnd {
  std::uint64_t seed = 0;

  /// Nothing at the generation limit.
  std::optional<Cycle> cycle;

  /// At the end of the cycle, or at the generation limit.
  Count population;

  /// The first generation from which there are only still lifes, oscillators and spaceships that
  /// never affect each other; `cycle->from` if there is a cycle. Nothing if that is not proved
  /// within the generation limit.
  std::optional<std::uint64_t> settled_from;

  /// Those objects, if a census was asked for.
  Census census;
};

/// Tells `handle` what step_until_periodic would find for the soups from `first_seed` to
/// `last_seed`, both included, when each settled and, `with_census`, into what. Its calls come in
/// seed order and one at a time, but from any thread.
///
/// On the plane a soup runs only until it has settled, and the rest is worked out. Each thread
/// takes one soup at a time, or up to 64 on a small board, and an equal share of the memory cap.
/// The results are the same for every engine and thread count. After a stop or an error, those
/// handled have no gaps.
///
/// Errors: bad_input if the last seed is below the first; unsupported for a census off the infinite
/// plane, under B0, or under a rule that is not a table; those of Universe, step_until_periodic and
/// the callbacks, for the first seed that has one.
TILELIFE_API void settle_soups(const SoupMaker& make, std::uint64_t first_seed,
                               std::uint64_t last_seed, std::uint64_t max_generations,
                               bool with_census, const std::function<void(const SoupEnd&)>& handle,
                               const Options& options = {},
                               const std::atomic<bool>* stop = nullptr);

}  // namespace tilelife
