#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace tilelife::detail {

/// A signal's value in each of 64 * kWords cases, or a set of those cases.
template <std::size_t kWords>
struct TruthTable {
  static constexpr unsigned kCases = 64 * kWords;

  std::array<std::uint64_t, kWords> words{};

  template <class Word>
  static TruthTable from_words(const Word& word) {
    TruthTable table;
    for (std::size_t i = 0; i < kWords; ++i) table.words[i] = word(i);
    return table;
  }

  friend TruthTable operator&(const TruthTable& a, const TruthTable& b) {
    return from_words([&](std::size_t i) { return a.words[i] & b.words[i]; });
  }
  friend TruthTable operator|(const TruthTable& a, const TruthTable& b) {
    return from_words([&](std::size_t i) { return a.words[i] | b.words[i]; });
  }
  friend TruthTable operator^(const TruthTable& a, const TruthTable& b) {
    return from_words([&](std::size_t i) { return a.words[i] ^ b.words[i]; });
  }

  [[nodiscard]] TruthTable inverted(bool whether = true) const {
    return from_words([&](std::size_t i) { return words[i] ^ -std::uint64_t{whether}; });
  }

  /// Whether the signal has this value in all of `cases`.
  [[nodiscard]] bool is(bool value, const TruthTable& cases) const {
    for (std::size_t i = 0; i < kWords; ++i) {
      if (((words[i] ^ -std::uint64_t{value}) & cases.words[i]) != 0) return false;
    }
    return true;
  }

  [[nodiscard]] bool empty() const { return is(false, *this); }

  [[nodiscard]] int count() const {
    int total = 0;
    for (const std::uint64_t word : words) total += std::popcount(word);
    return total;
  }
};

/// What a signal must be: 1 in the cases `on`, 0 in the cases `off`, and anything in the others.
template <std::size_t kWords>
struct Goal {
  using Table = TruthTable<kWords>;

  Table on;
  Table off;

  [[nodiscard]] bool is_constant() const { return on.empty() || off.empty(); }

  [[nodiscard]] Goal within(const Table& cases) const { return {on & cases, off & cases}; }

  /// With 1 and 0 exchanged in these cases.
  [[nodiscard]] Goal flipped(const Table& cases) const {
    const Table change = (on | off) & cases;
    return {on ^ change, off ^ change};
  }

  /// Whether the signal or its inverse will do.
  [[nodiscard]] bool is_met_by(const Table& signal) const {
    std::uint64_t wrong = 0;
    std::uint64_t right = 0;
    for (std::size_t i = 0; i < kWords; ++i) {
      const std::uint64_t care = on.words[i] | off.words[i];
      wrong |= (signal.words[i] ^ on.words[i]) & care;
      right |= (signal.words[i] ^ off.words[i]) & care;
      if (wrong != 0 && right != 0) return false;
    }
    return true;
  }
};

}  // namespace tilelife::detail
