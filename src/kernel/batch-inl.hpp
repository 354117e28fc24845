// The kernels for the layout in batch_kernels.hpp.

#if defined(TILELIFE_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TILELIFE_BATCH_INL
#undef TILELIFE_BATCH_INL
#else
#define TILELIFE_BATCH_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "kernel/batch_kernels.hpp"
#include "kernel/circuits-inl.hpp"
#include "kernel/vector_ops-inl.hpp"
#include "kernel/walk-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tilelife::detail::HWY_NAMESPACE {

/// A different B/S rule in each bit position.
class GroupCircuit {
 public:
  using Ops = VectorOps;
  using Vec = Ops::Vec;
  using Row = SummedRow<Vec>;
  using Storage = std::array<std::array<Vec, 2>, 10>;

  GroupCircuit(const GroupRules& rules, Storage& terms) : terms_(terms) {
    for (std::size_t i = 0; i < terms.size(); ++i) {
      terms[i] = {Ops::broadcast(rules.if_dead[i]), Ops::broadcast(rules.change_if_alive[i])};
    }
  }

  HWY_INLINE RowPair<Vec> operator()(const Row& above, const Row& a, const Row& b,
                                     const Row& below) const {
    return {next(above, a, b, a.cells), next(below, a, b, b.cells)};
  }

 private:
  [[nodiscard]] HWY_INLINE Vec next(const Row& third, const Row& a, const Row& b, Vec cells) const {
    TwoBits<Vec> low = add_bits<Ops>(third.lo, a.lo, b.lo);
    TwoBits<Vec> high = add_bits<Ops>(third.hi, a.hi, b.hi);
    const Vec twos = low.hi ^ high.lo;
    const Vec carry = low.hi & high.lo;
    const Vec from_0 = add_product<Ops>(pair(0, cells, low.lo), twos, pair(2, cells, low.lo));
    const Vec from_4 = add_product<Ops>(pair(4, cells, low.lo), twos, pair(6, cells, low.lo));
    return add_product<Ops>(add_product<Ops>(from_0, high.hi ^ carry, from_4), high.hi & carry,
                            pair(8, cells, low.lo));
  }

  [[nodiscard]] HWY_INLINE Vec pair(std::size_t first, Vec cells, Vec ones) const {
    return add_product<Ops>(add_product<Ops>(terms_[first][0], cells, terms_[first][1]), ones,
                            add_product<Ops>(terms_[first + 1][0], cells, terms_[first + 1][1]));
  }

  const Storage& terms_;
};

/// A column of vectors, for walk_down.
template <class Row>
struct WordColumn {
  using Ops = VectorOps;

  struct Rows {
    Row left;
  };

  const std::uint64_t* in;
  std::uint64_t* out;
  std::size_t pitch;

  HWY_INLINE void read(std::size_t i, Rows& rows) const {
    const std::uint64_t* const cells = in + i * pitch;
    fill_row<Ops>(rows.left, Ops::pin(Ops::load(cells - 1)), Ops::pin(Ops::load(cells)),
                  Ops::pin(Ops::load(cells + 1)));
  }

  HWY_INLINE void write(int /*column*/, const RowPair<Ops::Vec>& next) const {
    Ops::store(next.upper, out);
    Ops::store(next.lower, out + pitch);
  }

  HWY_INLINE void advance() {
    in += 2 * pitch;
    out += 2 * pitch;
  }
};

/// Calls `walk(from, to, rows)` for each column of vectors. `from` is the row above the first.
template <class Walk>
HWY_INLINE void for_each_word_column(const GroupLayout layout, const std::uint64_t* in,
                                     std::uint64_t* out, const Walk& walk) {
  constexpr std::size_t kMostRows = 32;  // What is shared with the next column stays in the cache.
  const std::size_t height = round_up(layout.height, 2);
  const std::size_t step = round_up(ceil_div(height, ceil_div(height, kMostRows)), 2);
  for (std::size_t y = 0; y < height; y += step) {
    for (std::size_t x = 0; x < layout.width; x += VectorOps::kLanes) {
      const std::size_t at = layout.origin + y * layout.pitch + x;
      walk(in + at - layout.pitch, out + at, std::min(step, height - y));
    }
  }
}

template <class Circuit, class Rules>
HWY_NOINLINE void step_word_columns(const GroupLayout& layout, const std::uint64_t* in,
                                    std::uint64_t* out, const Rules& rules) {
  typename Circuit::Storage storage;
  const Circuit circuit(rules, storage);
  const std::size_t pitch = layout.pitch;
  for_each_word_column(
      layout, in, out,
      [&](const std::uint64_t* from, std::uint64_t* to, std::size_t rows) HWY_ATTR {
        walk_down(WordColumn<typename Circuit::Row>{from, to, pitch}, rows, circuit);
      });
}

inline void fill_group_ghosts(const GroupLayout layout, std::uint64_t* group) {
  const std::uint64_t wraps = layout.wrap ? ~std::uint64_t{0} : 0;
  std::uint64_t* const first = group + layout.origin;
  std::uint64_t* const end = first + layout.height * layout.pitch;
  std::uint64_t* const last = end - layout.pitch;
  std::uint64_t* const above = first - layout.pitch;
  for (std::size_t x = 0; x < layout.width; x += VectorOps::kLanes) {
    VectorOps::store(VectorOps::load(last + x) & VectorOps::broadcast(wraps), above + x);
    VectorOps::store(VectorOps::load(first + x) & VectorOps::broadcast(wraps), end + x);
  }
  for (std::uint64_t* row = above; row <= end; row += layout.pitch) {
    row[-1] = row[layout.width - 1] & wraps;
    row[layout.width] = row[0] & wraps;
  }
}

inline void step_group(const GroupLayout& layout, std::uint64_t* in, std::uint64_t* out,
                       const KernelRule& rule, const GroupRules* own_rules) noexcept {
  fill_group_ghosts(layout, in);
  if (own_rules != nullptr) return step_word_columns<GroupCircuit>(layout, in, out, *own_rules);
  if (const Walks* const walks = rule.walks_for(VectorOps::kLanes)) {
    return for_each_word_column(
        layout, in, out, [&](const std::uint64_t* from, std::uint64_t* to, std::size_t rows) {
          walks->planes(from - 1, from, from + 1, to, 8 * layout.pitch, rows);
        });
  }
  with_circuit<VectorOps>(
      rule, [&]<class Circuit>() { step_word_columns<Circuit>(layout, in, out, rule); });
}

/// Swaps the off-diagonal quarters of every square of 2 * kSide bits. The rows are kSpacing apart.
template <int kSide, int kSpacing>
HWY_INLINE void swap_quarters(std::array<VectorOps::Vec, 8>& rows) {
  using Ops = VectorOps;
  const Ops::Vec left = Ops::broadcast(~std::uint64_t{0} / ((std::uint64_t{1} << kSide) + 1));
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i) {
    if ((i & kSide / kSpacing) != 0) continue;
    Ops::Vec& upper = rows[i];
    Ops::Vec& lower = rows[i + kSide / kSpacing];
    const Ops::Vec change = (Ops::shift_right<kSide>(upper) ^ lower) & left;
    upper = upper ^ Ops::shift_left<kSide>(change);
    lower = lower ^ change;
  }
}

/// Three of the six rounds, on the eight rows that they mix.
template <int kSpacing>
HWY_INLINE void transpose_eight(std::uint64_t* first, std::size_t pitch_words) {
  std::array<VectorOps::Vec, 8> rows;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) rows[i] = VectorOps::load(first + i * kSpacing * pitch_words);
  swap_quarters<4 * kSpacing, kSpacing>(rows);
  swap_quarters<2 * kSpacing, kSpacing>(rows);
  swap_quarters<kSpacing, kSpacing>(rows);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) VectorOps::store(rows[i], first + i * kSpacing * pitch_words);
}

inline void transpose_squares(std::uint64_t* rows, std::size_t pitch_words) noexcept {
  for (std::size_t i = 0; i < 8; ++i) {
    for (std::size_t x = 0; x < pitch_words; x += VectorOps::kLanes) {
      transpose_eight<8>(rows + i * pitch_words + x, pitch_words);
    }
  }
  for (std::size_t i = 0; i < 64; i += 8) {
    for (std::size_t x = 0; x < pitch_words; x += VectorOps::kLanes) {
      transpose_eight<1>(rows + i * pitch_words + x, pitch_words);
    }
  }
}

// In these two, the last piece of a board may overlap the one before.

inline void stack_boards(const std::array<const std::uint8_t*, 8>& boards, std::uint8_t* stack,
                         std::size_t cells) noexcept {
  const hn::ScalableTag<std::uint8_t> tag;
  const std::array<const std::uint8_t*, 8> from = boards;
  for (std::size_t next = 0; next < cells; next += hn::MaxLanes(tag)) {
    const std::size_t at = std::min(next, cells - hn::MaxLanes(tag));
    auto bits = hn::Zero(tag);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) {
      bits = bits + bits + hn::Min(hn::LoadU(tag, from[7 - i] + at), hn::Set(tag, 1));
    }
    hn::StoreU(bits, tag, stack + at);
  }
}

inline void unstack_board(const std::uint8_t* stack, std::size_t bit, std::uint8_t* board,
                          std::size_t cells, std::array<const std::uint8_t*, 2> ahead) noexcept {
  const hn::ScalableTag<std::uint8_t> tag;
  const auto wanted = hn::Set(tag, static_cast<std::uint8_t>(1U << bit));
  for (std::size_t next = 0; next < cells; next += 64) {
    const std::size_t line = std::min(next, cells - 64);
    __builtin_prefetch(ahead[0] + line);
    __builtin_prefetch(ahead[1] + line);
#pragma GCC unroll 4
    for (std::size_t at = line; at != line + 64; at += hn::MaxLanes(tag)) {
      hn::StoreU(hn::Min(hn::LoadU(tag, stack + at) & wanted, hn::Set(tag, 1)), tag, board + at);
    }
  }
}

}  // namespace tilelife::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
