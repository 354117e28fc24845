#include "engine/noise.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <iterator>
#include <tuple>
#include <utility>

#include "base/integers.hpp"
#include "base/split_mix.hpp"
#include "cells/fixed_cells.hpp"
#include "kernel/compiled/comparer_code.hpp"
#include "rule/diagram/extra_planes.hpp"

namespace tilelife::detail {
namespace {

constexpr int kDigitsBelowField = kNoiseDigits + 1 - static_cast<int>(Field::kDigits);

std::vector<std::uint64_t> seeds_of(std::span<const Perturbation> boards) {
  std::vector<std::uint64_t> seeds;
  std::ranges::transform(boards, std::back_inserter(seeds), &Perturbation::noise_seed);
  return seeds;
}

/// Each board's top digits of a threshold with fields.
std::vector<std::shared_ptr<const Field>> top_digits_of(const Threshold& threshold,
                                                        std::span<const Perturbation> boards) {
  const auto constant = static_cast<std::uint32_t>(threshold.constant >> kDigitsBelowField);
  std::vector<std::shared_ptr<const Field>> sums;
  std::vector<const Field*> last_terms;
  for (const Perturbation& board : boards) {
    std::vector<const Field*> terms;
    for (const std::string& name : threshold.fields) {
      terms.push_back(PerturbationAccess::field(board, name).get());
    }
    if (constant == 0 && terms.size() == 1) {
      sums.push_back(PerturbationAccess::field(board, threshold.fields[0]));
    } else if (terms == last_terms) {
      sums.push_back(sums.back());
    } else {
      sums.push_back(std::make_shared<Field>(
          Field::sum(constant, terms, fmt::format("{}", fmt::join(threshold.fields, " and ")))));
    }
    last_terms = std::move(terms);
  }
  return sums;
}

}  // namespace

// In fixed point, because compilers round a product of doubles differently.
std::array<std::uint64_t, 4> noise_thresholds(const Perturbation& perturbation) noexcept {
  const auto fixed = [](double probability) {
    return static_cast<std::uint64_t>(std::ldexp(probability, kNoiseDigits));
  };
  const auto times = [](std::uint64_t a, std::uint64_t b) {
    return static_cast<std::uint64_t>(Uint128{a} * b >> kNoiseDigits);
  };
  const std::uint64_t update = fixed(perturbation.update_probability());
  const std::uint64_t flip = fixed(perturbation.flip_probability());
  std::array<std::uint64_t, 4> thresholds{
      0, kCertain - update, kCertain - times(fixed(perturbation.birth_probability()), update),
      times(kCertain - fixed(perturbation.survival_probability()), update)};
  for (std::uint64_t& threshold : thresholds) {
    threshold = times(threshold, kCertain - flip) + times(kCertain - threshold, flip);
  }
  return thresholds;
}

NoiseKeys noise_keys(std::uint64_t seed, std::uint64_t generation) noexcept {
  const std::uint64_t key = split_mix(split_mix(seed, 1), generation);  // Soups take output 0.
  const auto word = [key](std::uint64_t i) {
    return static_cast<std::uint32_t>(split_mix(key, i));
  };
  return {word(0), word(1), word(2)};
}

bool has_all_fields(const Rule& rule, const Perturbation& perturbation) {
  return std::ranges::includes(perturbation.fields(), rule.fields());
}

NoiseOdds::NoiseOdds(std::span<const Perturbation> boards) : seeds(seeds_of(boards)) {
  using Chances = std::array<std::uint64_t, 4>;
  std::ranges::transform(boards, std::back_inserter(thresholds), noise_thresholds);
  if (std::ranges::count(thresholds, thresholds[0]) == std::ssize(thresholds)) thresholds.resize(1);
  // Each kind that needs a plane of its own moves to the front.
  for (std::size_t kind = 0; kind < 4; ++kind) {
    const auto is_always = [&](const auto& chance) {
      return std::ranges::all_of(thresholds,
                                 [&](const Chances& own) { return own[kind] == chance(own); });
    };
    std::size_t& plane = plane_of_kind[kind];
    while (plane < planes && !is_always([&](const Chances& own) { return own[plane]; })) ++plane;
    if (is_always([](const Chances& /*own*/) { return 0U; })) plane = kNever;
    if (is_always([](const Chances& /*own*/) { return kCertain; })) plane = kAlways;
    if (plane != planes) continue;
    for (Chances& own : thresholds) own[plane] = own[kind];
    ++planes;
  }
  if (thresholds.size() != 1) return;
  for (std::size_t plane = 0; plane < planes; ++plane)
    limits.push_back({thresholds[0][plane], plane});
  thresholds.clear();
}

NoiseOdds::NoiseOdds(const Diagram& diagram, std::span<const Perturbation> boards)
    : seeds(seeds_of(boards)) {
  const ExtraPlanes extras(diagram);
  for (std::size_t rank = 1; const std::uint64_t constant : extras.constants()) {
    limits.push_back(
        {constant, static_cast<std::size_t>(std::countr_zero(rank)), std::has_single_bit(rank)});
    ++rank;
  }
  planes = extras.rank_planes();
  for (const Question& question : extras.others()) {
    if (question.kind != Question::Kind::below) break;
    limits.push_back({question.threshold.constant & low_bits(kDigitsBelowField), planes++});
    fields.push_back(top_digits_of(question.threshold, boards));
  }
}

NoiseDrawer::NoiseDrawer(const Kernels& kernels, const NoiseOdds& odds, const Rect& columns,
                         std::int64_t board_width, std::size_t rows_of_board)
    : kernels_(kernels),
      odds_(odds),
      left_(floor_mod(columns.left, board_width)),
      width_(columns.width()),
      board_width_(board_width),
      pitch_(pitch_for(width_)),
      plane_bytes_(round_up(
          pitch_for(width_ + 32) * odds.seeds.size() * rows_of_board + 4 * NoiseRows::kSpareWords,
          kCacheLine)),
      planes_(plane_bytes_ * odds.planes * (is_aligned() ? 1 : 2)),
      rows_(odds.seeds.size() * rows_of_board),
      limits_(odds.limits),
      second_keys_(rows_),
      field_rows_(odds.fields.size() * rows_) {
  for (std::vector<std::uint32_t>& keys : keys_) keys.resize(rows_ + NoiseRows::kSpareWords);
  for (std::size_t plane = 0; plane < odds.planes; ++plane) {
    for (const auto& own : odds.thresholds) {
      row_thresholds_.insert(row_thresholds_.end(), rows_of_board, own[plane]);
    }
  }
  // Up to two thresholds are quickest when compared in registers, as the digits are drawn.
  if (limits_.size() - odds.fields.size() > 2) {
    comparer_ = compile_comparer(std::span(limits_).first(limits_.size() - odds.fields.size()),
                                 kernels.lanes);
  }
  for (std::size_t i = 0; i < odds.fields.size(); ++i) {
    limits_[limits_.size() - odds.fields.size() + i].field_rows = &field_rows_[i * rows_];
  }
}

std::size_t NoiseDrawer::pitch_for(std::int64_t width) const noexcept {
  const std::size_t bytes = static_cast<std::size_t>(ceil_div(width, 32)) * 4;
  if (odds_.fields.empty()) return bytes;
  const std::size_t vector = 8 * kernels_.lanes;
  return round_up(bytes, 2 * bytes > vector ? vector : std::min(vector, NoiseRows::kPieceBytes));
}

void NoiseDrawer::find_field_rows(std::span<const std::uint32_t> ys) noexcept {
  auto row = field_rows_.begin();
  for (const auto& boards : odds_.fields) {
    for (const std::shared_ptr<const Field>& field : boards) {
      for (const std::uint32_t y : ys) *row++ = reinterpret_cast<std::uint32_t*>(field->row(y));
    }
  }
}

void NoiseDrawer::draw(std::uint64_t generation, std::span<const std::uint32_t> ys) noexcept {
  if (std::exchange(keyed_generation_, generation) != generation) {
    for (std::size_t row = 0; const std::uint64_t seed : odds_.seeds) {
      const NoiseKeys keys = noise_keys(seed, generation);
      for (const std::size_t end = row + ys.size(); row != end; ++row) {
        std::tie(keys_[0][row], second_keys_[row], keys_[2][row]) = std::tuple_cat(keys);
      }
    }
  }
  std::uint32_t* const keys = keys_[1].data();
  const std::uint32_t* const second = second_keys_.data();
  const std::size_t rows = rows_;
  const std::size_t each = ys.size();
  if (each == 1)
    std::transform(second, second + rows, keys, [y = ys[0]](auto key) { return key + y; });
  for (std::size_t row = 0; row < rows && each != 1; ++row)
    keys[row] = second[row] + ys[row & (each - 1)];
  find_field_rows(ys);
  if (is_aligned()) return draw_words(left_, width_, 0);
  // The random words belong to the board's columns, so they are drawn aside and then moved.
  for (std::int64_t done = 0, x = left_; done < width_; x = 0) {
    const std::int64_t count = std::min(width_ - done, board_width_ - x);
    draw_words(x - x % 32, x % 32 + count, odds_.planes);
    for (std::size_t i = 0; i < odds_.planes; ++i) {
      const BitRows drawn{plane(odds_.planes + i).data, pitch_for(x % 32 + count),
                          static_cast<std::size_t>(x % 32)};
      copy_rows(kernels_, {plane(i).data, pitch_, static_cast<std::size_t>(done)}, drawn,
                {0, 0, count, static_cast<std::int64_t>(rows_)});
    }
    done += count;
  }
}

void NoiseDrawer::draw_words(std::int64_t left, std::int64_t width,
                             std::size_t first_plane) noexcept {
  if (odds_.planes == 0) return;
  NoiseRows rows{.keys = {keys_[0].data(), keys_[1].data(), keys_[2].data()},
                 .count = rows_,
                 .column = static_cast<std::uint32_t>(left / 32),
                 .words = pitch_for(width) / 4,
                 .limits = limits_,
                 .comparer = comparer_.get(),
                 .field_pitch = odds_.fields.empty() ? 0 : 2 * odds_.fields[0][0]->pitch(),
                 .planes = reinterpret_cast<std::uint32_t*>(plane(first_plane).data),
                 .plane_words = plane_bytes_ / 4};
  if (row_thresholds_.empty()) return kernels_.noise->draw(rows);
  for (std::size_t i = 0; i < odds_.planes; ++i, rows.planes += rows.plane_words) {
    rows.row_thresholds = std::span(row_thresholds_).subspan(i * rows_, rows_);
    kernels_.noise->draw(rows);
  }
}

}  // namespace tilelife::detail
