#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tilelife::test {

/// What VectorOps means on AVX-512, in portable code, so that the three-input circuits and the
/// eight-lane layouts are tested on any machine.
struct ModelOps {
  static constexpr std::size_t kLanes = 8;
  static constexpr std::size_t kBytes = 64;
  static constexpr bool kHasTernary = true;

  struct Vec {
    std::array<std::uint64_t, kLanes> lanes;

    friend Vec operator&(Vec a, Vec b) { return ternary<0xC0>(a, b, b); }
    friend Vec operator|(Vec a, Vec b) { return ternary<0xFC>(a, b, b); }
    friend Vec operator^(Vec a, Vec b) { return ternary<0x3C>(a, b, b); }
  };

  static Vec broadcast(std::uint64_t word) {
    return each_lane([&](std::size_t /*i*/) { return word; });
  }
  static Vec load(const void* from) {
    Vec value;
    std::memcpy(&value, from, kBytes);
    return value;
  }
  static void store(Vec value, void* to) { std::memcpy(to, &value, kBytes); }
  static Vec pin(Vec value) { return value; }

  static Vec and_not(Vec a, Vec b) { return ternary<0x0C>(a, b, b); }
  static Vec select(Vec mask, Vec yes, Vec no) { return (mask & yes) | and_not(mask, no); }

  static Vec shift_left(Vec value, Vec bits) {
    return each_lane([&](std::size_t i) { return value.lanes[i] << bits.lanes[i]; });
  }
  static Vec shift_right(Vec value, Vec bits) {
    return each_lane([&](std::size_t i) { return value.lanes[i] >> bits.lanes[i]; });
  }
  template <int kBits>
  static Vec shift_left(Vec value) {
    return shift_left(value, broadcast(kBits));
  }
  template <int kBits>
  static Vec shift_right(Vec value) {
    return shift_right(value, broadcast(kBits));
  }
  static Vec west_of(Vec cells, Vec before) {
    return shift_left<1>(cells) | shift_right<63>(before);
  }
  static Vec east_of(Vec cells, Vec after) { return shift_right<1>(cells) | shift_left<63>(after); }

  static Vec permute(Vec value, Vec order) {
    std::array<std::uint32_t, 2 * kLanes> sources;
    std::memcpy(sources.data(), &order, kBytes);
    const auto half = [&](std::size_t i) {
      return value.lanes[sources[i] / 2] >> sources[i] % 2 * 32;
    };
    return each_lane(
        [&](std::size_t i) { return (half(2 * i) & 0xFFFFFFFF) | half(2 * i + 1) << 32; });
  }

  template <std::size_t kBy>
  static Vec rotate_lanes(Vec value) {
    return each_lane([&](std::size_t i) { return value.lanes[(i + kBy) % kLanes]; });
  }

  static Vec even_lanes(Vec first, Vec second) { return every_second_lane(first, second, 0); }
  static Vec odd_lanes(Vec first, Vec second) { return every_second_lane(first, second, 1); }

  template <int kTable>
  static Vec ternary(Vec a, Vec b, Vec c) {
    return look_up(kTable, a, b, c);
  }

 private:
  template <class Lane>
  static Vec each_lane(const Lane& lane) {
    Vec result;
    for (std::size_t i = 0; i < kLanes; ++i) result.lanes[i] = lane(i);
    return result;
  }

  [[gnu::noinline]] static Vec every_second_lane(const Vec& first, const Vec& second,
                                                 std::size_t start) {
    return each_lane([&](std::size_t i) {
      return (i < kLanes / 2 ? first : second).lanes[(2 * i + start) % kLanes];
    });
  }

  // Out of line, or the unrolled kernels would take minutes to compile.
  [[gnu::noinline]] static Vec look_up(int table, const Vec& a, const Vec& b, const Vec& c) {
    return each_lane([&](std::size_t i) {
      std::uint64_t result = 0;
      for (int row = 0; row < 8; ++row) {
        if ((table >> row & 1) == 0) continue;
        result |= ((row & 4) != 0 ? a.lanes[i] : ~a.lanes[i]) &
                  ((row & 2) != 0 ? b.lanes[i] : ~b.lanes[i]) &
                  ((row & 1) != 0 ? c.lanes[i] : ~c.lanes[i]);
      }
      return result;
    });
  }
};

}  // namespace tilelife::test
