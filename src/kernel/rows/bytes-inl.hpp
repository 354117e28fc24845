// The kernel for cells of one byte.

#if defined(TILELIFE_BYTES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_BYTES_INL
#undef TILELIFE_BYTES_INL
#else
#define TILELIFE_BYTES_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "kernel/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET != HWY_SCALAR
/// Entry `index` of a table of sixteen bytes, in each lane.
template <class Tag>
HWY_INLINE hn::Vec<Tag> look_up_bytes(Tag /*tag*/, const std::uint8_t* table, hn::Vec<Tag> index) {
  using TableTag = hn::CappedTag<std::uint8_t, std::max<std::size_t>(16, hn::MaxLanes(Tag()))>;
  return hn::TableLookupBytes(hn::LoadDup128(TableTag(), table), index);
}
#endif

// A byte rule gives each row's three cells a code, and finds the next state from three rows' codes.
// Both steps come for single cells and for vectors of them, all 0 or 1.

/// For B/S rules. The code is the sum.
class ByteCounts {
 public:
  explicit ByteCounts(const KernelRule& rule) {
    for (unsigned total = 0; total <= 9; ++total) {
      outcomes_[total] = static_cast<std::uint8_t>((rule.counts.birth >> total & 1U) |
                                                   (rule.counts.survival << 1 >> total & 1U) << 1);
    }
  }

  template <class T>
  static HWY_INLINE T code(T west, T cell, T east) {
    return west + cell + east;
  }

  [[nodiscard]] HWY_INLINE unsigned next(unsigned above, unsigned row, unsigned below,
                                         unsigned cell) const {
    return outcomes_[above + row + below] >> cell & 1U;
  }

#if HWY_TARGET != HWY_SCALAR
  template <class Tag, class Vec>
  HWY_INLINE Vec next(Tag tag, Vec above, Vec row, Vec below, Vec cells) const {
    const Vec one = hn::Set(tag, 1);
    return hn::Min(look_up_bytes(tag, outcomes_.data(), above + row + below) & (cells + one), one);
  }
#endif

 private:
  /// For each total of nine cells, bit 0 is a dead cell's next state and bit 1 a live cell's.
  alignas(16) std::array<std::uint8_t, 16> outcomes_{};
};

/// For any rule. The code is the three cells as bits.
class ByteTable {
 public:
  explicit ByteTable(const KernelRule& rule) : table_(rule.table) {}

  template <class T>
  static HWY_INLINE T code(T west, T cell, T east) {
    return twice(twice(west) + cell) + east;
  }

  [[nodiscard]] HWY_INLINE unsigned next(unsigned above, unsigned row, unsigned below,
                                         unsigned /*cell*/) const {
    return table_[8 * above + row] >> below & 1U;
  }

#if HWY_TARGET != HWY_SCALAR
  /// A shuffle reaches a quarter of the table, and two of the cells above choose the quarter.
  template <class Tag, class Vec>
  HWY_INLINE Vec next(Tag tag, Vec above, Vec row, Vec below, Vec /*cells*/) const {
    alignas(16) static constexpr std::array<std::uint8_t, 16> kBits{1, 2, 4, 8, 16, 32, 64, 128};
    const Vec one = hn::Set(tag, 1);
    const Vec index = twice(twice(twice(above & one))) + row;
    const auto north = hn::TestBit(above, hn::Set(tag, 2));
    const auto half = [&](const std::uint8_t* bytes) HWY_ATTR {
      return hn::IfThenElse(north, look_up_bytes(tag, bytes + 16, index),
                            look_up_bytes(tag, bytes, index));
    };
    const Vec outcomes = hn::IfThenElse(hn::TestBit(above, hn::Set(tag, 4)),
                                        half(table_.data() + 32), half(table_.data()));
    return hn::Min(outcomes & look_up_bytes(tag, kBits.data(), below), one);
  }
#endif

 private:
  template <class T>
  static HWY_INLINE T twice(T value) {
    return value + value;
  }

  alignas(16) std::array<std::uint8_t, 64> table_;
};

template <std::size_t kRows, class ByteRule>
class ByteStepper {
 public:
  ByteStepper(const ByteRows& rows, const KernelRule& rule) : rows_(rows), rule_(rule) {
    // Cells are read as min(byte, limit). A dead row is any readable row with a limit of 0.
    limits_.fill(1);
    for (const std::size_t outer : {std::size_t{0}, kRows + 1}) {
      if (rows_.in[outer] != nullptr) continue;
      rows_.in[outer] = rows_.in[1];
      limits_[outer] = 0;
    }
  }

  HWY_INLINE void run() const {
    // A vector reads a column on each side of it, so the board's outer columns are done singly.
    std::size_t begin = rows_.begin;
    std::size_t end = rows_.end;
    if (begin == 0) step_column(begin++);
    if (end == rows_.width && begin < end) step_column(--end);
#if HWY_TARGET != HWY_SCALAR
    if (end - begin >= HWY_MAX_BYTES) return step_span(hn::ScalableTag<std::uint8_t>(), begin, end);
    if (end - begin >= 8) return step_span(hn::CappedTag<std::uint8_t, 8>(), begin, end);
#endif
    for (; begin < end; ++begin) step_column(begin);
  }

 private:
  HWY_INLINE void step_column(std::size_t x) const {
    const bool at_west = x == 0;
    const bool at_east = x + 1 == rows_.width;
    std::array<unsigned, kRows + 2> codes;
    for (std::size_t i = 0; i < codes.size(); ++i) {
      const auto alive = [&](std::size_t column) -> unsigned {
        return std::min(rows_.in[i][column], limits_[i]);
      };
      const unsigned west = !at_west || rows_.wrap ? alive(at_west ? rows_.width - 1 : x - 1) : 0;
      const unsigned east = !at_east || rows_.wrap ? alive(at_east ? 0 : x + 1) : 0;
      codes[i] = ByteRule::code(west, alive(x), east);
    }
    for (std::size_t i = 0; i < kRows; ++i) {
      rows_.out[i][x] = static_cast<std::uint8_t>(
          rule_.next(codes[i], codes[i + 1], codes[i + 2], rows_.in[i + 1][x] != 0 ? 1 : 0));
    }
  }

#if HWY_TARGET != HWY_SCALAR
  /// The first and last vectors overlap their neighbours, so that those between can be aligned.
  template <class Tag>
  HWY_INLINE void step_span(Tag tag, std::size_t begin, std::size_t end) const {
    constexpr std::size_t kLanes = hn::MaxLanes(Tag());
    const auto place_in_line = [this](std::size_t row, std::size_t x) {
      return reinterpret_cast<std::uintptr_t>(rows_.out[row] + x) % kLine;
    };
    const ByteStepper local = *this;  // A copy, which the stores cannot alias.
    const auto step_at = [&](std::size_t x) HWY_ATTR {
      local.step_vector(tag, x, [&](std::size_t row) { return local.rows_.out[row] + x; });
    };
    bool stream = rows_.bypass_cache && kLanes == HWY_MAX_BYTES && end - begin >= 6 * kLine;
    for (std::size_t i = 1; i < kRows; ++i) {
      stream = stream && place_in_line(i, 0) == place_in_line(0, 0);
    }
    step_at(begin);
    std::size_t x = begin + kLanes - place_in_line(0, begin) % kLanes;
    if (stream) {
      // A cache line that got both kinds of store would be fetched after all, at a stall.
      for (; x < begin + kLanes || place_in_line(0, x) != 0; x += kLanes) step_at(x);
      x = stream_lines(x, x + (end - kLanes - x) / kLine * kLine);
    }
    for (; x + kLanes < end; x += kLanes) step_at(x);
    step_at(end - kLanes);
  }

  /// Stores whole lines past the cache, and returns `end`. Each row gets a long stretch at a time,
  /// because Zen 3 is ten times slower if the rows take turns with every vector.
  [[nodiscard]] HWY_NOINLINE std::size_t stream_lines(std::size_t begin, std::size_t end) const {
    constexpr std::size_t kStretch = 1024;
    const hn::ScalableTag<std::uint8_t> tag;
    const ByteStepper local = *this;
    alignas(kLine) std::array<std::array<std::uint8_t, kStretch>, kRows> staged;
    for (; begin < end; begin += kStretch) {
      const std::size_t count = std::min(kStretch, end - begin);
      for (std::size_t x = 0; x < count; x += HWY_MAX_BYTES) {
        local.step_vector(tag, begin + x, [&](std::size_t row) { return &staged[row][x]; });
      }
      for (std::size_t row = 0; row < kRows; ++row) {
        for (std::size_t x = 0; x < count; x += HWY_MAX_BYTES) {
          hn::Stream(hn::Load(tag, &staged[row][x]), tag, local.rows_.out[row] + begin + x);
        }
      }
    }
    return end;
  }

  /// `target(i)` is where the vector of row i goes.
  template <class Tag, class Target>
  HWY_INLINE void step_vector(Tag tag, std::size_t x, const Target& target) const {
    using Vec = hn::Vec<Tag>;
    const Vec one = hn::Set(tag, 1);
    std::array<Vec, kRows + 2> cells;
    std::array<Vec, kRows + 2> codes;
#pragma GCC unroll 6
    for (std::size_t i = 0; i < kRows + 2; ++i) {
      const Vec limit = i == 0 || i == kRows + 1 ? hn::Set(tag, limits_[i]) : one;
      const std::uint8_t* const at = rows_.in[i] + x;
      cells[i] = hn::Min(hn::LoadU(tag, at), limit);
      codes[i] = ByteRule::code(hn::Min(hn::LoadU(tag, at - 1), limit), cells[i],
                                hn::Min(hn::LoadU(tag, at + 1), limit));
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kRows; ++i) {
      const Vec next = rule_.next(tag, codes[i], codes[i + 1], codes[i + 2], cells[i + 1]);
      hn::StoreU(next, tag, target(i));
    }
  }

  static constexpr std::size_t kLine = 64;
#endif

  ByteRows rows_;
  std::array<std::uint8_t, kRows + 2> limits_;
  ByteRule rule_;
};

template <class ByteRule>
HWY_NOINLINE void step_byte_rows(const ByteRows& rows, const KernelRule& rule) {
  if (rows.count == 1) return ByteStepper<1, ByteRule>(rows, rule).run();
  ByteStepper<ByteRows::kMostRows, ByteRule>(rows, rule).run();
}

inline void step_bytes(const ByteRows& rows, const KernelRule& rule) noexcept {
  if (rule.kind == KernelRule::Kind::table) return step_byte_rows<ByteTable>(rows, rule);
  step_byte_rows<ByteCounts>(rows, rule);
}

inline void finish_streaming() noexcept { hwy::FlushStream(); }

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
