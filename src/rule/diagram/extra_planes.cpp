#include "rule/diagram/extra_planes.hpp"

#include <algorithm>
#include <bit>
#include <functional>

namespace tilelife::detail {

ExtraPlanes::ExtraPlanes(const Diagram& diagram)
    : sum_planes_(std::bit_width(diagram.shape().neighbours() + 1)) {
  for (const Question& question : diagram.questions()) {
    if (is_ranked(question)) {
      constants_.push_back(question.threshold.constant);
    } else if (question.kind > Question::Kind::count) {
      others_.push_back(question);
    } else if (question.kind == Question::Kind::count && diagram.shape().radius > 1) {
      sums_.push_back(question);
    }
  }
  std::ranges::sort(constants_, std::greater());
  std::ranges::sort(others_, std::greater());
}

std::size_t ExtraPlanes::rank_planes() const noexcept { return std::bit_width(constants_.size()); }

std::size_t ExtraPlanes::place_of(const Question& question) const noexcept {
  if (is_ranked(question)) {
    return std::ranges::lower_bound(constants_, question.threshold.constant, std::greater()) -
           constants_.begin();
  }
  if (question.kind == Question::Kind::count) {
    return count() - sum_planes_ * (sums_.end() - std::ranges::find(sums_, question));
  }
  return rank_planes() +
         (std::ranges::lower_bound(others_, question, std::greater()) - others_.begin());
}

}  // namespace tilelife::detail
