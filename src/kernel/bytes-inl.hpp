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

/// Steps a row a chunk at a time: first the sum of each column of three cells, then three of those.
class ByteRowStepper {
 public:
  ByteRowStepper(const ByteRow& row, Totalistic rule) : row_(row) {
    for (unsigned total = 0; total <= 9; ++total) {
      outcomes_[total] = static_cast<std::uint8_t>((rule.birth >> total & 1U) |
                                                   (rule.survival << 1 >> total & 1U) << 1);
    }
  }

  HWY_INLINE void run() {
    // A short first chunk puts the stores of the others on vector boundaries.
    std::size_t count = kChunk - reinterpret_cast<std::uintptr_t>(row_.out) % kLanes;
    std::uint8_t west_sum = row_.west_sum;
    for (std::size_t x = 0; x < row_.count; x += count, count = kChunk) {
      count = std::min(count, row_.count - x);
      std::uint8_t* const sums = sums_.data() + kLanes;
      sum_columns(x, count, sums);
      sums[-1] = west_sum;
      sums[count] = x + count == row_.count ? row_.east_sum : row_.column_sum(x + count);
      apply_rule(sums, row_.cells + x, row_.out + x, count);
      west_sum = sums[count - 1];
    }
  }

 private:
  using Tag = hn::ScalableTag<std::uint8_t>;
  using Vec = hn::Vec<Tag>;
  static constexpr std::size_t kLanes = sizeof(Vec);
  static constexpr std::size_t kChunk = 1024;
  static constexpr std::array<std::uint8_t, kChunk> kDeadCells{};

  static HWY_INLINE Vec alive(const std::uint8_t* cells) {
    return hn::Min(hn::LoadU(Tag(), cells), hn::Set(Tag(), 1));
  }

  // In both loops the last vector overlaps the one before, so as not to run past the end.
  HWY_INLINE void sum_columns(std::size_t x, std::size_t count, std::uint8_t* sums) const {
    if (count < kLanes) {
      for (std::size_t i = 0; i < count; ++i) sums[i] = row_.column_sum(x + i);
      return;
    }
    const std::uint8_t* const above = row_.above != nullptr ? row_.above + x : kDeadCells.data();
    const std::uint8_t* const below = row_.below != nullptr ? row_.below + x : kDeadCells.data();
    const std::uint8_t* const cells = row_.cells + x;
    for (std::size_t next = 0; next < count; next += kLanes) {
      const std::size_t i = std::min(next, count - kLanes);
      hn::StoreU(alive(above + i) + alive(cells + i) + alive(below + i), Tag(), sums + i);
    }
  }

  HWY_INLINE void apply_rule(const std::uint8_t* sums, const std::uint8_t* cells, std::uint8_t* out,
                             std::size_t count) const {
#if HWY_TARGET != HWY_SCALAR
    if (count >= kLanes) {
      const Tag tag;
      const Vec one = hn::Set(tag, 1);
      const Vec outcomes = hn::LoadDup128(tag, outcomes_.data());
      const bool bypass_cache = row_.bypass_cache;
      for (std::size_t next = 0; next < count; next += kLanes) {
        const std::size_t i = std::min(next, count - kLanes);
        const Vec total =
            hn::LoadU(tag, sums + i - 1) + hn::LoadU(tag, sums + i) + hn::LoadU(tag, sums + i + 1);
        const Vec result =
            hn::Min(hn::TableLookupBytes(outcomes, total) & (alive(cells + i) + one), one);
        if (bypass_cache && reinterpret_cast<std::uintptr_t>(out + i) % kLanes == 0) {
          hn::Stream(result, tag, out + i);
        } else {
          hn::StoreU(result, tag, out + i);
        }
      }
      return;
    }
#endif
    for (std::size_t i = 0; i < count; ++i, ++sums) {
      out[i] = outcomes_[sums[-1] + sums[0] + sums[1]] >> int{cells[i] != 0} & 1;
    }
  }

  ByteRow row_;
  /// For each total of nine cells, bit 0 is a dead cell's next state and bit 1 a live cell's.
  alignas(16) std::array<std::uint8_t, 16> outcomes_{};
  alignas(64) std::array<std::uint8_t, kLanes + kChunk + 1> sums_;
};

inline void step_bytes(const ByteRow& row, Totalistic rule) noexcept {
  ByteRowStepper(row, rule).run();
}

inline void finish_streaming() noexcept { hwy::FlushStream(); }

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
