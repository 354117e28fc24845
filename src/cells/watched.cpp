#include "cells/watched.hpp"

#include <atomic>
#include <thread>
#include <utility>

#include "cells/pattern_state.hpp"
#include "cells/states.hpp"

namespace tilelife::detail {
namespace {

class WatchedCells final : public CellSet {
 public:
  WatchedCells(std::shared_ptr<const CellSet> cells, std::function<void()> progress)
      : cells_(std::move(cells)), progress_(std::move(progress)) {}

  [[nodiscard]] Rect extent() const noexcept override { return cells_->extent(); }
  [[nodiscard]] std::uint64_t bytes_held() const noexcept override { return cells_->bytes_held(); }
  [[nodiscard]] bool is_soup() const noexcept override { return cells_->is_soup(); }

  void visit(const Rect& window, SpanVisitor visitor) const override {
    if (abandoned_) return;
    if (std::this_thread::get_id() != caller_) return visit_until_abandoned(window, visitor);
    cells_->visit(window, [&](const RowSpan& span) {
      visitor(span);
      count(span.words.size());
    });
  }

 private:
  /// One thread's visit may cover a large part of the board.
  void visit_until_abandoned(const Rect& window, SpanVisitor visitor) const {
    struct Abandoned {};
    try {
      cells_->visit(window, [&](const RowSpan& span) {
        if (abandoned_) throw Abandoned();
        visitor(span);
      });
    } catch (const Abandoned&) {
      return;
    }
  }

  void count(std::size_t words) const {
    constexpr std::size_t kWordsBetweenCalls = 1 << 18;
    if ((words_ += words) < kWordsBetweenCalls) return;
    words_ = 0;
    try {
      progress_();
    } catch (...) {
      abandoned_ = true;
      throw;
    }
  }

  std::shared_ptr<const CellSet> cells_;
  std::function<void()> progress_;
  std::thread::id caller_ = std::this_thread::get_id();
  mutable std::size_t words_ = 0;
  mutable std::atomic<bool> abandoned_ = false;
};

}  // namespace

Pattern watched(const Pattern& pattern, std::function<void()> progress) {
  PatternState state = PatternAccess::state(pattern);
  if (!progress || state.cells->as_quadtree() != nullptr) return pattern;
  const auto watch = [&](SharedCells cells) {
    return std::make_shared<WatchedCells>(std::move(cells), progress);
  };
  std::vector<SharedCells> planes;
  for (std::size_t i = 0; i < state.cells->planes(); ++i) {
    planes.push_back(watch(plane_of(state.cells, i)));
  }
  state.cells = with_states(watch(state.cells), std::move(planes));
  return PatternAccess::make(std::move(state));
}

}  // namespace tilelife::detail
