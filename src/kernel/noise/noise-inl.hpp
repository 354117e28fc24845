// Noise, for a word of 32 cells in each lane.
//
// A random word holds one binary digit of 32 cells' numbers. The numbers are compared with their
// thresholds from the top digit down, and each digit settles half of the cells that are still tied.
// About a dozen digits therefore settle a vector, whatever the probabilities are.

#if defined(TILELIFE_NOISE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_NOISE_INL
#undef TILELIFE_NOISE_INL
#else
#define TILELIFE_NOISE_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "base/integers.hpp"
#include "kernel/noise/digits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// Goes through the rows as one run of words, so that a narrow board fills the lanes too.
class NoiseWalk {
 public:
  HWY_INLINE explicit NoiseWalk(const NoiseRows& rows) : rows_(rows) {}

  HWY_INLINE void run() {
    const std::size_t words = rows_.count * rows_.words;
    const bool has_own_thresholds = !rows_.row_thresholds.empty();
    for (std::size_t at = 0; at < words; at += kChunk * kLanes) {
      const std::size_t count = std::min(kChunk * kLanes, words - at);
      has_own_thresholds ? seed<true>(count) : seed<false>(count);
      if (has_own_thresholds) compare_with_own(count, at);
      std::span limits = rows_.limits;
      if (rows_.comparer != nullptr) {
        compare_by_code(count, at);
        limits = limits.subspan(rows_.comparer->limits);
      }
      compare_in_turn(limits, 0, count, at);
    }
  }

 private:
  static constexpr std::size_t kLanes = sizeof(Words) / 4;

  /// The vectors that are seeded together. Seeding is a long chain of multiplications, so each link
  /// is done for many vectors before the next.
  static constexpr std::size_t kChunk = 24;

  /// An earlier test for the end would seldom succeed, and could not be predicted.
  static constexpr int kUntestedDigits = 12;

  /// The generator is a chain of slow instructions, so as many vectors go through it together as
  /// the registers allow.
  static constexpr std::size_t group_for(std::size_t planes) noexcept {
    return sizeof(Words) == 64 ? 4 : planes == 1 ? 3 : 2;
  }

  using State = std::array<std::uint32_t, (kChunk + 3) * kLanes>;

  template <bool kWithThresholds>
  HWY_INLINE void lay_out_keys(std::size_t count) {
    const WordTag tag;
    if (!kWithThresholds && rows_.words == 1) {  // The keys already lie as they should.
      for (std::size_t i = 0; i < count; i += kLanes) {
        store(hn::LoadU(tag, rows_.keys[2] + row_ + i), a_, i);
        store(hn::LoadU(tag, rows_.keys[0] + row_ + i) + each_word(rows_.column), b_, i);
        store(hn::LoadU(tag, rows_.keys[1] + row_ + i), c_, i);
      }
      row_ += count;
      return;
    }
    for (std::size_t at = 0; at < count;) {
      const std::uint32_t column = rows_.keys[0][row_] + rows_.column;
      const std::uint32_t row = rows_.keys[1][row_];
      const std::uint32_t last = rows_.keys[2][row_];
      const std::size_t run = std::min(count - at, rows_.words - word_);
      Words columns = hn::Iota(tag, 0) + each_word(column + word_);
      for (std::size_t i = at; i < at + run; i += kLanes, columns += each_word(kLanes)) {
        hn::StoreU(each_word(last), tag, &a_[i]);
        hn::StoreU(columns, tag, &b_[i]);
        hn::StoreU(each_word(row), tag, &c_[i]);
        if constexpr (kWithThresholds) {
          // Two halves of 30 digits. Certainty has a 1 in each, and in two more after them.
          const std::uint64_t threshold = rows_.row_thresholds[row_];
          const std::uint64_t digits = threshold - (threshold == kCertain ? 1 : 0);
          hn::StoreU(each_word(digits >> 30 << 2), tag, &thresholds_[0][i]);
          hn::StoreU(each_word(digits << 2 | (threshold == kCertain ? 3 : 0)), tag,
                     &thresholds_[1][i]);
        }
      }
      at += run;
      word_ += run;
      if (word_ != rows_.words) continue;
      word_ = 0;
      ++row_;
    }
  }

  template <bool kWithThresholds>
  HWY_NOINLINE HWY_FLATTEN void seed(std::size_t count) {
    lay_out_keys<kWithThresholds>(count);
    // The last group may be partly unused. After a tie, a group of three may start anywhere.
    const std::size_t used = (rows_.comparer != nullptr ? kChunk + 2 : kChunk) * kLanes;
    for (std::size_t i = count; i < std::min(used, count + 4 * kLanes); i += kLanes) {
      for (State* unused : {&a_, &b_, &c_, thresholds_.data(), &thresholds_[1]}) {
        hn::StoreU(each_word(0), WordTag(), &(*unused)[i]);
      }
    }
    const std::size_t end = round_up(count, kLanes);
    for (std::size_t i = 0; i < end; i += kLanes) store(mix(load(b_, i)), b_, i);
    for (std::size_t i = 0; i < end; i += kLanes) store(mix(load(c_, i) + load(b_, i)), c_, i);
    for (std::size_t i = 0; i < end; i += kLanes) {
      store(mix((load(b_, i) ^ load(a_, i)) + load(c_, i)), a_, i);
    }
  }

  template <std::size_t kGroup>
  HWY_INLINE void start(std::array<Stream, kGroup>& streams, std::size_t from) const {
    unrolled<kGroup>([&](std::size_t v) HWY_ATTR {
      streams[v].a = load(a_, from + v * kLanes);
      streams[v].b = load(b_, from + v * kLanes);
      streams[v].c = load(c_, from + v * kLanes) ^ streams[v].a;
    });
  }

  // The functions below go through the chunk's words from `from` up to `end`, or through the first
  // `count`. The chunk starts at word `at` of the planes.

  HWY_INLINE void compare_in_turn(std::span<const NoiseLimit> limits, std::size_t from,
                                  std::size_t end, std::size_t at) const {
    while (!limits.empty()) {
      const bool is_pair = limits.size() > 1 && limits[1].field_rows == nullptr;
      if (is_pair) {
        compare<2>(limits.data(), from, end, at);
      } else if (limits[0].field_rows == nullptr) {
        compare<1>(limits.data(), from, end, at);
      } else if (rows_.words % kLanes == 0) {  // NOLINT(bugprone-branch-clone): on small vectors.
        compare_with_field<1>(limits[0], end, at);
      } else {
        compare_with_field<ceil_div(sizeof(Words), NoiseRows::kPieceBytes)>(limits[0], end, at);
      }
      limits = limits.subspan(is_pair ? 2 : 1);
    }
  }

  /// One group, whose lanes have thresholds of their own. `digit_of(done, step, v)` is asked
  /// for digit done + step of vector v, in order.
  template <std::size_t kGroup, class DigitOf>
  HWY_INLINE void compare_lanes(std::size_t from, std::array<Words, kGroup>& tied,
                                std::array<Words, kGroup>& below, const DigitOf& digit_of) const {
    std::array<Stream, kGroup> streams;
    start(streams, from);
    const auto are_settled = [&]() HWY_ATTR {
      Words any = each_word(0);
      unrolled<kGroup>([&](std::size_t v) HWY_ATTR { any |= tied[v]; });
      return hn::AllTrue(WordTag(), any == each_word(0));
    };
    for (int done = 0; done < kNoiseDigits && (done < kUntestedDigits || !are_settled());
         done += 3) {
      unrolled<3>([&](std::size_t step) HWY_ATTR {
        unrolled<kGroup>([&](std::size_t v) HWY_ATTR {
          const Words digit = digit_of(done, static_cast<int>(step), v);
          const Words settled = tied[v] & (streams[v].a ^ digit);
          below[v] |= settled & digit;
          tied[v] ^= settled;
          streams[v].advance();
        });
      });
    }
  }

  /// Each lane takes the threshold's digit from the top of a word of its own.
  HWY_NOINLINE HWY_FLATTEN void compare_with_own(std::size_t count, std::size_t at) const {
    constexpr std::size_t kGroup = group_for(2);
    const auto top_digit = [](Words words) HWY_ATTR {
      const hn::RebindToSigned<WordTag> tag;
      return hn::BitCast(WordTag(), hn::BroadcastSignBit(hn::BitCast(tag, words)));
    };
    for (std::size_t from = 0; from < count; from += kGroup * kLanes) {
      std::array<Words, kGroup> tied;
      std::array<Words, kGroup> below;
      std::array<Words, kGroup> digits;
      tied.fill(each_word(~0U));
      below.fill(each_word(0));
      digits.fill(each_word(0));
      compare_lanes(from, tied, below, [&](int done, int step, std::size_t v) HWY_ATTR {
        if (step == 0 && done % 30 == 0)
          digits[v] = load(thresholds_[done / 30], from + v * kLanes);
        return top_digit(std::exchange(digits[v], digits[v] + digits[v]));
      });
      unrolled<kGroup>([&](std::size_t v) HWY_ATTR {
        hn::StoreU(below[v] | (tied[v] & top_digit(digits[v])), WordTag(),
                   rows_.planes + at + from + v * kLanes);
      });
    }
  }

  template <std::size_t kPieces>
  HWY_NOINLINE HWY_FLATTEN void compare_with_field(const NoiseLimit& limit, std::size_t count,
                                                   std::size_t at) const {
    constexpr std::size_t kGroup = group_for(2);
    for (std::size_t from = 0; from < count; from += kGroup * kLanes) {
      const FieldDigits<kGroup, kPieces> field(rows_, limit, at + from);
      std::array<Words, kGroup> tied;
      std::array<Words, kGroup> below;
      unrolled<kGroup>([&](std::size_t v)
                           HWY_ATTR { tied[v] = hn::Not(below[v] = field.at(0, v)); });
      compare_lanes(from, tied, below, [&](int done, int step, std::size_t v) HWY_ATTR {
        if (done + step + 1 < kFieldDigits) [[likely]]
          return field.at(done + step + 1, v);
        return each_word(0 - (limit.threshold >> (kNoiseDigits - 1 - done - step) & 1));
      });
      unrolled<kGroup>([&](std::size_t v)
                           HWY_ATTR { invert(limit, at + from + v * kLanes, below[v]); });
    }
  }

  HWY_INLINE void invert(const NoiseLimit& limit, std::size_t at, Words below) const {
    std::uint32_t* const words = rows_.planes + limit.plane * rows_.plane_words + at;
    hn::StoreU(limit.is_first ? below : below ^ hn::LoadU(WordTag(), words), WordTag(), words);
  }

  template <std::size_t kPlanes>
  HWY_NOINLINE HWY_FLATTEN void compare(const NoiseLimit* limits, std::size_t from, std::size_t end,
                                        std::size_t at) const {
    constexpr std::size_t kGroup = group_for(kPlanes);
    static_assert(kChunk % kGroup == 0);
    for (; from < end; from += kGroup * kLanes) {
      compare_group<kPlanes, kGroup>(limits, from, ceil_div(end - from, kLanes), at + from);
    }
  }

  /// A number is below its threshold if the threshold has the 1 where the two first differ.
  template <std::size_t kPlanes, std::size_t kGroup>
  HWY_INLINE void compare_group(const NoiseLimit* limits, std::size_t from, std::size_t vectors,
                                std::size_t to) const {
    std::array<Stream, kGroup> streams;
    std::array<std::array<Words, kGroup>, kPlanes> tied;
    std::array<std::array<Words, kGroup>, kPlanes> below;
    std::array<std::uint64_t, kPlanes> digits;  // Those to come, from the top bit down.
    start(streams, from);
    unrolled<kPlanes>([&](std::size_t p) HWY_ATTR {
      digits[p] = limits[p].threshold << (64 - kNoiseDigits);
      unrolled<kGroup>([&](std::size_t v) HWY_ATTR {
        tied[p][v] = each_word(~0U);
        below[p][v] = each_word(0);
      });
    });

    const auto compare_digit = [&](std::size_t p) HWY_ATTR {
      if (digits[p] >> 63 == 0) {
        unrolled<kGroup>([&](std::size_t v)
                             HWY_ATTR { tied[p][v] = hn::AndNot(streams[v].a, tied[p][v]); });
      } else {
        unrolled<kGroup>([&](std::size_t v) HWY_ATTR {
          below[p][v] |= hn::AndNot(streams[v].a, tied[p][v]);
          tied[p][v] &= streams[v].a;
        });
      }
      digits[p] <<= 1;
    };
    const auto is_settled = [&](int done) HWY_ATTR {
      std::uint64_t ones_to_come = 0;
      unrolled<kPlanes>([&](std::size_t p) { ones_to_come |= digits[p]; });
      if (ones_to_come == 0 || done < kUntestedDigits) return ones_to_come == 0;
      Words any = each_word(0);
      unrolled<kPlanes * kGroup>([&](std::size_t i)
                                     HWY_ATTR { any |= tied[i / kGroup][i % kGroup]; });
      return hn::AllTrue(WordTag(), any == each_word(0));
    };
    // The three words of the state trade roles, and are back in their registers after three.
    for (int done = 0; !is_settled(done); done += 3) {
      unrolled<3>([&](std::size_t /*digit*/) HWY_ATTR {
        unrolled<kPlanes>(compare_digit);
        unrolled<kGroup>([&](std::size_t v) HWY_ATTR { streams[v].advance(); });
      });
    }
    unrolled<kPlanes * kGroup>([&](std::size_t i) HWY_ATTR {
      if (i % kGroup >= vectors) return;
      invert(limits[i / kGroup], to + i % kGroup * kLanes, below[i / kGroup][i % kGroup]);
    });
  }

  /// Stores the streams' next `count` words, which is a multiple of 3, `pitch` vectors apart.
  template <std::size_t kGroup>
  static HWY_INLINE void draw(std::array<Stream, kGroup>& streams, int count, Words* words,
                              std::size_t pitch) {
    for (; count != 0; count -= 3) {
      unrolled<3>([&](std::size_t /*digit*/) HWY_ATTR {
        unrolled<kGroup>([&](std::size_t v) HWY_ATTR {
          words[v] = streams[v].a;
          streams[v].advance();
        });
        words += pitch;
      });
    }
  }

  /// A vector with a tie starts again without the code.
  HWY_NOINLINE HWY_FLATTEN void compare_by_code(std::size_t count, std::size_t to) const {
    constexpr std::size_t kGroup = 4;
    constexpr std::size_t kVectors = Comparer::kVectors;
    const Comparer code = *rows_.comparer;
    std::array<Words, Comparer::kMostDigits * kVectors> random;
    std::array<Words, (Comparer::kMostPlanes + 1) * kVectors> results;
    for (std::size_t from = 0; from < count;) {
      const std::size_t vectors = std::min(kVectors, ceil_div(count - from, kLanes));
      for (std::size_t v = 0; v < vectors; v += kGroup) {
        std::array<Stream, kGroup> streams;
        start(streams, from + v * kLanes);
        draw(streams, code.digits, &random[v], kVectors);
      }
      // A plane that is constant is made from any cell.
      code.walk(nullptr, random.data(), nullptr, results.data(), random.data(),
                round_up(vectors, 2));
      for (std::size_t v = 0; v < vectors; ++v, from += kLanes) {
        for (std::size_t plane = 0; plane < code.planes; ++plane) {
          hn::StoreU(results[plane * kVectors + v], WordTag(),
                     rows_.planes + plane * rows_.plane_words + to + from);
        }
        if (hn::AllTrue(WordTag(), results[code.planes * kVectors + v] == each_word(0))) continue;
        compare_in_turn(rows_.limits.first(code.limits), from - from % (kGroup * kLanes),
                        from + kLanes, to);
      }
    }
  }

  template <std::size_t kCount, class Action>
  static HWY_INLINE void unrolled(const Action& action) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kCount; ++i) action(i);
  }

  static HWY_INLINE Words load(const State& words, std::size_t at) {
    return hn::Load(WordTag(), &words[at]);
  }
  static HWY_INLINE void store(Words value, State& words, std::size_t at) {
    hn::Store(value, WordTag(), &words[at]);
  }

  alignas(64) State a_;
  alignas(64) State b_;
  alignas(64) State c_;
  alignas(64) std::array<State, 2> thresholds_;
  const NoiseRows rows_;
  std::size_t row_ = 0;  // Where the next chunk starts.
  std::size_t word_ = 0;
};

inline void draw_noise(const NoiseRows& rows) noexcept { NoiseWalk(rows).run(); }

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
