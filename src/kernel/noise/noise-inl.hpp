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

#include "base/integers.hpp"
#include "kernel/noise/noise_kernels.hpp"
#include "kernel/vector_ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

using WordTag = hn::ScalableTag<std::uint32_t>;
using Words = hn::Vec<WordTag>;

HWY_INLINE Words each_word(std::size_t value) {
  return hn::Set(WordTag(), static_cast<std::uint32_t>(value));
}

/// Without it the compiler interleaves three digits' work, and runs out of registers.
HWY_INLINE Words pin(Words words) {
#if HWY_TARGET == HWY_SCALAR
  return words;
#else
  return hn::BitCast(WordTag(), VectorOps::pin(hn::BitCast(VectorOps::Tag(), words)));
#endif
}

template <int kBits>
HWY_INLINE Words rotate_left(Words words) {
#if HWY_TARGET == HWY_AVX2  // More ports can shuffle than can shift.
  if constexpr (kBits == 8) {
    alignas(16) static constexpr std::array<std::uint32_t, 4> kSources{0x02010003, 0x06050407,
                                                                       0x0A09080B, 0x0E0D0C0F};
    return hn::TableLookupBytes(words, hn::LoadDup128(WordTag(), kSources.data()));
  }
#endif
  return hn::RotateRight<32 - kBits>(words);
}

HWY_INLINE Words mix(Words z) {
  z = (z ^ hn::ShiftRight<16>(z)) * each_word(0x7FEB352D);
  z = (z ^ hn::ShiftRight<15>(z)) * each_word(0x846CA68B);
  return z ^ hn::ShiftRight<16>(z);
}

/// The state of each lane's generator. `a` is its next random word.
struct Stream {
  HWY_INLINE void advance() {
    const Words product = c * each_word(0xC61D672B);
    c = pin(rotate_left<19>(c - b));
    b = rotate_left<8>(b - a);
    a = product;
  }

  Words a;
  Words b;
  Words c;
};

/// Goes through the rows as one run of words, so that a narrow board fills the lanes too.
class NoiseWalk {
 public:
  HWY_INLINE explicit NoiseWalk(const NoiseRows& rows) : rows_(rows) {}

  static constexpr std::size_t kMany = 3;

  /// With no planes, each row has its own threshold. With kMany, the limits can be of any kind.
  template <std::size_t kPlanes>
  HWY_NOINLINE HWY_FLATTEN void run() {
    // The generator is a chain of slow instructions, so several vectors go through it together.
    constexpr std::size_t kGroup =
        kPlanes == kMany ? 4 : (kPlanes == 1 ? 3 : 2) + (sizeof(Words) == 64 ? 1 : 0);
    static_assert(kChunk % kGroup == 0 && kGroup * kLanes <= NoiseRows::kSpareWords);
    const std::size_t words = rows_.count * rows_.words;
    for (std::size_t at = 0; at < words; at += kChunk * kLanes) {
      const std::size_t count = std::min(kChunk * kLanes, words - at);
      lay_out_keys<kPlanes == 0>(count);
      const std::size_t vectors = round_up(ceil_div(count, kLanes), kGroup);
      for (std::size_t i = count; i < vectors * kLanes; i += kLanes) {
        for (State* unused : {&a_, &b_, &c_, thresholds_.data(), &thresholds_[1]}) {
          hn::StoreU(each_word(0), WordTag(), &(*unused)[i]);
        }
      }
      seed(vectors);
      for (std::size_t v = 0; v < vectors; v += kGroup) {
        if constexpr (kPlanes == 0) {
          compare_with_own<kGroup>(v * kLanes, at + v * kLanes);
        } else if constexpr (kPlanes == kMany) {
          compare_with_many<kGroup>(v * kLanes, at + v * kLanes);
        } else {
          compare<kPlanes, kGroup>(v * kLanes, at + v * kLanes);
        }
      }
    }
  }

 private:
  static constexpr std::size_t kLanes = sizeof(Words) / 4;

  /// The vectors that are seeded together. Seeding is a long chain of multiplications, so each link
  /// is done for many vectors before the next.
  static constexpr std::size_t kChunk = 24;

  /// An earlier test for the end would seldom succeed, and could not be predicted.
  static constexpr int kUntestedDigits = 12;

  using State = std::array<std::uint32_t, (kChunk + 1) * kLanes>;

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

  HWY_INLINE void seed(std::size_t vectors) {
    const std::size_t end = vectors * kLanes;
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

  /// As compare(), but each lane takes the threshold's digit from the top of a word of its own.
  template <std::size_t kGroup>
  HWY_INLINE void compare_with_own(std::size_t from, std::size_t to) const {
    std::array<Stream, kGroup> streams;
    std::array<Words, kGroup> tied;
    std::array<Words, kGroup> below;
    std::array<Words, kGroup> digits;
    start(streams, from);
    tied.fill(each_word(~0U));
    below.fill(each_word(0));
    digits.fill(each_word(0));
    const auto are_settled = [&]() HWY_ATTR {
      Words any = each_word(0);
      unrolled<kGroup>([&](std::size_t v) HWY_ATTR { any |= tied[v]; });
      return hn::AllTrue(WordTag(), any == each_word(0));
    };
    const auto top_digit = [](Words words) HWY_ATTR {
      const hn::RebindToSigned<WordTag> tag;
      return hn::BitCast(WordTag(), hn::BroadcastSignBit(hn::BitCast(tag, words)));
    };
    for (int done = 0; done < kNoiseDigits && (done < kUntestedDigits || !are_settled());
         done += 3) {
      unrolled<kGroup>([&](std::size_t v) HWY_ATTR {
        if (done % 30 == 0) digits[v] = load(thresholds_[done / 30], from + v * kLanes);
        unrolled<3>([&](std::size_t /*digit*/) HWY_ATTR {
          const Words digit = top_digit(digits[v]);
          const Words settled = tied[v] & (streams[v].a ^ digit);
          below[v] |= settled & digit;
          tied[v] ^= settled;
          digits[v] += digits[v];
          streams[v].advance();
        });
      });
    }
    unrolled<kGroup>([&](std::size_t v) HWY_ATTR {
      hn::StoreU(below[v] | (tied[v] & top_digit(digits[v])), WordTag(),
                 rows_.planes + to + v * kLanes);
    });
  }

  /// A number is below its threshold if the threshold has the 1 where the two first differ.
  template <std::size_t kPlanes, std::size_t kGroup>
  HWY_INLINE void compare(std::size_t from, std::size_t to) const {
    std::array<Stream, kGroup> streams;
    std::array<std::array<Words, kGroup>, kPlanes> tied;
    std::array<std::array<Words, kGroup>, kPlanes> below;
    std::array<std::uint64_t, kPlanes> digits;  // Those to come, from the top bit down.
    start(streams, from);
    unrolled<kPlanes>([&](std::size_t p) HWY_ATTR {
      digits[p] = rows_.limits[p].threshold << (64 - kNoiseDigits);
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
      hn::StoreU(below[i / kGroup][i % kGroup], WordTag(),
                 rows_.planes + i / kGroup * rows_.plane_words + to + i % kGroup * kLanes);
    });
  }

  /// The random words of a group of vectors, which are drawn as far as any threshold needs them.
  template <std::size_t kGroup>
  struct Digits {
    HWY_NOINLINE HWY_FLATTEN void draw(int count) {
      std::array<Stream, kGroup> own = streams;
      for (const int end = drawn + count; drawn != end;) {
        unrolled<3>([&](std::size_t /*digit*/) HWY_ATTR {
          unrolled<kGroup>([&](std::size_t v) HWY_ATTR {
            words[drawn][v] = own[v].a;
            own[v].advance();
          });
          ++drawn;
        });
      }
      streams = own;
    }

    std::array<std::array<Words, kGroup>, kNoiseDigits> words;
    std::array<Stream, kGroup> streams;
    int drawn = 0;
  };

  /// As compare(), but for one threshold after another.
  template <std::size_t kGroup>
  HWY_INLINE void compare_with_many(std::size_t from, std::size_t to) const {
    Digits<kGroup> random;
    start(random.streams, from);
    random.draw(kUntestedDigits + 3);
    for (const NoiseLimit& limit : rows_.limits) {
      std::array<Words, kGroup> tied;
      std::array<Words, kGroup> below;
      tied.fill(each_word(~0U));
      below.fill(each_word(0));
      int done = 0;
      if (limit.field_rows != nullptr) done = compare_with_field(random, limit, to, tied, below);
      std::uint64_t digits = limit.threshold << (64 - kNoiseDigits + done);
      const auto compare_digit = [&]() HWY_ATTR {
        const auto& words = random.words[done++];
        if (digits >> 63 == 0) {
          unrolled<kGroup>([&](std::size_t v)
                               HWY_ATTR { tied[v] = hn::AndNot(words[v], tied[v]); });
        } else {
          unrolled<kGroup>([&](std::size_t v) HWY_ATTR {
            const Words word = pin(words[v]);
            below[v] |= hn::AndNot(word, tied[v]);
            tied[v] &= word;
          });
        }
        digits <<= 1;
      };
      while (done < kUntestedDigits + 2) compare_digit();
      while (digits != 0) {
        Words any = tied[0];
        unrolled<kGroup>([&](std::size_t v) HWY_ATTR { any |= tied[v]; });
        if (hn::AllTrue(WordTag(), any == each_word(0))) break;
        while (done >= random.drawn) random.draw(3);
        compare_digit();
      }
      std::uint32_t* const plane = rows_.planes + limit.plane * rows_.plane_words + to;
      unrolled<kGroup>([&](std::size_t v) HWY_ATTR {
        if (!limit.is_first) below[v] ^= hn::LoadU(WordTag(), plane + v * kLanes);
        hn::StoreU(below[v], WordTag(), plane + v * kLanes);
      });
    }
  }

  /// Returns how many digits it has compared.
  template <std::size_t kGroup>
  HWY_INLINE int compare_with_field(Digits<kGroup>& random, const NoiseLimit& limit, std::size_t to,
                                    std::array<Words, kGroup>& tied,
                                    std::array<Words, kGroup>& below) const {
    constexpr int kFieldDigits = 16;
    while (random.drawn < kFieldDigits) random.draw(3);
    std::size_t row = to / rows_.words;
    std::size_t word = to % rows_.words;
    unrolled<kGroup>([&](std::size_t v) HWY_ATTR {
      const std::uint32_t* digit =
          limit.field_rows[std::min(row, rows_.count - 1)] + rows_.column + word;
      below[v] = hn::LoadU(WordTag(), digit);
      tied[v] = hn::Not(below[v]);
      for (int i = 0; i < kFieldDigits; ++i) {
        const Words own = pin(hn::LoadU(WordTag(), digit += rows_.field_pitch));
        const Words settled = tied[v] & (random.words[i][v] ^ own);
        below[v] |= settled & own;
        tied[v] ^= settled;
      }
      if ((word += kLanes) == rows_.words) word = 0, ++row;
    });
    return kFieldDigits;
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

inline void draw_noise(const NoiseRows& rows) noexcept {
  NoiseWalk walk(rows);
  if (!rows.row_thresholds.empty()) return walk.run<0>();
  if (rows.limits.size() >= NoiseWalk::kMany || rows.limits.back().field_rows != nullptr) {
    return walk.run<NoiseWalk::kMany>();
  }
  rows.limits.size() == 1 ? walk.run<1>() : walk.run<2>();
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
