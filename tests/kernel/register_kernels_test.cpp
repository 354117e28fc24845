// The register kernels on their own, for every instruction set here and for the model of AVX-512.

#include "kernel/register_kernels.hpp"

#include <gtest/gtest.h>

#include "kernel/compiled/adaptive_rule.hpp"
#include "kernel/model_kernels.hpp"
#include "kernel/model_walks.hpp"
#include "rule/rules_to_compile.hpp"
#include "support/boards.hpp"
#include "support/process.hpp"

namespace tilelife::test {
namespace {

using detail::TileCells;

std::vector<std::pair<std::string_view, const detail::RegisterKernels*>> every_register_kernel() {
  std::vector<std::pair<std::string_view, const detail::RegisterKernels*>> all{
      {"model", &model_register_kernels()}};
  for (const detail::Kernels* kernels : detail::usable_kernels()) {
    all.emplace_back(kernels->isa, kernels->registers);
  }
  return all;
}

std::array<Rule, 3> one_rule_for_each_circuit() {
  return {Rule(), Rule("B3678/S34678"), random_map(1)};
}

detail::Leaf leaf_at(const Pattern& pattern, Point origin) {
  detail::Leaf leaf{};
  for (const Point cell : pattern.live_cells()) {
    const auto x = static_cast<std::uint64_t>(cell.x - origin.x);
    const auto y = static_cast<std::uint64_t>(cell.y - origin.y);
    if (x < 32 && y < 32) leaf.rows[y] |= 1U << x;
  }
  return leaf;
}

std::array<TileCells, 9> tiles_of(const Pattern& pattern) {
  std::array<TileCells, 9> tiles{};
  for (const auto [x, y] : pattern.live_cells()) {
    tiles[y / 48 * 3 + x / 48].rows[y % 48] |= std::uint64_t{1} << (8 + x % 48);
  }
  return tiles;
}

TEST(RegisterKernels, FourLeavesGiveTheirMiddle) {
  for (const Rule& rule : one_rule_for_each_circuit()) {
    const detail::KernelRule kernel_rule(rule);
    for (const unsigned generations : {0, 1, 2, 16}) {
      const Pattern soup = soup_on({Boundary::dead, 64, 64}, generations, rule);
      const std::array leaves{leaf_at(soup, {0, 0}), leaf_at(soup, {32, 0}), leaf_at(soup, {0, 32}),
                              leaf_at(soup, {32, 32})};
      const detail::Leaf expected = leaf_at(reference_future(soup, generations), {16, 16});
      for (const auto& [isa, kernels] : every_register_kernel()) {
        detail::Leaf middle{};
        kernels->step_leaves({leaves.data(), &leaves[1], &leaves[2], &leaves[3]}, middle,
                             {&kernel_rule, &kernel_rule, generations});
        EXPECT_EQ(middle.rows, expected.rows)
            << isa << ' ' << to_string(rule) << ' ' << generations;
      }
    }
  }
}

void expect_right_leaves(const detail::RegisterKernels& kernels, const Rule& rule,
                         const detail::KernelRule& compiled) {
  for (const unsigned generations : {0, 1, 5, 16}) {
    const Pattern soup = soup_on({Boundary::dead, 64, 64}, generations, rule);
    const std::array leaves{leaf_at(soup, {0, 0}), leaf_at(soup, {32, 0}), leaf_at(soup, {0, 32}),
                            leaf_at(soup, {32, 32})};
    detail::Leaf middle{};
    kernels.step_leaves({leaves.data(), &leaves[1], &leaves[2], &leaves[3]}, middle,
                        {&compiled, &compiled, generations});
    EXPECT_EQ(middle.rows, leaf_at(reference_future(soup, generations), {16, 16}).rows)
        << to_string(rule) << ' ' << generations;
  }
}

TEST(RegisterKernels, RunEveryKindOfCompiledRule) {
  for (const detail::Kernels* kernels : detail::usable_kernels()) {
    if (!kernels->isa.starts_with("avx")) continue;
    SCOPED_TRACE(kernels->isa);
    for (const Rule& rule : rules_to_compile(40)) {
      detail::AdaptiveRule compiled(rule);
      compiled.expect_work(0, kernels->lanes, /*at_any_cost=*/true);
      ASSERT_NE(compiled.walks, nullptr);
      expect_right_leaves(*kernels->registers, rule, compiled);
    }
  }
}

TEST(RegisterKernels, TheCodeForAvx512RunsOnTheModelOnceDisassembled) {
  if (!ModelWalks::is_possible()) GTEST_SKIP() << "this build generates no code";
  TILELIFE_NEED_PROGRAM("objdump");
  for (const Rule& rule : rules_to_compile(10)) {
    const ModelWalks model(rule);
    expect_right_leaves(model_register_kernels(), rule, model.rule);
    ASSERT_GT(model.calls(), 0U);
  }
}

TEST(RegisterKernels, NineTilesGiveTheMiddleOneAndWhereItChanged) {
  for (const Rule& rule : one_rule_for_each_circuit()) {
    const detail::KernelRule kernel_rule(rule);
    for (const unsigned generations : {1, 3, 8}) {
      const Pattern soup = soup_on({Boundary::dead, 144, 144}, generations, rule);
      const std::array<TileCells, 9> tiles = tiles_of(soup);
      std::array<const TileCells*, 9> around{};
      for (std::size_t i = 0; i < 9; ++i) around[i] = &tiles[i];
      const TileCells expected = tiles_of(reference_future(soup, generations))[4];

      for (const auto& [isa, kernels] : every_register_kernel()) {
        TileCells out = expected;
        for (const unsigned y : {7, 8, 39, 40}) out.rows[y] ^= std::uint64_t{1} << (8 + y);
        const detail::TileColumns changes =
            kernels->step_tile(around, out, {&kernel_rule, &kernel_rule, generations}, nullptr);
        EXPECT_EQ(out.rows, expected.rows) << isa << ' ' << to_string(rule) << ' ' << generations;
        EXPECT_EQ(changes, (detail::TileColumns{0x8000, 0x1'8000'0001'8000, 0x1'0000'0000'0000}));
      }
    }
  }
}

}  // namespace
}  // namespace tilelife::test
