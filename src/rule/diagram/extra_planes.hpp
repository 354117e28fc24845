#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "rule/diagram/diagram.hpp"

namespace tilelife::detail {

/// The planes of bits that answer what a diagram cannot read from the cells beside a cell.
///
/// A cell's rank is the number of constant thresholds that its random number is below. The first
/// planes hold it in Gray's code, so many thresholds need few planes, and each inverts only one.
/// Each other threshold and each parity has a plane of its own.
///
/// Last come the counts beyond radius 1, in binary. Such a sum includes the cell itself. If state 0
/// is to be counted, it is the sum of the other states, so that nothing lies beyond a dead edge.
class ExtraPlanes {
 public:
  explicit ExtraPlanes(const Diagram& diagram);

  /// In falling order, so a number is below constant i if its rank is above i.
  [[nodiscard]] const std::vector<std::uint64_t>& constants() const noexcept { return constants_; }
  [[nodiscard]] std::size_t rank_planes() const noexcept;

  /// The questions of the planes after those. The thresholds with fields come first.
  [[nodiscard]] const std::vector<Question>& others() const noexcept { return others_; }

  /// Those counts, and the planes of each.
  [[nodiscard]] const std::vector<Question>& sums() const noexcept { return sums_; }
  [[nodiscard]] std::size_t sum_planes() const noexcept { return sum_planes_; }

  [[nodiscard]] std::size_t count() const noexcept {
    return rank_planes() + others_.size() + sums_.size() * sum_planes_;
  }

  [[nodiscard]] static bool is_ranked(const Question& question) noexcept {
    return question.kind == Question::Kind::below && question.threshold.fields.empty();
  }

  /// For such a question, its index among the constants, and for another, its first plane.
  [[nodiscard]] std::size_t place_of(const Question& question) const noexcept;

 private:
  std::vector<std::uint64_t> constants_;
  std::vector<Question> others_;
  std::vector<Question> sums_;
  std::size_t sum_planes_;
};

}  // namespace tilelife::detail
