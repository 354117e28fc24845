#include "cells/state_soup.hpp"

#include <utility>
#include <vector>

#include "base/split_mix.hpp"

namespace tilelife::detail {
namespace {

class RandomPlane final : public CellSet {
 public:
  RandomPlane(SharedCells soup, unsigned states, std::uint64_t seed, std::size_t plane) noexcept
      : soup_(std::move(soup)), states_(states), seed_key_(split_mix(seed, 3)), plane_(plane) {}

  [[nodiscard]] Rect extent() const noexcept override { return soup_->extent(); }
  [[nodiscard]] bool is_soup() const noexcept override { return true; }

  void visit(const Rect& window, SpanVisitor visitor) const override {
    std::vector<std::uint64_t> words;
    soup_->visit(window, [&](const RowSpan& span) {
      const std::uint64_t row_key = split_mix(seed_key_, static_cast<std::uint64_t>(span.y));
      words.assign(span.words.begin(), span.words.end());
      for (auto x = static_cast<std::uint64_t>(span.x); std::uint64_t & word : words) {
        word = draw(word, split_mix(row_key, std::exchange(x, x + 64)));
      }
      visitor({span.x, span.y, words});
    });
  }

 private:
  /// Each live cell draws numbers until it gets a state other than 0.
  [[nodiscard]] std::uint64_t draw(std::uint64_t waiting, std::uint64_t key) const noexcept {
    std::uint64_t ones = 0;
    for (std::uint64_t index = 0; waiting != 0;) {
      std::uint64_t own = 0;
      std::uint64_t is_live = 0;
      std::uint64_t is_too_high = 0;
      for (std::size_t i = 0; i < planes_for(states_); ++i) {
        const std::uint64_t digit = split_mix(key, index++);
        if (i == plane_) own = digit;
        is_live |= digit;
        is_too_high = ((states_ - 1) >> i & 1) != 0 ? is_too_high & digit : is_too_high | digit;
      }
      const std::uint64_t settled = waiting & is_live & ~is_too_high;
      ones |= settled & own;
      waiting ^= settled;
    }
    return ones;
  }

  SharedCells soup_;
  unsigned states_;
  std::uint64_t seed_key_;
  std::size_t plane_;
};

}  // namespace

SharedCells with_random_states(const SharedCells& soup, unsigned states, std::uint64_t seed) {
  std::vector<SharedCells> planes;
  for (std::size_t i = 0; i < planes_for(states); ++i) {
    planes.push_back(std::make_shared<RandomPlane>(soup, states, seed, i));
  }
  return with_states(soup, std::move(planes));
}

}  // namespace tilelife::detail
