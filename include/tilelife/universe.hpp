#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tilelife/cell_view.hpp"
#include "tilelife/export.hpp"
#include "tilelife/geometry.hpp"
#include "tilelife/options.hpp"
#include "tilelife/pattern.hpp"

namespace tilelife {

/// Cells that evolve, and the engine that advances them.
///
/// Thread safety: const members may be called from any number of threads; the others need
/// exclusive use. Separate universes may run at the same time, also inside the caller's own
/// parallel tasks. A universe that was moved from can only be assigned to or destroyed.
class TILELIFE_API Universe {
 public:
  /// Told the generation reached, now and then, on the thread that called step().
  using Progress = std::function<void(std::uint64_t generation)>;

  /// Errors: unsupported if the options ask for what the pattern or this processor does not allow;
  /// limit, before anything is allocated, if the board is too big for the memory cap.
  explicit Universe(const Pattern& pattern, const Options& options = {});

  Universe(Universe&& other) noexcept;
  Universe& operator=(Universe&& other) noexcept;
  Universe(const Universe&) = delete;
  Universe& operator=(const Universe&) = delete;
  ~Universe();

  /// Advances by up to `generations` and returns how many were done. The cells are the same for
  /// every engine, instruction set, thread count and tile size.
  ///
  /// The count falls short only if `*stop` becomes true, which another thread, a signal handler or
  /// `progress` may bring about. `progress` may call the const members.
  ///
  /// Errors: limit if the generation, a coordinate or the memory would pass its limit. After a stop
  /// or any exception the cells hold a whole generation, and generation() says which.
  std::uint64_t step(std::uint64_t generations = 1, const std::atomic<bool>* stop = nullptr,
                     const Progress& progress = {});

  [[nodiscard]] std::uint64_t generation() const noexcept;
  [[nodiscard]] Rule rule() const noexcept;
  [[nodiscard]] Topology topology() const noexcept;

  /// As they were given.
  [[nodiscard]] Options options() const noexcept;

  /// These mean what they mean for a Pattern.
  [[nodiscard]] Count population() const;
  [[nodiscard]] std::optional<Box> bounds() const;
  [[nodiscard]] std::uint64_t digest() const;
  [[nodiscard]] std::vector<Point> live_cells() const;
  void read(Point origin, CellView out) const;

  /// Cells off the board are dead.
  [[nodiscard]] bool get(Point cell) const;

  /// Errors, for set, write and place: bad_input, with nothing changed, for a cell off the board.
  void set(Point cell, bool alive);

  /// Replaces the rectangle whose top-left cell is `origin`.
  void write(Point origin, ConstCellView cells);

  /// Brings the pattern's live cells, moved by `offset`, to life. Other cells stay as they are.
  void place(Point offset, const Pattern& pattern);

  /// The present state, which later changes leave alone. `packed` shares its memory with the
  /// snapshot, and copies the board only if it must change while the snapshot is alive.
  [[nodiscard]] Pattern snapshot() const;

  /// What really ran in the last step, or before the first one what a long step would start with.
  [[nodiscard]] Engine engine() const noexcept;
  [[nodiscard]] std::string isa() const;
  [[nodiscard]] unsigned threads() const noexcept;

  /// Whether `sparse` or `hashlife` has run any generation. If so, cells times generations is not
  /// the work that was done.
  [[nodiscard]] bool has_skipped_cells() const noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilelife
