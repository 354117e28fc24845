#pragma once

#include <cstdint>
#include <memory>

#include "core/bitmap.hpp"
#include "engine/packed/pass_runner.hpp"

namespace tilelife::detail::mpi {

/// Like copy_rows, but on all threads if it is large: the others would only wait meanwhile.
void copy_on_threads(const Context& context, BitRows to, BitRows from, const Rect& size);

/// A rectangle of a larger board, which the packed engine steps as though there were nothing else.
/// Areas are in the coordinates of the larger board.
class LocalBoard {
 public:
  /// All dead. `area` is not empty, and bytes_needed() has been checked against the cap. A rank's
  /// boards take turns, and so share their scratch.
  LocalBoard(Context& context, Buffer& scratch, const Rect& area, bool in_place);

  [[nodiscard]] static Uint128 bytes_needed(const Rect& area, bool in_place) noexcept;

  [[nodiscard]] const Rect& area() const noexcept { return area_; }

  /// The cells, moved to (0, 0).
  [[nodiscard]] const Bitmap& bitmap() const noexcept { return *front_; }

  /// Where the bits of `part` are, until the next advance().
  [[nodiscard]] BitRows rows_of(const Rect& part) const noexcept {
    return BitRows{front_->row(0), front_->pitch()}.within(area_, part);
  }

  /// Kills every cell, on the threads that will step them, so that the pages land near those.
  /// Needs a plan.
  void clear();

  /// Copies what `cells` has in `part`, which is still dead. Threads may paint different rows.
  void paint(const CellSet& cells, const Rect& part);

  /// Plans for advancing by `generations` at a time. Errors: those of PassRunner::prepare.
  void prepare(std::uint64_t generations, Uint128 held_bytes);

  /// Calls `pulse` every few microseconds from each thread that works on it.
  void advance(std::uint64_t generations, FunctionRef<void()> pulse);

  [[nodiscard]] unsigned threads() const noexcept { return runner_.threads(); }

  /// The trips over the cells so far.
  [[nodiscard]] std::uint64_t passes() const noexcept { return passes_; }

 private:
  Context& context_;
  Rect area_;
  PassRunner runner_;
  std::unique_ptr<Bitmap> front_;
  std::unique_ptr<Bitmap> back_;  // Null in place.
  std::uint64_t passes_ = 0;
};

}  // namespace tilelife::detail::mpi
