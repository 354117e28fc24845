// The kernels on their own, for every instruction set here and for the model of AVX-512.

#include "kernel/kernels.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <random>

#include "arrays/on_stack.hpp"
#include "base/bits.hpp"
#include "cells/view_access.hpp"
#include "kernel/compiled/self_compiling_rule.hpp"
#include "kernel/folded/folded_kernels.hpp"
#include "kernel/model_kernels.hpp"
#include "kernel/model_walks.hpp"
#include "platform/buffer.hpp"
#include "rule/rules_to_compile.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"
#include "support/process.hpp"

namespace tilelife::test {
namespace {

using detail::Buffer;
using detail::KernelRule;
using Cells = std::vector<std::uint8_t>;

/// A torus, row after row, one byte a cell.
struct Grid {
  std::size_t width;
  std::size_t height;
  Cells cells = Cells(width * height);

  std::uint8_t& at(std::size_t x, std::size_t y) { return cells[y % height * width + x % width]; }

  [[nodiscard]] Cells by_reference(const Rule& rule, Boundary boundary = Boundary::torus) const {
    return matrix_of(reference_future(Pattern(ConstCellView(cells.data(), width, height))
                                          .set_rule(rule)
                                          .set_topology({boundary, width, height}),
                                      1));
  }
};

/// All 512 neighbourhoods one above another, repeated along the rows from column `phase` on.
/// The three phases centre each on every column, and the two parities on both rows of a pair.
Grid every_neighbourhood(std::size_t width, std::size_t phase, std::size_t parity) {
  Grid grid{width, std::size_t{3} * 512};
  for (std::size_t y = 0; y < grid.height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      grid.at(x + phase, y + parity) = y / 3 >> (y % 3 * 3 + x % 3) & 1;
    }
  }
  return grid;
}

/// The kernels take the rule with x and y exchanged, so they are given the grid that way too. Cells
/// are stored one at a time, which the model can do as well.
Cells in_fold(const detail::Kernels& kernels, Grid grid, const KernelRule& rule,
              const detail::Fold& fold) {
  const std::int64_t rows = fold.down.length;
  const Buffer buffer(static_cast<std::size_t>(2 * (rows + 2) * fold.pitch));
  std::uint8_t* const in = buffer.data() + fold.pitch + fold.vector_bytes();
  std::uint8_t* const out = in + (rows + 2) * fold.pitch;
  const auto bit_of = [&](std::size_t i) {
    return fold.bit_of({std::int64_t(i / grid.width), std::int64_t(i % grid.width)});
  };
  for (std::size_t i = 0; i < grid.cells.size(); ++i) {
    if (grid.cells[i] != 0) in[bit_of(i) / 8] |= static_cast<std::uint8_t>(1 << bit_of(i) % 8);
  }
  kernels.folded->fill_sides(fold, in, rows);
  kernels.folded->fill_seam(fold, in, in + (rows - 1) * fold.pitch);
  kernels.folded->step(fold, {in, out, rows}, rule);
  for (std::size_t i = 0; i < grid.cells.size(); ++i)
    grid.cells[i] = detail::test_bit(out, bit_of(i));
  return grid.cells;
}

Cells by_folded(const detail::Kernels& kernels, const Grid& grid, const KernelRule& rule) {
  const auto down = static_cast<std::int64_t>(std::bit_floor(std::min<std::size_t>(grid.width, 8)));
  const auto across =
      std::min(64 * std::int64_t(kernels.lanes) / down, std::int64_t(std::bit_floor(grid.height)));
  return in_fold(kernels, grid, rule,
                 {{std::int64_t(grid.height), across},
                  {std::int64_t(grid.width), down},
                  kernels.lanes,
                  {true, true}});
}

Cells by_shifting(const detail::Kernels& kernels, Grid grid, const KernelRule& rule) {
  detail::ArraySurface cells(CellView(grid.cells.data(), grid.width, grid.height), kernels);
  step_on_stack(kernels, rule, /*torus=*/true, cells.extent(), cells, cells);
  return grid.cells;
}

Cells by_bytes(const detail::Kernels& kernels, Grid grid, const KernelRule& rule) {
  Cells next(grid.cells.size());
  std::mt19937 random(1);
  for (std::uint8_t& cell : grid.cells) cell *= static_cast<std::uint8_t>(1 + random() % 255);
  for (std::size_t y = 0, turn = 0; y < grid.height; ++turn) {
    detail::ByteRows rows{.count = turn % 3 != 0 && y + 4 <= grid.height ? 4U : 1U,
                          .end = grid.width,
                          .width = grid.width,
                          .wrap = true,
                          .bypass_cache = turn % 2 == 0};
    for (std::size_t i = 0; i < rows.count + 2; ++i)
      rows.in[i] = &grid.at(0, y + grid.height - 1 + i);
    for (std::size_t i = 0; i < rows.count; ++i) rows.out[i] = &next[(y + i) * grid.width];
    kernels.step_bytes(rows, rule);
    y += rows.count;
  }
  kernels.finish_streaming();
  return next;
}

/// With machine code, where it can be generated for these kernels.
detail::SelfCompilingRule compiled_for(const detail::Kernels& kernels, const Rule& rule) {
  detail::SelfCompilingRule compiled(rule);
  compiled.expect_work(0, kernels.lanes, /*at_any_cost=*/true);
  EXPECT_EQ(compiled.walks != nullptr, kernels.isa.starts_with("avx") && rule != Rule());
  return compiled;
}

template <class Step>
void expect_on_every_neighbourhood(std::size_t width, bool with_model, const Step& step) {
  // Life has a circuit of its own. The next two rules are each other's opposite in every count.
  for (const Rule& rule : {Rule(), Rule("B0137/S2458"), Rule("B24568/S01367"), random_map(1)}) {
    for (std::size_t variant = 0; variant < 6; ++variant) {
      if (rule != Rule() && variant % 5 != 0) continue;
      const Grid grid = every_neighbourhood(width, variant % 3, variant / 3);
      const Cells expected = grid.by_reference(rule);
      std::vector<detail::Kernels> all;
      for (const detail::Kernels* kernels : detail::usable_kernels()) all.push_back(*kernels);
      if (with_model) all.push_back(model_kernels());
      for (const detail::Kernels& kernels : all) {
        ASSERT_TRUE(step(kernels, grid, KernelRule(rule)) == expected)
            << kernels.isa << ", " << to_string(rule) << ", variant " << variant;
      }
      for (const detail::Kernels* kernels : detail::usable_kernels()) {
        const detail::SelfCompilingRule compiled = compiled_for(*kernels, rule);
        ASSERT_TRUE(compiled.walks == nullptr || step(*kernels, grid, compiled) == expected)
            << kernels->isa << ", compiled " << to_string(rule) << ", variant " << variant;
      }
    }
  }
}

TEST(Kernels, FoldedOnEveryNeighbourhood) { expect_on_every_neighbourhood(27, true, by_folded); }

TEST(Kernels, ShiftingOnEveryNeighbourhoodAtEveryBit) {
  // The ghosts share a word with the cells, have one of their own, and lie in two.
  for (const std::size_t width : {63, 192, 573})
    expect_on_every_neighbourhood(width, false, by_shifting);
}

TEST(Kernels, BytesOnEveryNeighbourhoodInEveryLaneWithAnyNonzeroByteAlive) {
  // The last two widths are streamed, but in groups of rows only if those are aligned alike.
  for (const std::size_t width : {6, 15, 192, 453, 1344})
    expect_on_every_neighbourhood(width, false, by_bytes);
}

TEST(Kernels, TheGeneralCircuitHasEachBirthAndSurvivalCountOnItsOwn) {
  const Grid grid = every_neighbourhood(3, 0, 0);
  for (unsigned count = 0; count < 18; ++count) {
    const Rule rule = rule_from_bits(1U << count);
    const Cells expected = grid.by_reference(rule);
    EXPECT_EQ(by_folded(model_kernels(), grid, KernelRule(rule)), expected);
    for (const detail::Kernels* kernels : detail::usable_kernels()) {
      EXPECT_EQ(by_folded(*kernels, grid, KernelRule(rule)), expected) << kernels->isa;
    }
  }
}

TEST(Kernels, TheTableCircuitRunsRandomMapsOfEachNeighbourhood) {
  const Grid grid = every_neighbourhood(3, 0, 0);
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const Rule rule = random_map(seed, std::array{6, 22, 86}[seed % 3]);
    const Cells expected = grid.by_reference(rule);
    EXPECT_EQ(by_folded(model_kernels(), grid, KernelRule(rule)), expected) << seed;
    for (const detail::Kernels* kernels : detail::usable_kernels()) {
      EXPECT_EQ(by_folded(*kernels, grid, KernelRule(rule)), expected) << kernels->isa << seed;
    }
  }
}

Grid soup_grid(std::size_t width, std::size_t height) {
  return {width, height, matrix_of(Pattern::soup(width, height, 0.5, width))};
}

TEST(Kernels, EveryKindOfCompiledRuleRunsInEveryKernel) {
  const Grid grid = soup_grid(595, 83);
  for (const Rule& rule : rules_to_compile(60)) {
    const Cells expected = grid.by_reference(rule);
    for (const detail::Kernels* kernels : detail::usable_kernels()) {
      SCOPED_TRACE(std::string(kernels->isa) + ", " + to_string(rule));
      const detail::SelfCompilingRule compiled = compiled_for(*kernels, rule);
      if (compiled.walks == nullptr) continue;
      ASSERT_TRUE(by_folded(*kernels, grid, compiled) == expected);
      ASSERT_TRUE(by_shifting(*kernels, grid, compiled) == expected);
    }
  }
}

/// Steps the middle of a torus whose rows are one string of bits, as step_words would with AVX-512.
bool is_walk_of_words_right(const detail::Walks& walks, const Rule& rule) {
  constexpr std::size_t kPitch = 10;
  Grid grid = soup_grid(64 * kPitch, 8);
  std::vector<std::uint64_t> in(8 * kPitch);
  std::vector<std::uint64_t> out(in.size());
  detail::read_view(ConstCellView(grid.cells.data(), grid.cells.size(), 1), {}, grid.cells.size(),
                    detail::bytes_of(in.data()), 0);
  walks.words(in.data(), &in[1], &in[2], &out[kPitch + 1], 8 * kPitch, 6);
  grid.cells = grid.by_reference(rule);
  for (std::size_t y = 1; y <= 6; ++y) {
    for (std::size_t x = 64; x < 64 * (kPitch - 1); ++x) {
      if (detail::test_bit(detail::bytes_of(&out[y * kPitch]), x) != (grid.at(x, y) != 0))
        return false;
    }
  }
  return true;
}

TEST(Kernels, TheCodeForAvx512RunsOnTheModelOnceDisassembled) {
  if (!ModelWalks::is_possible()) GTEST_SKIP() << "this build generates no code";
  TILELIFE_NEED_PROGRAM("objdump");
  const Grid grid = soup_grid(50, 390);
  for (const Rule& rule : rules_to_compile(20)) {
    const ModelWalks model(rule);
    ASSERT_TRUE(by_folded(model_kernels(), grid, model.rule) == grid.by_reference(rule))
        << to_string(rule);
    ASSERT_TRUE(is_walk_of_words_right(*model.rule.walks, rule)) << to_string(rule);
    ASSERT_GT(model.calls(), 0U);
  }
}

TEST(Kernels, EveryShapeOfFoldHasTheRightGhosts) {
  std::vector all(detail::usable_kernels().begin(), detail::usable_kernels().end());
  all.push_back(&model_kernels());
  const Rule rule = random_map(3);
  std::mt19937 random(1);
  for (std::int64_t across = 1; across <= 512; across *= 2) {
    for (std::int64_t down = 1; across * down <= 512; down *= 2) {
      for (const Boundary boundary : {Boundary::dead, Boundary::torus}) {
        const detail::FoldAxis columns(across + std::int64_t(random() % (3 * across)), across);
        const detail::FoldAxis rows(down + std::int64_t(random() % (3 * down)), down);
        const Grid grid = soup_grid(rows.cells, columns.cells);
        const Cells expected = grid.by_reference(rule, boundary);
        for (const detail::Kernels* kernels : all) {
          if (std::cmp_greater(across * down, 64 * kernels->lanes)) continue;
          const detail::Fold fold(columns, rows, kernels->lanes,
                                  {boundary == Boundary::torus, boundary == Boundary::torus});
          ASSERT_EQ(in_fold(*kernels, grid, KernelRule(rule), fold), expected)
              << kernels->isa << ", " << across << " by " << down << ", " << to_string(boundary);
        }
      }
    }
  }
}

TEST(Kernels, EachAvx512OperationMatchesItsModel) {
  std::vector<std::string> isas = available_isas();
  std::erase_if(isas, [](const std::string& isa) { return !isa.starts_with("avx512"); });
  if (isas.empty()) GTEST_SKIP() << "this processor has no AVX-512; only its model was tested";
  std::mt19937_64 random(1);
  for (int round = 0; round < 100; ++round) {
    std::array<Lanes, 3> inputs{};
    for (Lanes& lanes : inputs) std::ranges::generate(lanes, std::ref(random));
    for (const std::string& isa : isas) {
      ASSERT_EQ(apply_every_op(isa, inputs), apply_every_op("model", inputs)) << isa;
    }
  }
}

TEST(Kernels, TheInstructionSetsAreThoseThatTheProcessorReports) {
  const std::vector<std::string> isas = available_isas();
  const auto listed = [&](const char* isa) { return std::ranges::count(isas, isa) == 1; };
  EXPECT_EQ(isas.back(), "scalar");
#if defined(__x86_64__)
  EXPECT_EQ(listed("avx512-vbmi2"), __builtin_cpu_supports("avx512vbmi2") != 0);
  EXPECT_EQ(listed("avx512"), __builtin_cpu_supports("avx512bw") != 0);
  EXPECT_EQ(listed("avx2"), __builtin_cpu_supports("avx2") != 0);
  const char* const foreign = "neon";
#else
  EXPECT_TRUE(listed("neon"));
  const char* const foreign = "avx2";
#endif
  EXPECT_EQ(detail::kernels_for("").isa, isas.front());
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "lacks", [&] { detail::kernels_for(foreign); }));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "'mmx'", [] { detail::kernels_for("mmx"); }));
}

TEST(Kernels, TheUsableOnesAreThoseThatHighwayFinds) {
  EXPECT_EQ(available_isas(), isas_by_highway());
}

}  // namespace
}  // namespace tilelife::test
