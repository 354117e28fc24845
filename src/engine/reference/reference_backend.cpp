// The reference's cells as a Universe sees them. They go in and out one at a time, with no kernel.

#include <algorithm>
#include <bit>

#include <fmt/format.h>
#include "cells/queries.hpp"
#include "cells/word_list.hpp"
#include "engine/cell_set_backend.hpp"
#include "engine/parallel_scans.hpp"
#include "engine/reference/noise.hpp"
#include "engine/reference/reference.hpp"

namespace tilelife::detail {
namespace {

class ReferenceBackend : public CellSetBackend, protected CellSet {
 public:
  explicit ReferenceBackend(Context& context) noexcept : CellSetBackend(context) {}

  [[nodiscard]] Engine engine() const noexcept final { return Engine::reference; }

 protected:
  [[nodiscard]] const CellSet& cells() const noexcept final { return *this; }
  [[nodiscard]] Rect extent() const noexcept final { return cells_of(context().topology); }

  virtual void set_cell(Point cell, bool alive) = 0;

  void set_cells(Point first, std::uint64_t mask, std::uint64_t bits) final {
    for (; mask != 0; mask &= mask - 1) {
      const int i = std::countr_zero(mask);
      set_cell({first.x + i, first.y}, (bits >> i & 1) != 0);
    }
  }
};

class ReferenceBoard final : public ReferenceBackend {
 public:
  ReferenceBoard(Context& context, const BackendStart& start)
      : ReferenceBackend(context), width_(extent().right), generation_(start.generation) {
    const CellSet& source = *start.cells;
    const Perturbation& perturbation = context.perturbation;
    const Uint128 bytes = Uint128(width_) * extent().bottom;
    context.cap.require((perturbation.has_fixed_cells() ? 4 : 2) * bytes + source.bytes_held(),
                        fmt::format("a {}x{} board at one byte a cell", width_, extent().bottom));
    now_.resize(static_cast<std::size_t>(bytes));
    next_.resize(now_.size());
    place(source);
    if (perturbation.has_fixed_cells()) {
      dead_ = bytes_of_mask(perturbation.keep_dead());
      alive_ = bytes_of_mask(perturbation.keep_alive());
    }
  }

  std::uint64_t advance(std::uint64_t /*remaining*/, StopToken stop) override {
    const auto should_stop = [&] { return stop.requested(); };
    if (!reference::step_board(context().rule, context().topology, now_, next_, should_stop))
      return 0;
    if (context().perturbation.has_noise() && !add_noise(stop)) return 0;
    for (std::size_t i = 0; i < dead_.size(); ++i) {
      if (dead_[i] != 0) next_[i] = 0;
      if (alive_[i] != 0) next_[i] = 1;
    }
    now_.swap(next_);
    ++generation_;
    return 1;
  }

  [[nodiscard]] std::shared_ptr<const CellSet> snapshot() const override {
    return copy_to_bitmap(context(), cells(), Uint128{now_.size()} * 2);
  }

 private:
  [[nodiscard]] std::vector<std::uint8_t> bytes_of_mask(const Pattern& mask) const {
    std::vector<std::uint8_t> bytes(now_.size());
    mask.read({}, CellView(bytes.data(), context().topology.width(), context().topology.height()));
    return bytes;
  }

  /// Returns false after a stop request.
  bool add_noise(StopToken stop) {
    const Perturbation& given = context().perturbation;
    const reference::Noise noise{given.birth_probability(), given.survival_probability(),
                                 given.update_probability(), given.flip_probability(),
                                 given.noise_seed()};
    const std::uint64_t width = context().topology.width();
    for (std::size_t i = 0; i < now_.size(); ++i) {
      if (i % width == 0 && stop.requested()) return false;
      const bool alive = reference::noisy_state(noise, generation_, i % width, i / width,
                                                now_[i] != 0, next_[i] != 0);
      next_[i] = alive ? 1 : 0;
    }
    return true;
  }

  void set_cell(Point cell, bool alive) override { now_[cell.y * width_ + cell.x] = alive ? 1 : 0; }

  void visit(const Rect& window, SpanVisitor visitor) const override {
    const Rect part = window.intersection(extent());
    for (std::int64_t y = part.top; y < part.bottom; ++y) {
      for (std::int64_t x = part.left / 64 * 64; x < part.right; x += 64) {
        std::uint64_t word = 0;
        for (std::int64_t i = 0; i < std::min<std::int64_t>(64, width_ - x); ++i) {
          word |= std::uint64_t{now_[y * width_ + x + i]} << i;
        }
        visitor({x, y, {&word, 1}});
      }
    }
  }

  std::int64_t width_;
  std::uint64_t generation_;
  std::vector<std::uint8_t> now_;
  std::vector<std::uint8_t> next_;
  std::vector<std::uint8_t> dead_;  // Both are empty without fixed cells.
  std::vector<std::uint8_t> alive_;
};

class ReferencePlane final : public ReferenceBackend {
 public:
  ReferencePlane(Context& context, const BackendStart& start) : ReferenceBackend(context) {
    plane_.background = context.rule.next_state(0) &&
                        (context.rule.next_state(0b111'111'111) || start.generation % 2 == 1);
    require_expandable(*start.cells, context.cap);
    require_room(count_live(*start.cells, kPlane), 0);
    place(*start.cells);
  }

  std::uint64_t advance(std::uint64_t remaining, StopToken /*stop*/) override {
    // With no cells, two generations change nothing.
    if (plane_.cells.empty() && remaining >= 2) return remaining / 2 * 2;
    const Uint128 before = plane_.cells.size();
    Uint128 added = 0;
    require_room(before, 9 * before);
    plane_ = reference::step_plane(context().rule, context().topology, plane_, [&](Point cell) {
      checked_rect(cell.x, cell.y, 1, 1);
      require_room(before + ++added, 9 * before);
    });
    return 1;
  }

  [[nodiscard]] std::shared_ptr<const CellSet> snapshot() const override {
    return std::make_shared<WordList>(cells(), context().cap);
  }

 private:
  void require_room(Uint128 cell_count, Uint128 sightings) const {
    constexpr unsigned kBytesPerCell = 64;
    constexpr unsigned kBytesPerSighting = 24;
    context().cap.require(cell_count * kBytesPerCell + sightings * kBytesPerSighting,
                          "the pattern on the reference engine");
  }

  void set_cell(Point cell, bool alive) override {
    if (!alive) return void(plane_.cells.erase(cell));
    require_room(plane_.cells.size() + 1, 0);
    plane_.cells.insert(plane_.cells.end(), cell);
  }

  void visit(const Rect& window, SpanVisitor visitor) const override {
    auto cell = plane_.cells.lower_bound({window.left, window.top});
    while (cell != plane_.cells.end() && cell->y < window.bottom) {
      const Point first = *cell;
      std::uint64_t word = 0;
      for (; cell != plane_.cells.end() && cell->y == first.y && cell->x < first.x + 64; ++cell) {
        word |= std::uint64_t{1} << (cell->x - first.x);
      }
      visitor({first.x, first.y, {&word, 1}});
      if (first.y + 1 == window.bottom && first.x >= window.right) return;
    }
  }

  reference::Plane plane_;
};

}  // namespace

std::unique_ptr<Backend> make_reference_backend(Context& context, const BackendStart& start) {
  if (context.topology.is_bounded()) return std::make_unique<ReferenceBoard>(context, start);
  return std::make_unique<ReferencePlane>(context, start);
}

}  // namespace tilelife::detail
