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
#include <cstring>

#include "base/bits.hpp"
#include "kernel/noise_kernels.hpp"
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

/// The cells whose kind is in a set, as a polynomial in the old state and the rule's state.
class KindTest {
 public:
  HWY_INLINE explicit KindTest(unsigned kinds) {
    kinds ^= (kinds & 0b0101) << 1;
    kinds ^= (kinds & 0b0011) << 2;
    for (unsigned i = 0; i < 4; ++i) terms_[i] = each_word(0 - (kinds >> i & 1));
  }

  HWY_INLINE Words operator()(Words old, Words next) const {
    return terms_[0] ^ (terms_[1] & old) ^ (next & (terms_[2] ^ (terms_[3] & old)));
  }

 private:
  std::array<Words, 4> terms_;
};

/// Goes through the rows as one run of words, so that a narrow board fills the lanes too.
class NoiseWalk {
 public:
  static constexpr std::size_t kLanes = sizeof(Words) / 4;

  /// The vectors that are compared together, and those that are seeded together. Seeding is a long
  /// chain of multiplications, so each link is done for many vectors before the next.
  static constexpr std::size_t kGroup = 2;
  static constexpr std::size_t kChunk = 24;

  HWY_INLINE NoiseWalk(const NoiseOdds& odds, const NoiseKeys& keys, const NoiseRows& rows)
      : odds_(odds), keys_(keys), rows_(rows), is_certain_(odds.certain), is_tied_(odds.uncertain) {
    std::array<std::uint32_t, kLanes> words{};
    std::array<std::uint32_t, kLanes> keyed_rows{keys[1] + rows.y};
    for (std::size_t i = 1; i < kLanes; ++i) {
      const bool wraps = words[i - 1] + 1 == rows.pitch / 4;
      words[i] = wraps ? 0 : words[i - 1] + 1;
      keyed_rows[i] = keyed_rows[i - 1] + (wraps ? 1 : 0);
    }
    word_ = hn::LoadU(WordTag(), words.data());
    keyed_row_ = hn::LoadU(WordTag(), keyed_rows.data());
    words_on_ = kLanes % (rows.pitch / 4);
    rows_on_ = kLanes / (rows.pitch / 4);
  }

  /// Does the next vectors: whole groups, and at most a chunk.
  HWY_NOINLINE void step(const std::uint8_t* before, std::uint8_t* after, std::size_t vectors) {
    seed(vectors);
    if (odds_.differ) return settle<true>(before, after, vectors);
    settle<false>(before, after, vectors);
  }

 private:
  using Group = std::array<Words, kGroup>;

  /// An earlier test for the end would seldom succeed, and could not be predicted.
  static constexpr std::size_t kUntestedDigits = 12;

  HWY_INLINE void seed(std::size_t vectors) {
    const Words row_words = each_word(rows_.pitch / 4);
    const Words words_on = each_word(words_on_);
    const Words rows_on = each_word(rows_on_ + 1);
    const Words column_key = each_word(keys_[0] + rows_.column);
    const Words last_key = each_word(keys_[2]);
    Words word = word_;
    Words keyed_row = keyed_row_;
    for (std::size_t v = 0; v < vectors; ++v) {
      places_[v] = word;
      const Words b = mix(word + column_key);
      streams_[v].b = b;
      streams_[v].c = b + keyed_row;
      const Words further = word + words_on;
      word = hn::Min(further, further - row_words);
      keyed_row = keyed_row + rows_on + hn::VecFromMask(WordTag(), word == further);
    }
    word_ = word;
    keyed_row_ = keyed_row;
    for (std::size_t v = 0; v < vectors; ++v) streams_[v].c = mix(streams_[v].c);
    for (std::size_t v = 0; v < vectors; ++v) {
      streams_[v].a = mix((streams_[v].b ^ last_key) + streams_[v].c);
    }
  }

  template <bool kThresholdsDiffer>
  HWY_INLINE void settle(const std::uint8_t* before, std::uint8_t* after, std::size_t vectors) {
    const auto* old_words = reinterpret_cast<const std::uint32_t*>(before);
    auto* new_words = reinterpret_cast<std::uint32_t*>(after);
    const bool is_plain = odds_.certain == 0 && 8 * rows_.pitch == rows_.width;
    const std::size_t length = odds_.length;
    std::array<Group, 16> cells_of_kinds;
    cells_of_kinds.front().fill(each_word(0));
    cells_of_kinds.back().fill(each_word(~0U));

    for (std::size_t first = 0; first < vectors; first += kGroup) {
      std::array<Stream, kGroup> streams;
      Group tied;
      Group result;
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kGroup; ++v) {
        streams[v].a = streams_[first + v].a;
        streams[v].b = streams_[first + v].b;
        streams[v].c = streams_[first + v].c ^ streams[v].a;
        const Words old = hn::LoadU(WordTag(), old_words + (first + v) * kLanes);
        result[v] = hn::LoadU(WordTag(), new_words + (first + v) * kLanes);
        if constexpr (kThresholdsDiffer) sort_into_kinds(old, result[v], v, cells_of_kinds);
        tied[v] = kThresholdsDiffer ? cells_of_kinds[odds_.uncertain][v] : is_tied_(old, result[v]);
        if (is_plain) continue;
        const Words padding = padding_at(places_[first + v]);
        tied[v] = hn::AndNot(padding, tied[v]);
        result[v] = hn::AndNot(padding, result[v] ^ is_certain_(old, result[v]));
      }

      // The three words of the state trade roles, and are back in their registers after three.
      for (std::size_t i = 0; i < length && (i < kUntestedDigits || !are_empty(tied)); i += 3) {
#pragma GCC unroll 4
        for (std::size_t j = 0; j < 3; ++j) {
          compare<kThresholdsDiffer>(streams, odds_.digits[i + j], cells_of_kinds, tied, result);
          advance(streams);
        }
      }
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kGroup; ++v) {
        hn::StoreU(result[v], WordTag(), new_words + (first + v) * kLanes);
      }
    }
  }

  /// A number is below its threshold if the threshold has the 1 where the two first differ. So a
  /// cell is inverted each time that its threshold's digit changes while it is still tied.
  template <bool kThresholdsDiffer>
  static HWY_INLINE void compare(const std::array<Stream, kGroup>& streams,
                                 const NoiseOdds::Digit& digit,
                                 const std::array<Group, 16>& cells_of_kinds, Group& tied,
                                 Group& result) {
    const auto for_each_vector = [](const auto& action) HWY_ATTR {
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kGroup; ++v) action(v);
    };
    if constexpr (kThresholdsDiffer) {
      const auto cells_of = [&](std::size_t sixteen_times_set) -> const Group& {
        return *reinterpret_cast<const Group*>(
            reinterpret_cast<const std::uint8_t*>(cells_of_kinds.data()) +
            sixteen_times_set * sizeof(Group) / 16);
      };
      for_each_vector([&](std::size_t v) HWY_ATTR {
        result[v] = pin(result[v] ^ (tied[v] & cells_of(digit.changes)[v]));
        tied[v] = pin(tied[v] & (streams[v].a ^ cells_of(digit.zeros)[v]));
      });
    } else if (digit.zeros != 0) {
      for_each_vector([&](std::size_t v) HWY_ATTR { tied[v] = hn::AndNot(streams[v].a, tied[v]); });
    } else {
      for_each_vector([&](std::size_t v) HWY_ATTR {
        result[v] = result[v] ^ hn::AndNot(streams[v].a, tied[v]);
        tied[v] = tied[v] & streams[v].a;
      });
    }
  }

  static HWY_INLINE void advance(std::array<Stream, kGroup>& streams) {
#pragma GCC unroll 4
    for (Stream& stream : streams) stream.advance();
  }

  static HWY_INLINE bool are_empty(const Group& cells) {
    Words any = cells[0];
#pragma GCC unroll 4
    for (std::size_t v = 1; v < kGroup; ++v) any = any | cells[v];
    return hn::AllTrue(WordTag(), any == each_word(0));
  }

  /// Writes out the cells of every set of kinds, so that a threshold's digit costs one load.
  static HWY_INLINE void sort_into_kinds(Words old, Words next, std::size_t v,
                                         std::array<Group, 16>& cells_of_kinds) {
    const Words ones = each_word(~0U);
    const std::array<Words, 7> first_half{
        (old | next) ^ ones, hn::AndNot(next, old), next ^ ones, hn::AndNot(old, next), old ^ ones,
        old ^ next,          (old & next) ^ ones};
#pragma GCC unroll 7
    for (std::size_t i = 0; i < first_half.size(); ++i) {
      cells_of_kinds[1 + i][v] = first_half[i];
      cells_of_kinds[14 - i][v] = first_half[i] ^ ones;
    }
  }

  [[nodiscard]] HWY_INLINE Words padding_at(Words word) const {
    const Words last = each_word((rows_.width - 1) / 32);
    return hn::VecFromMask(WordTag(), word > last) |
           hn::IfThenElseZero(word == last, each_word(~low_bits((rows_.width - 1) % 32 + 1)));
  }

  const NoiseOdds& odds_;
  NoiseKeys keys_;
  NoiseRows rows_;
  KindTest is_certain_;
  KindTest is_tied_;
  std::size_t words_on_;  // From one vector to the next.
  std::size_t rows_on_;
  Words word_;  // Each lane's place in its row.
  Words keyed_row_;
  std::array<Words, kChunk> places_;
  std::array<Stream, kChunk> streams_;
};

inline void add_noise(const NoiseOdds& odds, const NoiseKeys& keys,
                      const NoiseRows& rows) noexcept {
  constexpr std::size_t kGroupBytes = NoiseWalk::kGroup * sizeof(Words);
  NoiseWalk walk(odds, keys, rows);
  const std::size_t bytes = rows.count * rows.pitch;
  const std::size_t whole = bytes - bytes % kGroupBytes;
  for (std::size_t at = 0; at < whole; at += NoiseWalk::kChunk * sizeof(Words)) {
    walk.step(rows.before + at, rows.after + at,
              std::min(NoiseWalk::kChunk, (whole - at) / sizeof(Words)));
  }
  if (whole == bytes) return;
  alignas(64) std::array<std::array<std::uint8_t, kGroupBytes>, 2> last{};
  std::memcpy(last[0].data(), rows.before + whole, bytes - whole);
  std::memcpy(last[1].data(), rows.after + whole, bytes - whole);
  walk.step(last[0].data(), last[1].data(), NoiseWalk::kGroup);
  std::memcpy(rows.after + whole, last[1].data(), bytes - whole);
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
