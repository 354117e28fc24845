#include "engine/gpu/device_board.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string>

#include "base/bits.hpp"
#include "cells/view_access.hpp"
#include "engine/gpu/sources.hpp"

namespace tilelife::detail::gpu {
namespace {

constexpr std::size_t kBoardGroup = 64;

// The tables of merge() that give one of its inputs.
constexpr std::uint32_t kOldCell = 0b1100;
constexpr std::uint32_t kPaintedCell = 0b1010;

std::uint32_t table_of(Operation operation) {
  switch (operation) {
    case Operation::bit_and: return kOldCell & kPaintedCell;
    case Operation::bit_or: return kOldCell | kPaintedCell;
    case Operation::bit_xor: return kOldCell ^ kPaintedCell;
    default: return kOldCell & ~kPaintedCell;
  }
}

/// An area cut into whole rows of about 2 MiB, which is what a thread holds of it at once.
class Bands {
 public:
  explicit Bands(const Rect& area) noexcept
      : area_(area), rows_(area.empty() ? 1 : ceil_div(std::int64_t{1} << 24, area.width() + 64)) {}

  [[nodiscard]] std::size_t count() const noexcept {
    return area_.empty() ? 0 : static_cast<std::size_t>(ceil_div(area_.height(), rows_));
  }

  [[nodiscard]] Rect operator[](std::size_t index) const noexcept {
    const std::int64_t top = area_.top + static_cast<std::int64_t>(index) * rows_;
    return {area_.left, top, area_.right, std::min(area_.bottom, top + rows_)};
  }

 private:
  Rect area_;
  std::int64_t rows_;
};

}  // namespace

DeviceBoard::DeviceBoard(const Device& device, const BoardLayout& layout)
    : device_(device),
      layout_(layout),
      program_(device.build("board", [] { return std::string(kBoardSource); })),
      buffer_(device.zeros(layout.bytes())) {}

DeviceBoard::DeviceBoard(const DeviceBoard& other) : DeviceBoard(other.device_, other.layout_) {
  device_.copy(*buffer_, *other.buffer_);
}

std::shared_ptr<const DeviceEvent> DeviceBoard::launch(
    const char* kernel, std::size_t items, std::vector<KernelArgument> more_arguments) const {
  more_arguments.insert(more_arguments.begin(),
                        {buffer(), layout_.pitch, layout_.width, layout_.height});
  return device_.launch(*program_, kernel, items, kBoardGroup, more_arguments);
}

void DeviceBoard::visit(const Rect& window, SpanVisitor visitor) const {
  std::vector<std::uint64_t> words;
  const Bands bands(window.intersection(extent()));
  for (std::size_t i = 0; i < bands.count(); ++i) {
    const Rect band = bands[i];
    const std::int64_t left = band.left / 64 * 64;
    const auto length = static_cast<std::size_t>(ceil_div(band.right - left, 64));
    const auto rows = static_cast<std::size_t>(band.height());
    words.resize(length * rows);
    device_.download(words.data(), 8 * length, *buffer_,
                     {.x = static_cast<std::size_t>(4 + left / 8),
                      .y = static_cast<std::size_t>(band.top + BoardLayout::kHalo),
                      .length = 8 * length,
                      .count = rows,
                      .pitch = std::size_t{4} * layout_.pitch});
    const std::uint64_t not_ghosts =
        low_bits(static_cast<std::size_t>(layout_.width - left) - 64 * (length - 1));
    for (std::size_t row = 0; row < rows; ++row) {
      const std::span cells(&words[row * length], length);
      cells.back() &= not_ghosts;
      visitor({left, band.top + static_cast<std::int64_t>(row), cells});
    }
  }
}

DeviceBoard::Measures DeviceBoard::measure(const DeviceBoard* other) const {
  constexpr std::uint32_t kRowsOfItem = 64;
  std::array<std::uint32_t, 6> total{};
  const auto sums = device_.zeros(sizeof total);
  launch("measure", std::size_t{layout_.words()} * ceil_div(layout_.height, kRowsOfItem),
         {other != nullptr ? other->buffer() : nullptr,
          other != nullptr ? other->layout_.pitch : layout_.pitch, kRowsOfItem, sums.get()});
  device_.download(total.data(), sizeof total, *sums, {0, 0, sizeof total, 1, sizeof total});
  const auto [low, high, not_left, not_top, right, bottom] = total;
  const std::uint64_t count = std::uint64_t{high} << 32 | low;
  return {count, count == 0 ? Rect{} : Rect{~not_left, ~not_top, right, bottom}};
}

void DeviceBoard::merge(const Rect& area, std::uint32_t table, const Executor& executor,
                        Painter paint) {
  const Bands bands(area);
  executor.run(bands.count(), [&](std::size_t i, unsigned /*slot*/) {
    const Rect band = bands[i];
    const Point corner{band.left / 32 * 32, band.top};
    Bitmap patch(band.right - corner.x, band.height());
    if (!paint(patch, corner, band)) return;
    const std::span bytes(patch.row(0), patch.pitch() * static_cast<std::size_t>(patch.height()));
    const auto uploaded = device_.upload(std::as_bytes(bytes));
    const auto word = [](auto number) { return static_cast<std::uint32_t>(number); };
    // Without the wait, the queue might come to hold every patch.
    device_.wait(*launch("merge", bytes.size() / 4,
                         {uploaded.get(), word(patch.pitch() / 4), word(band.left), word(band.top),
                          word(band.right), word(band.bottom), table}));
  });
}

void DeviceBoard::write(Point origin, ConstCellView cells, const Executor& executor) {
  const Rect area = cells_of(cells).moved(origin.x, origin.y);
  merge(area, kPaintedCell, executor, [&](Bitmap& patch, Point corner, const Rect& band) {
    for (std::int64_t y = band.top; y < band.bottom; ++y) {
      read_view(cells, {0, y - origin.y}, cells.width(), patch.row(y - corner.y),
                static_cast<std::size_t>(origin.x - corner.x));
    }
    return true;
  });
}

void DeviceBoard::combine(Operation operation, const CellSet& other, const Executor& executor) {
  const bool changes_where_dead = operation == Operation::bit_and;
  const Rect area = changes_where_dead ? extent() : extent().intersection(other.extent());
  merge(area, table_of(operation), executor, [&](Bitmap& patch, Point corner, const Rect& band) {
    bool has_cells = false;
    other.visit(band, [&](const RowSpan& span) {
      const std::int64_t left = std::max(span.x, band.left);
      const std::int64_t right = std::min(span.end_x(), band.right);
      if (left >= right) return;
      has_cells = true;
      copy_bits(patch.row(span.y - corner.y), static_cast<std::size_t>(left - corner.x),
                bytes_of(span.words.data()), static_cast<std::size_t>(left - span.x),
                static_cast<std::size_t>(right - left));
    });
    return has_cells || changes_where_dead;
  });
}

void DeviceBoard::wrap() const {
  launch("wrap_rows", layout_.height);
  launch("wrap_columns", layout_.words() + 2);
}

}  // namespace tilelife::detail::gpu
