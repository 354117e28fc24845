#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "tilelife/export.hpp"

namespace tilelife {

namespace detail {
struct Shortcuts;
}  // namespace detail

/// How generations are computed. Every engine gives the same cells. Later releases may add engines.
enum class Engine {
  automatic,  ///< The library chooses, and may change its mind in mid-run. Spelled `auto`.
  reference,  ///< A scalar loop on one thread, for any topology.
  bytes,      ///< One byte a cell, vectorised and threaded, for bounded boards.
  packed,     ///< One bit a cell, vectorised and threaded, for bounded boards.
  sparse,     ///< Packed tiles only where there is life, asleep while it is still. Any topology.
  hashlife,   ///< A quadtree that remembers what it has computed, for the infinite plane.
  gpu,        ///< One bit a cell on an OpenCL device, for dead edges and the torus.
};

TILELIFE_API std::string to_string(Engine engine);

/// The inverse of to_string, in any letter case. Errors: bad_input, listing the names.
TILELIFE_API Engine parse_engine(std::string_view name);

/// Where pinned threads go. In both orders, each core gets one thread before any gets a second.
enum class Placement {
  compact,  ///< They fill one NUMA node after another, and so share caches.
  spread,   ///< They are shared evenly among the nodes, and so have more caches and bandwidth.
};

TILELIFE_API std::string to_string(Placement placement);

/// The inverse of to_string, in any letter case. Errors: bad_input, listing the names.
TILELIFE_API Placement parse_placement(std::string_view name);

/// Choices that affect speed and memory, never the result. Setters chain:
///
///     tilelife::Options().set_engine(tilelife::Engine::packed).set_threads(4)
///
/// For every number, 0 is the default and leaves the choice to the library.
class TILELIFE_API Options {
 public:
  Options() noexcept;

  /// An engine that cannot do the job is refused, never swapped for another.
  Options& set_engine(Engine engine);

  /// The most threads to use; small boards use fewer. By default work runs in the caller's oneTBB
  /// arena, within the cgroup's quota. With 1 it runs on the calling thread, without oneTBB. More
  /// threads than processors need a tbb::global_control that allows them.
  Options& set_threads(unsigned threads);

  /// Binds each thread to a processor of its own while it works for the library. `packed` then
  /// also keeps each thread's rows on its own NUMA node.
  Options& set_pinned(bool pinned);

  /// Pins the threads, in this order. The default order is `compact`.
  Options& set_placement(Placement placement);

  /// One of available_isas(), or empty for the best. The name is checked when the options are used.
  Options& set_isa(std::string_view isa);

  /// Where `gpu` runs, as an index of available_devices(). It is checked when that engine starts.
  Options& set_device(unsigned device);

  /// Work that needs more bytes than this is refused. The default is default_max_memory().
  Options& set_max_memory(std::uint64_t bytes);

  /// Makes a Universe keep one copy of a bounded board instead of two.
  Options& set_in_place(bool in_place);

  /// Tuning: the cells in one parallel task. The engine rounds to what its kernel can do. A task of
  /// `packed` has whole rows, and there the width is that of the patches that a board is cut into.
  Options& set_tile_size(std::uint64_t width, std::uint64_t height);

  /// Tuning: the most generations that a tile advances per trip to memory.
  Options& set_pass_depth(unsigned generations);

  [[nodiscard]] Engine engine() const noexcept;
  [[nodiscard]] unsigned threads() const noexcept;
  [[nodiscard]] bool pinned() const noexcept;
  [[nodiscard]] Placement placement() const noexcept;
  [[nodiscard]] std::string isa() const;
  [[nodiscard]] unsigned device() const noexcept;
  [[nodiscard]] std::uint64_t max_memory() const noexcept;
  [[nodiscard]] bool in_place() const noexcept;
  [[nodiscard]] std::uint64_t tile_width() const noexcept;
  [[nodiscard]] std::uint64_t tile_height() const noexcept;
  [[nodiscard]] unsigned pass_depth() const noexcept;

 private:
  friend struct detail::Shortcuts;
  struct Values;
  [[nodiscard]] const Values& values() const noexcept;

  std::shared_ptr<const Values> values_;
};

}  // namespace tilelife
