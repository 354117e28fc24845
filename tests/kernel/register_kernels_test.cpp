// The register kernels on their own, for every instruction set here and for the model of AVX-512.

#include "kernel/tiles/register_kernels.hpp"

#include <gtest/gtest.h>

#include "kernel/compiled/self_compiling_rule.hpp"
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

std::array<TileCells, 9> tiles_at(const Pattern& pattern, std::int64_t left) {
  std::array<TileCells, 9> tiles{};
  for (const Point cell : pattern.live_cells()) {
    const auto x = static_cast<std::uint64_t>(cell.x - left);
    if (x >= 144) continue;
    tiles[cell.y / 48 * 3 + x / 48].rows[cell.y % 48] |= std::uint64_t{1} << (8 + x % 48);
  }
  return tiles;
}

/// For 4 and for 8 lanes, these leave a lone square, and a group that does not fill the lanes.
constexpr std::array<std::size_t, 2> kCounts{9, 7};

/// The squares are cut from one soup, each a column to the right of the one before.
void expect_right_leaves(const detail::RegisterKernels& kernels, const Rule& rule,
                         const detail::KernelRule& kernel_rule) {
  for (const unsigned generations : {0, 1, 2, 5, 16}) {
    const std::size_t count = kCounts[generations % 2];
    const Pattern soup = soup_on({Boundary::dead, 64 + count, 64}, generations, rule);
    std::vector<std::array<detail::Leaf, 4>> leaves(count);
    std::vector<detail::FourLeaves> squares(count);
    for (std::size_t i = 0; i < 4 * count; ++i) {
      const auto at = static_cast<std::int64_t>(i);
      leaves[i / 4][i % 4] = leaf_at(soup, {at / 4 + at % 2 * 32, at / 2 % 2 * 32});
      squares[i / 4][i % 4] = &leaves[i / 4][i % 4];
    }
    std::vector<detail::Leaf> middles(count);
    kernels.step_leaves(squares, middles.data(), {&kernel_rule, &kernel_rule, generations});
    const Pattern future = reference_future(soup, generations);
    for (std::int64_t i = 0; i < std::ssize(middles); ++i) {
      EXPECT_EQ(middles[i].rows, leaf_at(future, {16 + i, 16}).rows)
          << to_string(rule) << ", " << generations << " generations, square " << i;
    }
  }
}

TEST(RegisterKernels, FourLeavesGiveTheirMiddle) {
  for (const auto& [isa, kernels] : every_register_kernel()) {
    SCOPED_TRACE(isa);
    for (const Rule& rule : one_rule_for_each_circuit()) {
      expect_right_leaves(*kernels, rule, detail::KernelRule(rule));
    }
  }
}

TEST(RegisterKernels, RunEveryKindOfCompiledRule) {
  for (const detail::Kernels* kernels : detail::usable_kernels()) {
    if (!kernels->isa.starts_with("avx")) continue;
    SCOPED_TRACE(kernels->isa);
    for (const Rule& rule : rules_to_compile(40)) {
      detail::SelfCompilingRule compiled(rule);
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

void expect_right_tiles(const detail::RegisterKernels& kernels, const Rule& rule,
                        unsigned generations) {
  const std::size_t count = kCounts[generations % 2];
  const Pattern soup = soup_on({Boundary::dead, 144 + count, 144}, generations, rule);
  const Pattern future = reference_future(soup, generations);
  std::vector<std::array<TileCells, 9>> tiles(count);
  std::vector<TileCells> outs(count);
  std::vector<detail::TileStep> steps(count);
  for (std::int64_t i = 0; i < std::ssize(steps); ++i) {
    tiles[i] = tiles_at(soup, i);
    for (std::size_t j = 0; j < 9; ++j) steps[i].around[j] = &tiles[i][j];
    outs[i] = tiles_at(future, i)[4];
    for (const unsigned y : {7, 8, 39, 40}) outs[i].rows[y] ^= std::uint64_t{1} << (y + i + 1);
    steps[i].out = &outs[i];
  }
  const detail::KernelRule kernel_rule(rule);
  kernels.step_tiles(steps, {&kernel_rule, &kernel_rule, generations});
  for (std::int64_t i = 0; i < std::ssize(steps); ++i) {
    SCOPED_TRACE(testing::Message() << to_string(rule) << ", " << generations << ", tile " << i);
    EXPECT_EQ(outs[i].rows, tiles_at(future, i)[4].rows);
    EXPECT_EQ(steps[i].changes, (detail::TileColumns{0x100ULL << i, 0x300'0000'0300ULL << i,
                                                     0x200'0000'0000ULL << i}));
  }
}

TEST(RegisterKernels, NineTilesGiveTheMiddleOneAndWhereItChanged) {
  for (const auto& [isa, kernels] : every_register_kernel()) {
    SCOPED_TRACE(isa);
    for (const Rule& rule : one_rule_for_each_circuit()) {
      for (const unsigned generations : {1, 3, 8}) expect_right_tiles(*kernels, rule, generations);
    }
  }
}

}  // namespace
}  // namespace tilelife::test
