#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "engine/packed/direct_pass.hpp"
#include "engine/packed/pass_runner.hpp"
#include "engine/packed/twisted_border.hpp"
#include "engine/perturber.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {

/// The stepping of packed boards, for the packed engine, callers' arrays and MPI's blocks alike:
/// the bitmaps, the choice of kernel, and the loop of passes.
///
/// It steps a rectangle as though that were the whole board. Areas are in absolute coordinates.
class PackedCore {
 public:
  /// A caller's cells, which stand in for the bitmap when the first pass reads and the last writes.
  struct Route {
    const Surface& from;
    Surface& to;
    bool uses_bitmap;  ///< In place. Otherwise `to` holds the generations between passes.
    int bits_per_cell;
  };

  /// Allocates nothing yet. Cores that take turns may be lent one `scratch`.
  PackedCore(Context& context, const Rect& area, bool in_place, Buffer* scratch = nullptr) noexcept
      : context_(context), area_(area), in_place_(in_place), runner_(context, scratch) {}

  /// Keeps the scratch. The cells are lost if the area changes.
  void reshape(const Rect& area, bool in_place) noexcept;

  /// Makes the passes honour a perturber of this area, or with null stop doing so. Call prepare()
  /// next. A perturbed core advances one generation a pass, and takes no route. Under noise it
  /// keeps two bitmaps, even in place.
  void perturb(std::unique_ptr<const Perturber> perturber) noexcept;

  /// Gives the fixed cells their states, in these rows of the bitmap or in all.
  void hold(std::int64_t top, std::int64_t bottom);
  void hold() { hold(0, area_.height()); }

  /// The cells' generation, on which noise depends.
  void set_generation(std::uint64_t generation) noexcept { generation_ = generation; }

  /// Without the scratch. Check it against the memory cap before anything else.
  [[nodiscard]] Uint128 bytes_needed() const noexcept;

  /// Chooses the kernel and plans for runs of this length. `held_bytes` count towards the memory
  /// cap. Errors: limit; out_of_memory.
  void prepare(std::uint64_t generations, Uint128 held_bytes, const Route* route = nullptr);

  /// Fills a new bitmap with `cells`, which lie from (0, 0), or with null kills every cell. The
  /// threads that will step each part do it, so that its pages are near them. Call prepare() first.
  void load(const CellSet* cells, std::uint64_t generation);

  /// The same without a copy, which is made only if the cells must change while others hold them.
  void share(const std::shared_ptr<const Bitmap>& cells, std::uint64_t generation) noexcept;

  /// Frees the second bitmap, until the next pass.
  void release_spare() noexcept { back_.reset(); }

  /// Returns the generations done, which are 0 only if a stop request cut the pass short.
  std::uint64_t run_pass(std::uint64_t remaining, StopToken stop);

  void run(std::uint64_t generations, const RowsObserver* observer = nullptr,
           const Route* route = nullptr);

  [[nodiscard]] bool takes_one_pass(std::uint64_t generations) const noexcept {
    return runner_.next_depth(generations) == generations;
  }

  [[nodiscard]] const Rect& area() const noexcept { return area_; }

  /// The cells, moved to (0, 0).
  [[nodiscard]] const Bitmap& bitmap() const noexcept { return *front_; }
  [[nodiscard]] std::shared_ptr<const Bitmap> shared_bitmap() const noexcept { return front_; }
  Bitmap& writable_bitmap();  ///< Allocates or copies the bitmap if it must.

  /// Where the bits of `part` are, until the next pass. They may be written unless they are shared.
  [[nodiscard]] BitRows rows_of(const Rect& part) const noexcept {
    return BitRows{front_->row(0), front_->pitch()}.within(area_, part);
  }

  [[nodiscard]] unsigned threads() const noexcept {
    return direct_ ? direct_->threads() : runner_.threads();
  }
  [[nodiscard]] Rect largest_tile() const noexcept {
    return direct_ ? direct_->largest_tile() : runner_.tiling().largest_tile();
  }
  [[nodiscard]] std::uint64_t passes_run() const noexcept { return passes_run_; }

 private:
  [[nodiscard]] Rect extent() const noexcept { return {0, 0, area_.width(), area_.height()}; }
  [[nodiscard]] bool steps_in_place() const noexcept {
    return in_place_ && !context_.perturbation.has_noise();
  }
  [[nodiscard]] std::shared_ptr<Bitmap> new_bitmap() const;
  [[nodiscard]] std::uint64_t at_once(std::uint64_t generations) const noexcept;

  /// Null surfaces stand for the bitmaps.
  bool pass(std::uint64_t generations, const Surface* from, Surface* to,
            const RowsObserver* observer, StopToken stop);
  [[nodiscard]] std::uint64_t next_depth(std::uint64_t remaining) const noexcept;

  Context& context_;
  Rect area_;
  bool in_place_;
  std::uint64_t generation_ = 0;
  std::uint64_t passes_run_ = 0;
  PassRunner runner_;
  std::optional<DirectPass> direct_;  // Takes the runner's place for the shortest runs.
  std::optional<TwistedBorder> border_;
  std::unique_ptr<const Perturber> perturber_;
  std::shared_ptr<Bitmap> front_;
  std::shared_ptr<Bitmap> back_;
};

}  // namespace tilelife::detail
