#include "engine/packed/stepping/folded_extras.hpp"

#include <algorithm>
#include <cstring>

#include "base/bits.hpp"

namespace tilelife::detail {
namespace {

/// For each position along a side of the patches, those in which it has an odd coordinate. The side
/// starts at `first`, and may wrap round. `patches_at(i)` are those that come i-th along it.
template <class PatchesAt>
std::vector<PatchBits> odd_patches(const FoldAxis& axis, std::int64_t first, std::uint64_t side,
                                   const PatchesAt& patches_at) {
  std::vector<PatchBits> odd(static_cast<std::size_t>(axis.length));
  for (std::int64_t patch = 0; patch < axis.patches; ++patch) {
    const PatchBits own = patches_at(patch);
    auto at = static_cast<std::uint64_t>(
        floor_mod(first + axis.start_of(patch), static_cast<std::int64_t>(side)));
    for (PatchBits& bits : odd) {
      for (std::size_t i = 0; i < bits.size(); ++i) bits[i] |= own[i] & -(at % 2);
      at = at + 1 == side ? 0 : at + 1;
    }
  }
  return odd;
}

}  // namespace

FoldedExtras::FoldedExtras(const Fold& fold, const Kernels& kernels, const Rule& rule,
                           const DiagramWalk* code, const NoiseOdds& odds, const Rect& area,
                           Size board)
    : fold_(fold), kernels_(kernels), code_(code), radius_(rule.radius()) {
  const auto pitch = static_cast<std::size_t>(fold.plane_pitch);
  if (odds.planes != 0) noise_.emplace(fold, kernels, odds, area, board);
  if (code == nullptr) {
    planes_ = Buffer((NoiseOdds::kAlways + 1) * pitch);
    std::memset(plane(NoiseOdds::kAlways), 0xFF, pitch);
    std::ranges::transform(odds.plane_of_kind, flips_.begin(),
                           [&](std::size_t i) { return plane(i); });
    return;
  }
  const ExtraPlanes extras(*diagram_of(rule));
  planes_ = Buffer((extras.count() + 1) * pitch);
  scratch_ = Buffer(code->scratch_bytes);
  for (const Question& question : extras.others()) {
    add_parity(question, plane(extras.place_of(question)), area, board);
  }
  sum_planes_ = static_cast<std::int64_t>(extras.sum_planes());
  const RuleShape& shape = diagram_of(rule)->shape();
  for (int dy = -shape.radius; dy <= shape.radius; ++dy) {
    if (shape.neighbourhood != Neighbourhood::moore) outline_.push_back(shape.row(dy));
  }
  for (const Question& question : extras.sums()) {
    Sum& sum = sums_.emplace_back();
    for (unsigned state = 1; state < rule.states(); ++state) {
      if (question.states.has(state) != question.states.has(0)) sum.states.push_back(state);
    }
    sum.scratch = Buffer(WideSums::scratch_bytes(fold, shape));
    sum.out = plane(extras.place_of(question));
  }
}

Uint128 FoldedExtras::bytes_needed(const Fold& fold, const Rule& rule) {
  if (rule.radius() == 1) return 0;
  const Diagram& diagram = *diagram_of(rule);
  return Uint128{WideSums::scratch_bytes(fold, diagram.shape())} *
         ExtraPlanes(diagram).sums().size();
}

bool FoldedExtras::vary(const Rule& rule, bool is_noisy) {
  return is_noisy || (!rule.is_table() && ExtraPlanes(*diagram_of(rule)).count() != 0);
}

void FoldedExtras::add_parity(const Question& question, std::uint8_t* plane, const Rect& area,
                              Size board) {
  if (question.kind == Question::Kind::generation_odd) generation_plane_ = plane;
  if (question.kind == Question::Kind::x_odd) {
    const auto in_column = [&](std::int64_t i) {
      return fold_.patches_in({i, 0, i + 1, fold_.lines});
    };
    for (const PatchBits& bits : odd_patches(fold_.across, area.left, board.width, in_column)) {
      std::memcpy(plane, bits.data(), 8 * fold_.lanes);
      plane += fold_.vector_bytes();
    }
  }
  if (question.kind != Question::Kind::y_odd) return;
  y_plane_ = plane;
  odd_ys_ = odd_patches(fold_.down, area.top, board.height, [&](std::int64_t line) {
    PatchBits all{};
    for (; line < fold_.lines; line += fold_.down.patches) {
      std::ranges::transform(all, fold_.patches_in({0, line, fold_.across.patches, line + 1}),
                             all.begin(), std::bit_or());
    }
    return all;
  });
}

void FoldedExtras::fill(std::uint8_t* plane, const PatchBits& bits) const noexcept {
  const std::size_t bytes = 8 * fold_.lanes;
  kernels_.copy_byte_rows(plane, bytes, bytes_of(bits.data()), 0, bytes,
                          static_cast<std::size_t>(fold_.across.length));
}

void FoldedExtras::supply(PlaneRows& rows, std::int64_t row, std::uint64_t generation) noexcept {
  if (noise_) noise_->draw(row, generation, plane(0));
  if (code_ == nullptr) {
    rows.flips = &flips_;
    return;
  }
  rows.diagram = code_;
  rows.extras = plane(0);
  rows.scratch = scratch_.data();
  if (y_plane_ != nullptr) fill(y_plane_, odd_ys_[row]);
  if (generation_plane_ != nullptr && generation != generation_) {
    std::memset(generation_plane_, generation % 2 == 0 ? 0 : 0xFF,
                static_cast<std::size_t>(fold_.plane_pitch));
  }
  for (const Sum& sum : sums_) {
    (outline_.empty() ? kernels_.folded->sum_squares : kernels_.folded->sum_within_outlines)(
        fold_, {.cells = rows.in - row * fold_.pitch,
                .row = row,
                .follows_row_above = row != 0 && row == row_ + 1 && generation == generation_,
                .radius = radius_,
                .outline = outline_,
                .states = sum.states,
                .scratch = sum.scratch.data(),
                .out = sum.out,
                .digits = sum_planes_});
  }
  row_ = row;
  generation_ = generation;
}

}  // namespace tilelife::detail
