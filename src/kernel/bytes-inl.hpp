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

template <std::size_t kRows>
class ByteStepper {
 public:
  ByteStepper(const ByteRows& rows, Totalistic rule) : rows_(rows) {
    for (unsigned total = 0; total <= 9; ++total) {
      outcomes_[total] = static_cast<std::uint8_t>((rule.birth >> total & 1U) |
                                                   (rule.survival << 1 >> total & 1U) << 1);
    }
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
    std::array<unsigned, kRows + 2> sums;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const auto alive = [&](std::size_t column) {
        return std::min(rows_.in[i][column], limits_[i]);
      };
      sums[i] = alive(x);
      if (!at_west || rows_.wrap) sums[i] += alive(at_west ? rows_.width - 1 : x - 1);
      if (!at_east || rows_.wrap) sums[i] += alive(at_east ? 0 : x + 1);
    }
    for (std::size_t i = 0; i < kRows; ++i) {
      const unsigned outcome = outcomes_[sums[i] + sums[i + 1] + sums[i + 2]];
      rows_.out[i][x] = outcome >> int{rows_.in[i + 1][x] != 0} & 1U;
    }
  }

#if HWY_TARGET != HWY_SCALAR
  /// The first and last vectors overlap their neighbours, so that those between can be aligned.
  template <class Tag>
  HWY_INLINE void step_span(Tag tag, std::size_t begin, std::size_t end) const {
    constexpr std::size_t kLanes = hn::MaxLanes(Tag());
    const auto misalignment = [](const std::uint8_t* address) {
      return reinterpret_cast<std::uintptr_t>(address) % kLanes;
    };
    const ByteStepper local = *this;  // A copy, which the stores cannot alias.
    bool stream = rows_.bypass_cache && kLanes == HWY_MAX_BYTES;
    for (std::size_t i = 1; i < kRows; ++i) {
      stream = stream && misalignment(rows_.out[i]) == misalignment(rows_.out[0]);
    }
    local.step_vector(tag, begin, false);
    for (std::size_t x = begin + kLanes - misalignment(rows_.out[0] + begin); x + kLanes < end;
         x += kLanes) {
      // A cache line that got both kinds of store would be fetched after all, at a stall.
      local.step_vector(tag, x, stream && x >= begin + 128 && x + 192 <= end);
    }
    local.step_vector(tag, end - kLanes, false);
  }

  template <class Tag>
  HWY_INLINE void step_vector(Tag tag, std::size_t x, bool stream) const {
    using Vec = hn::Vec<Tag>;
    const Vec one = hn::Set(tag, 1);
    using TableTag = hn::CappedTag<std::uint8_t, std::max<std::size_t>(16, hn::MaxLanes(Tag()))>;
    const auto outcomes = hn::LoadDup128(TableTag(), outcomes_.data());
    std::array<Vec, kRows + 2> cells;
    std::array<Vec, kRows + 2> sums;
#pragma GCC unroll 6
    for (std::size_t i = 0; i < kRows + 2; ++i) {
      const Vec limit = i == 0 || i == kRows + 1 ? hn::Set(tag, limits_[i]) : one;
      const std::uint8_t* const at = rows_.in[i] + x;
      cells[i] = hn::Min(hn::LoadU(tag, at), limit);
      sums[i] = hn::Min(hn::LoadU(tag, at - 1), limit) + cells[i] +
                hn::Min(hn::LoadU(tag, at + 1), limit);
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kRows; ++i) {
      const Vec outcome = hn::TableLookupBytes(outcomes, sums[i] + sums[i + 1] + sums[i + 2]);
      const Vec next = hn::Min(outcome & (cells[i + 1] + one), one);
      if constexpr (hn::MaxLanes(Tag()) == HWY_MAX_BYTES) {
        if (stream) {
          hn::Stream(next, tag, rows_.out[i] + x);
          continue;
        }
      }
      hn::StoreU(next, tag, rows_.out[i] + x);
    }
  }
#endif

  ByteRows rows_;
  std::array<std::uint8_t, kRows + 2> limits_;

  /// For each total of nine cells, bit 0 is a dead cell's next state and bit 1 a live cell's.
  alignas(16) std::array<std::uint8_t, 16> outcomes_{};
};

inline void step_bytes(const ByteRows& rows, Totalistic rule) noexcept {
  if (rows.count == 1) return ByteStepper<1>(rows, rule).run();
  ByteStepper<ByteRows::kMostRows>(rows, rule).run();
}

inline void finish_streaming() noexcept { hwy::FlushStream(); }

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
