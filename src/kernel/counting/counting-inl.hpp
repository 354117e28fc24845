// The kernels of counting_kernels.hpp.

#if defined(TILELIFE_COUNTING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_COUNTING_INL
#undef TILELIFE_COUNTING_INL
#else
#define TILELIFE_COUNTING_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "base/bits.hpp"
#include "kernel/circuit/circuits-inl.hpp"
#include "kernel/counting/counting_kernels.hpp"
#include "kernel/vector_ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

using ByteTag = hn::ScalableTag<std::uint8_t>;
using Bytes = hn::Vec<ByteTag>;
inline constexpr std::size_t kByteLanes = hn::MaxLanes(ByteTag());

inline void add_run_counts(const std::uint64_t* words, std::size_t bit, std::size_t end,
                           std::size_t first_run, std::size_t run, std::uint64_t* counts) noexcept {
  for (std::size_t left = first_run; bit < end;) {
    std::size_t in_word = std::min(end - bit, 64 - bit % 64);
    std::uint64_t word = words[bit / 64] >> bit % 64 & low_bits(in_word);
    bit += in_word;
    for (; left < in_word; in_word -= left, word >>= left, left = run) {
      *counts++ += hwy::PopCount(word & ((std::uint64_t{1} << left) - 1));
    }
    *counts += hwy::PopCount(word);
    left -= in_word;
  }
}

inline void sum_strings(const std::uint64_t* first, std::size_t pitch, std::size_t strings,
                        bool is_binary, std::uint8_t* sums, std::size_t words) noexcept {
  const ByteTag tag;
  const auto run = [&](const auto& scaled) HWY_ATTR {
    for (std::size_t x = 0; x < 64 * words; x += kByteLanes) {
      Bytes sum = hn::Zero(tag);
      const std::uint64_t* word = first + x / 64;
      for (std::size_t i = 0; i < strings; ++i, word += pitch) {
        const std::uint64_t part = *word >> x % 64 & low_bits(kByteLanes);
        sum = scaled(sum) - hn::VecFromMask(tag, hn::LoadMaskBits(tag, bytes_of(&part)));
      }
      hn::StoreU(sum, tag, sums + x);
    }
  };
  if (is_binary) return run([](Bytes sum) HWY_ATTR { return sum + sum; });
  run([](Bytes sum) HWY_ATTR { return sum; });
}

// First each byte becomes the sum of the run that starts there, and then the others are dropped.
inline void sum_runs(std::uint8_t* bytes, std::size_t side, std::size_t runs) noexcept {
  for (std::size_t x = 0; x < runs * side; x += kByteLanes) {
    Bytes sum = hn::LoadU(ByteTag(), bytes + x);
    for (std::size_t i = 1; i < side; ++i) sum += hn::LoadU(ByteTag(), bytes + x + i);
    hn::StoreU(sum, ByteTag(), bytes + x);
  }
  std::size_t run = 0;
#if HWY_TARGET != HWY_SCALAR
  // A whole vector is stored, so the first runs, whose bytes lie so close, go one at a time.
  for (; side > 1 && run < runs && run * (side - 1) < 16; ++run) bytes[run] = bytes[run * side];
  const hn::CappedTag<std::uint8_t, 16> tag;
  alignas(16) std::array<std::uint8_t, 16> starts{};
  const std::size_t at_once = 15 / side + 1;
  for (std::size_t i = 0; i < at_once; ++i) starts[i] = static_cast<std::uint8_t>(i * side);
  for (const auto wanted = hn::Load(tag, starts.data()); run < runs; run += at_once) {
    hn::StoreU(hn::TableLookupBytes(hn::LoadU(tag, bytes + run * side), wanted), tag, bytes + run);
  }
#endif
  for (; run < runs; ++run) bytes[run] = bytes[run * side];
}

inline void sum_neighbours(const std::uint8_t* cells, std::uint8_t* sums, std::size_t pitch,
                           std::size_t width, std::size_t rows) noexcept {
  const ByteTag tag;
  const auto sides = [&](const std::uint8_t* at)
                         HWY_ATTR { return hn::LoadU(tag, at - 1) + hn::LoadU(tag, at + 1); };
  for (std::size_t x = 0; x < width; x += kByteLanes) {
    const std::uint8_t* in = cells + x;
    Bytes beside = sides(in);
    Bytes own = beside + hn::LoadU(tag, in);
    Bytes above = sides(in - pitch) + hn::LoadU(tag, in - pitch);
    for (std::size_t y = 0; y < rows; ++y) {
      in += pitch;
      const Bytes beside_next = sides(in);
      const Bytes below = beside_next + hn::LoadU(tag, in);
      hn::StoreU(above + beside + below, tag, sums + y * pitch + x);
      above = own;
      own = below;
      beside = beside_next;
    }
  }
}

inline void add_rectangles(const std::array<const std::uint32_t*, 4>& corners, std::size_t count,
                           std::uint32_t* HWY_RESTRICT totals) noexcept {
  const auto [a, b, c, d] = corners;
  for (std::size_t i = 0; i < count; ++i) totals[i] += a[i] - b[i] - c[i] + d[i];
}

inline void add_plane(const PlaneAddition& given) noexcept {
  using Ops = VectorOps;
  const PlaneAddition addition = given;
  const auto run = [&](const auto& plane) HWY_ATTR {
    std::uint64_t* const last = addition.waiting[addition.carries];
    for (std::size_t at = addition.first; at < addition.end; at += Ops::kLanes) {
      Ops::Vec carry = plane(at);
      for (std::size_t i = 0; i < addition.carries; ++i) {
        std::uint64_t* const digit = addition.digits[i] + at;
        TwoBits<Ops::Vec> sum =
            add_bits<Ops>(Ops::load(digit), Ops::load(addition.waiting[i] + at), carry);
        Ops::store(sum.lo, digit);
        carry = sum.hi;
      }
      Ops::store(carry, last + at);
    }
  };
  if (addition.a == nullptr) return run([](std::size_t) HWY_ATTR { return Ops::broadcast(0); });
  const auto a = [&](std::size_t at) HWY_ATTR { return Ops::load(addition.a + at); };
  if (addition.b == nullptr) return run(a);
  run([&](std::size_t at) HWY_ATTR { return a(at) ^ Ops::load(addition.b + at); });
}

/// The compiler turns these loops into the target's vector instructions.
template <class T>
void store_numbers(const std::uint8_t* HWY_RESTRICT numbers, void* HWY_RESTRICT elements,
                   std::size_t count, int weight) noexcept {
  T* const to = static_cast<T*>(elements);
  if (weight != 0) {
    for (std::size_t i = 0; i < count; ++i) to[i] = static_cast<T>(to[i] + T(numbers[i] * weight));
  } else {
    for (std::size_t i = 0; i < count; ++i) to[i] = numbers[i];
  }
}

template <class T>
bool numbers_fit(const void* elements, std::size_t count, unsigned most, bool are_whole) noexcept {
  const T* const from = static_cast<const T*>(elements);
  if constexpr (std::is_integral_v<T>) {
    T highest = 0;
    for (std::size_t i = 0; i < count; ++i) highest = std::max(highest, from[i]);
    return highest <= most;
  } else {
    const T rounder = are_whole ? 1 / std::numeric_limits<T>::epsilon() : 0;
    std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t> fits = 1;
    for (std::size_t i = 0; i < count; ++i) {
      const T value = from[i];
      fits &= unsigned{value >= 0} & unsigned{value <= static_cast<T>(most)} &
              unsigned{value + rounder - rounder == value};
    }
    return fits != 0;
  }
}

template <class T>
void load_numbers(const void* HWY_RESTRICT elements, std::size_t count, unsigned mask,
                  std::uint8_t* HWY_RESTRICT numbers) noexcept {
  const T* const from = static_cast<const T*>(elements);
  for (std::size_t i = 0; i < count; ++i) {
    numbers[i] = static_cast<std::uint8_t>(static_cast<int>(from[i]) & mask);
  }
}

template <class T>
void slice_probabilities(const void* HWY_RESTRICT elements, std::size_t count,
                         std::uint64_t* HWY_RESTRICT digits, std::size_t pitch) noexcept {
  const T* const from = static_cast<const T*>(elements);
  alignas(64) std::array<std::array<std::uint8_t, CountingKernels::kSlicedAtOnce>, 3> bytes;
  for (auto& part : bytes) std::fill_n(&part[(count - 1) / 64 * 64], 64, 0);
  for (std::size_t i = 0; i < count; ++i) {
    const int number = (static_cast<int>(from[i] * (1 << 17)) + 1) >> 1;
    bytes[0][i] = static_cast<std::uint8_t>(number >> 16);
    bytes[1][i] = static_cast<std::uint8_t>(number >> 8);
    bytes[2][i] = static_cast<std::uint8_t>(number);
  }
  for (std::size_t digit = 0; digit < 17; ++digit, digits += pitch) {
    const std::uint8_t* const part = bytes[(digit + 7) / 8].data();
    const Bytes bit = hn::Set(ByteTag(), static_cast<std::uint8_t>(1 << (16 - digit) % 8));
    for (std::size_t x = 0; x < count; x += 64) {
      std::uint64_t word = 0;
      for (std::size_t i = 0; i < 64; i += kByteLanes) {
        std::uint64_t bits = 0;
        hn::StoreMaskBits(ByteTag(), hn::TestBit(hn::Load(ByteTag(), part + x + i), bit),
                          bytes_of(&bits));
        word |= bits << i;
      }
      digits[x / 64] = word;
    }
  }
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
