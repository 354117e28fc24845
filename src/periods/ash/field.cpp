#include "periods/ash/field.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/bits.hpp"

#include "kernel/tiles/register_kernels.hpp"

namespace tilelife::detail {
namespace {

constexpr std::int64_t kDepth = AshField::kDepth;

/// The columns of a window that come out right.
constexpr std::uint64_t kMiddleColumns = low_bits(64 - 2 * kDepth) << kDepth;

/// From one window of a wide area to the next, in whole bytes.
constexpr std::int64_t kWindowStride = (64 - 2 * kDepth) / 8 * 8;

/// The rows that are kept for taking passes back, beside those of the last one.
constexpr std::size_t kMostOldRows = std::size_t{1} << 16;

// A pass may change the cells within kDepth of the last changes, and for those it reads as far
// again.

std::int64_t first_window_of(const Rect& changes) { return (changes.left - 2 * kDepth) & ~7; }

std::int64_t windows_across(const Rect& changes) {
  const std::int64_t past_first = changes.right + 2 * kDepth - (first_window_of(changes) + 64);
  return past_first <= 0 ? 1 : 1 + ceil_div(past_first, kWindowStride);
}

std::int64_t rows_to_step(const Rect& changes) {
  return windows_across(changes) * (changes.height() + 4 * kDepth);
}

/// The bits from the lowest that is set, up to the first gap of eight.
std::uint64_t first_run_of(std::uint64_t bits) {
  std::uint64_t filled = bits | bits << 1;
  filled |= filled << 2;
  filled |= filled << 4;
  return bits & ~(filled + (bits & -bits));
}

/// Goes down the rows of the stack of windows, whose lanes hold bands of them.
class StackCursor {
 public:
  StackCursor(std::size_t lanes, std::size_t band_rows, std::uint64_t* column) noexcept
      : lanes_(lanes), band_rows_(band_rows), band_(column + lanes_) {}

  /// Calls visit(row) for each of the next `count`.
  template <class Visit>
  void take(std::size_t count, const Visit& visit) noexcept {
    while (count != 0) {
      const std::size_t in_band = std::min(count, band_rows_ - row_);
      std::uint64_t* word = band_ + row_ * lanes_;
      for (std::size_t i = 0, lanes = lanes_; i < in_band; ++i, word += lanes) visit(*word);
      count -= in_band;
      skip(in_band);
    }
  }

  /// At most a band.
  void skip(std::size_t count) noexcept {
    row_ += count;
    if (row_ < band_rows_) return;
    row_ -= band_rows_;
    ++band_;
  }

 private:
  std::size_t lanes_;
  std::size_t band_rows_;
  std::uint64_t* band_;
  std::size_t row_ = 0;
};

}  // namespace

AshField::AshField(Context& context) : context_(context), cells_(kSide * kPitch) {}

void AshField::clear() noexcept {
  for (std::int64_t y = extent_.top; y < extent_.bottom; ++y) {
    for (std::int64_t x = extent_.left & ~7; x < extent_.right; x += 64) {
      store_element(byte_at(x, y), std::uint64_t{0});
    }
  }
  extent_ = {};
  changes_.clear();
  first_windows_.clear();
  windows_.clear();
  old_row_count_ = 0;
}

void AshField::edit(const Sighting& cells) {
  if (cells.box().empty()) return;
  changes_.push_back(cells.box());
  extent_ = extent_.hull(cells.box());
  flip(cells);
}

// Windows may overlap, so this is only a matter of speed.
void AshField::merge_changes() {
  for (std::size_t i = 1; i < changes_.size(); ++i) {
    for (std::size_t j = 0; j < i;) {
      const Rect both = changes_[i].hull(changes_[j]);
      if (rows_to_step(both) > rows_to_step(changes_[i]) + rows_to_step(changes_[j])) {
        ++j;
        continue;
      }
      changes_[i] = both;
      changes_.erase(changes_.begin() + static_cast<std::ptrdiff_t>(j));
      --i;
      j = 0;
    }
  }
}

void AshField::run_pass() {
  merge_changes();
  advance(kDepth);
}

void AshField::step_once() {
  changes_.assign(1, extent_);
  if (!extent_.empty()) advance(1);
}

void AshField::advance(std::uint64_t generations) {
  if (old_row_count_ > kMostOldRows) {
    first_windows_.clear();
    windows_.clear();
    old_row_count_ = 0;
  }
  first_windows_.push_back(windows_.size());
  std::size_t rows = 0;
  for (const Rect& area : changes_) {
    for (std::int64_t i = 0; i < windows_across(area); ++i) {
      windows_.push_back({first_window_of(area) + i * kWindowStride, area.top - 2 * kDepth,
                          area.height() + 4 * kDepth});
      rows += static_cast<std::size_t>(windows_.back().height);
    }
  }
  changes_.clear();
  checksum_ = 0;
  if (rows == 0) return;
  const std::span windows = std::span(windows_).subspan(first_windows_.back());
  if (old_rows_.size() < old_row_count_ + rows) old_rows_.resize(old_row_count_ + rows + 4096);

  const std::size_t lanes = context_.kernels.lanes;
  const std::size_t band_rows = round_up(std::max<std::size_t>(ceil_div(rows, lanes), kDepth), 2);
  const std::size_t words = (band_rows + 2) * lanes;
  stack_.reserve(round_up(2 * words * sizeof(std::uint64_t), 1 << 14));
  auto* const stack = reinterpret_cast<std::uint64_t*>(stack_.data());

  StackCursor in(lanes, band_rows, stack);
  std::uint64_t* old_row = &old_rows_[old_row_count_];
  for (const auto [left, top, height] : windows) {
    const std::uint8_t* from = byte_at(left, top);
    in.take(static_cast<std::size_t>(height), [&](std::uint64_t& row) {
      *old_row++ = row = load_element<std::uint64_t>(from);
      from += kPitch;
    });
  }
  old_row_count_ += rows;

  const double steps = static_cast<double>(rows * generations) / kRegisterTileSide;
  const RegisterRun run = context_.rule_supplier.for_tiles(0, static_cast<unsigned>(generations),
                                                           {steps, generations}, kMaxGeneration);
  StackCursor out(lanes, band_rows,
                  context_.kernels.registers->step_stack(stack, stack + words, band_rows, run));
  for (const auto [left, top, height] : windows) {
    out.skip(kDepth);
    for (std::int64_t y = top + kDepth, end = top + height - kDepth; y < end; y += 64) {
      std::array<std::uint64_t, 64> flips;
      const auto count = static_cast<std::size_t>(std::min<std::int64_t>(64, end - y));
      std::uint8_t* to = byte_at(left, y);
      std::uint64_t* flip = flips.data();
      std::uint64_t changed_rows = 0;
      out.take(count, [&](std::uint64_t row) {
        const auto old = load_element<std::uint64_t>(to);
        const std::uint64_t changed = (row ^ old) & kMiddleColumns;
        store_element(to, old ^ changed);
        to += kPitch;
        *flip++ = changed;
        // The top bit of a negated row is set if the row has any, since its own top bit is not.
        changed_rows = changed_rows >> 1 | (-changed & std::uint64_t{1} << 63);
      });
      note_changes(left, y, flips, changed_rows >> (64 - count));
    }
    out.skip(kDepth);
  }
}

void AshField::note_changes(std::int64_t left, std::int64_t top,
                            std::span<const std::uint64_t> rows, std::uint64_t changed_rows) {
  const auto note = [&](std::uint64_t columns, std::uint64_t blob) {
    changes_.push_back({left + std::countr_zero(columns), top + std::countr_zero(blob),
                        left + 64 - std::countl_zero(columns), top + 64 - std::countl_zero(blob)});
    extent_ = extent_.hull(changes_.back());
  };
  for (std::uint64_t blob = 0; (changed_rows ^= blob) != 0;) {
    blob = first_run_of(changed_rows);
    const auto first = static_cast<std::size_t>(std::countr_zero(blob));
    const auto end = static_cast<std::size_t>(64 - std::countl_zero(blob));
    std::uint64_t columns = 0;
    std::uint64_t sum = 0;
    for (std::size_t i = first; i < end; ++i) {
      columns |= rows[i];
      sum += rows[i];
    }
    checksum_ += (sum ^ blob << 17) * static_cast<std::uint64_t>(left + kSide * top + 1);
    if (first_run_of(columns) == columns) {
      note(columns, blob);
      continue;
    }
    for (std::uint64_t run = 0; (columns ^= run) != 0;) {
      run = first_run_of(columns);
      std::uint64_t part = 0;
      for (std::size_t i = first; i < end; ++i) part |= std::uint64_t{(rows[i] & run) != 0} << i;
      note(run, part);
    }
  }
}

bool AshField::undo_pass() noexcept {
  if (first_windows_.empty()) return false;
  for (; windows_.size() > first_windows_.back(); windows_.pop_back()) {
    const auto [left, top, height] = windows_.back();
    for (std::int64_t y = top + height; y-- != top;) {
      store_element(byte_at(left, y), old_rows_[--old_row_count_]);
    }
  }
  first_windows_.pop_back();
  return true;
}

bool AshField::is_empty(const Rect& area) const noexcept {
  if (area.empty()) return true;
  std::uint64_t cells = 0;
  for (Rect strip = area; strip.left < area.right && cells == 0; strip.left = strip.right) {
    strip.right = std::min(area.right, strip.left + kWidestRow);
    for (std::int64_t y = area.top; y < area.bottom; ++y) cells |= row(strip, y);
  }
  return cells == 0;
}

void AshField::list_cells(const Rect& area, CellList& cells) const {
  cells.clear();
  for (std::int64_t y = area.top; y < area.bottom; ++y) {
    for (Rect strip = area; strip.left < area.right; strip.left = strip.right) {
      strip.right = std::min(area.right, strip.left + kWidestRow);
      for (std::uint64_t bits = row(strip, y); bits != 0; bits &= bits - 1) {
        cells.push_back({strip.left + std::countr_zero(bits), y});
      }
    }
  }
}

}  // namespace tilelife::detail
