#include "arrays/row_stream.hpp"

#include <algorithm>

namespace tilelife::detail {
namespace {

constexpr std::size_t kLeastGroupRows = 4;
constexpr std::size_t kMostGroupRows = 64;
constexpr std::size_t kMarginWords = 1 + kMostLanes;

/// A row is followed by its east ghost, and the last bit of its words is the next row's west ghost.
constexpr std::size_t row_words(std::int64_t width) noexcept {
  return static_cast<std::size_t>(width + 2 + 63) / 64;
}

constexpr std::size_t stream_words(std::size_t pitch, std::size_t group_rows) noexcept {
  return (2 * group_rows + 3) * pitch + kMarginWords;
}

static_assert(stream_words(row_words(RowStream::kWidestUsualRow), kLeastGroupRows) <=
              RowStream::kUsualWords);

}  // namespace

std::size_t RowStream::words_needed(std::int64_t width) noexcept {
  return std::max(kUsualWords, stream_words(row_words(width), kLeastGroupRows));
}

RowStream::RowStream(const Kernels& kernels, const CellSource& from, const Rect& board, bool torus,
                     Band band, std::span<std::uint64_t> scratch) noexcept
    : kernels_(kernels),
      from_(from),
      width_(board.right),
      torus_(torus),
      band_(band),
      pitch_(row_words(width_)),
      first_(scratch.data() + 1 + pitch_) {
  auto rows = std::min(kMostGroupRows, round_up(static_cast<std::size_t>(band.rows()), 2));
  if (stream_words(pitch_, rows) > scratch.size()) {
    rows = ((scratch.size() - kMarginWords) / pitch_ - 3) / 4 * 2;
  }
  group_rows_ = static_cast<std::int64_t>(rows);
  std::fill_n(scratch.data(), stream_words(pitch_, rows), 0);
  const auto read = [&](std::int64_t y, std::uint64_t* to) {
    from.read(Rect{0, y, width_, y + 1}, bits_of(to));
  };
  if (band.top != 0 || torus) read((band.top != 0 ? band.top : board.bottom) - 1, row(-1));
  if (band.bottom != board.bottom || torus) read(band.bottom % board.bottom, below_band());
}

void RowStream::step(const KernelRule& rule, Surface& to) const noexcept {
  std::uint64_t* const out = row(group_rows_ + 1);
  for (std::int64_t top = band_.top, unread = top; top < band_.bottom; top += group_rows_) {
    const std::int64_t rows = std::min(group_rows_, band_.bottom - top);
    const std::int64_t end = std::min(band_.bottom, top + rows + 1);
    if (top != band_.top) std::copy(row(group_rows_ - 1), row(group_rows_ + 1), row(-1));
    if (unread != end) from_.read(Rect{0, unread, width_, end}, bits_of(row(unread - top)));
    unread = end;
    if (top + rows == band_.bottom) std::copy_n(below_band(), pitch_, row(rows));
    if (torus_) wrap_rows(-1, rows + 1);
    kernels_.step_words(row(0), out, pitch_, static_cast<std::size_t>(round_up(rows, 2)), rule);
    to.write(Rect{0, top, width_, top + rows}, bits_of(out));
  }
}

void RowStream::wrap_rows(std::int64_t first, std::int64_t end) const noexcept {
  const auto width = static_cast<std::size_t>(width_);
  const std::size_t pitch = pitch_;
  const auto assign = [](std::uint64_t& word, std::size_t bit, std::uint64_t from) {
    word = (word & ~(std::uint64_t{1} << bit)) | (from & 1) << bit;
  };
  for (std::uint64_t *words = row(first), *last = row(end); words != last; words += pitch) {
    assign(words[-1], 63, words[(width - 1) / 64] >> (width - 1) % 64);
    assign(words[width / 64], width % 64, words[0]);
  }
}

}  // namespace tilelife::detail
