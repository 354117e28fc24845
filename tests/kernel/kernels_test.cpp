// The kernels on their own, for every instruction set here and for the model of AVX-512.

#include "kernel/kernels.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "cells/bitmap.hpp"
#include "cells/queries.hpp"
#include "cells/view_access.hpp"
#include "engine/packed/strided_board.hpp"
#include "kernel/compiled/adaptive_rule.hpp"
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

  [[nodiscard]] Cells by_reference(const Rule& rule) const {
    return matrix_of(reference_future(Pattern(ConstCellView(cells.data(), width, height))
                                          .set_rule(rule)
                                          .set_topology({Boundary::torus, width, height}),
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

Cells by_sliced(const detail::BitKernels& kernels, Grid grid, const KernelRule& rule) {
  using detail::sliced::kRowBytes;
  const Buffer in((grid.height + 2) * kRowBytes);
  const Buffer out(grid.height * kRowBytes);
  for (std::size_t i = 0; i < grid.height + 2; ++i) {
    detail::read_view(ConstCellView(&grid.at(0, i + grid.height - 1), grid.width, 1), {},
                      grid.width, in.data() + i * kRowBytes, 0);
  }
  kernels.slice(in.data(), grid.height + 2);
  kernels.step_sliced(in.data(), out.data(), grid.height, detail::sliced::seams_for(8, true), rule);
  kernels.unslice(out.data(), grid.height);
  for (std::size_t y = 0; y < grid.height; ++y) {
    detail::write_view(CellView(&grid.at(0, y), grid.width, 1), {}, grid.width,
                       out.data() + y * kRowBytes, 0);
  }
  return grid.cells;
}

Cells by_narrow(const detail::BitKernels& kernels, Grid grid, const KernelRule& rule) {
  const detail::NarrowLayout layout{grid.width, grid.height, true, true, kernels.lanes};
  const Buffer buffer(2 * layout.total_words * 8);
  auto* const words = reinterpret_cast<std::uint64_t*>(buffer.data());
  const auto word_of = [&](std::size_t i) {
    return i % grid.width / 64 * layout.column_words + layout.word_of_row(i / grid.width);
  };
  for (std::size_t i = 0; i < grid.cells.size(); ++i) {
    words[word_of(i)] |= std::uint64_t{grid.cells[i]} << i % grid.width % 64;
  }
  const std::uint64_t* next =
      kernels.step_narrow(layout, words, words + layout.total_words, 1, rule);
  for (std::size_t i = 0; i < grid.cells.size(); ++i) {
    grid.cells[i] = next[word_of(i)] >> i % grid.width % 64 & 1;
  }
  return grid.cells;
}

Cells by_direct(const detail::Kernels& kernels, Grid grid, const KernelRule& rule) {
  const auto width = static_cast<std::int64_t>(grid.width);
  const auto height = static_cast<std::int64_t>(grid.height);
  detail::Bitmap in(width, height);
  detail::Bitmap out(width, height);
  const CellView view(grid.cells.data(), grid.width, grid.height);
  for (std::int64_t y = 0; y < height; ++y)
    detail::read_view(view, {0, y}, grid.width, in.row(y), 0);
  kernels.step_direct({.in = reinterpret_cast<std::uint64_t*>(in.row(0)),
                       .out = reinterpret_cast<std::uint64_t*>(out.row(0)),
                       .pitch_words = in.pitch() / 8,
                       .width = grid.width,
                       .height = grid.height,
                       .bottom = grid.height,
                       .wrap = true,
                       .bypass_cache = true},
                      rule);
  detail::read_cells(out, {}, view);
  return grid.cells;
}

Cells by_strided(const detail::Kernels& kernels, Grid grid, const KernelRule& rule) {
  const std::size_t pitch = detail::ceil_div(grid.width, 64);
  std::vector<std::uint64_t> words(pitch * grid.height);
  const CellView bits(words.data(), CellType::bit_little, grid.width, grid.height, 1,
                      static_cast<std::ptrdiff_t>(8 * pitch));
  Pattern(ConstCellView(grid.cells.data(), grid.width, grid.height)).read({}, bits);
  const detail::StridedLayout layout(grid.width, grid.height, kernels.lanes);
  detail::StridedBoard in(layout, kernels);
  const detail::StridedBoard out(layout, kernels);
  in.write(in.extent(), words.data(), pitch);
  in.fill_ghosts(true);
  kernels.step_strided(layout, {in.stored_row(0), out.stored_row(0), layout.rows, true}, rule);
  out.read(out.extent(), words.data(), pitch);
  return matrix_of(Pattern(bits));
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
detail::AdaptiveRule compiled_for(const detail::Kernels& kernels, const Rule& rule) {
  detail::AdaptiveRule compiled(rule);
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
      if (with_model) all.push_back({model_kernels(), "the model of AVX-512"});
      for (const detail::Kernels& kernels : all) {
        ASSERT_TRUE(step(kernels, grid, KernelRule(rule)) == expected)
            << kernels.isa << ", " << to_string(rule) << ", variant " << variant;
      }
      for (const detail::Kernels* kernels : detail::usable_kernels()) {
        const detail::AdaptiveRule compiled = compiled_for(*kernels, rule);
        ASSERT_TRUE(compiled.walks == nullptr || step(*kernels, grid, compiled) == expected)
            << kernels->isa << ", compiled " << to_string(rule) << ", variant " << variant;
      }
    }
  }
}

TEST(Kernels, SlicedOnEveryNeighbourhoodAtEveryBit) {
  expect_on_every_neighbourhood(4096, true, by_sliced);
}

TEST(Kernels, NarrowOnEveryNeighbourhoodAtEveryBit) {
  for (const std::size_t width : {63, 192, 129})
    expect_on_every_neighbourhood(width, true, by_narrow);
}

TEST(Kernels, DirectOnEveryNeighbourhoodAtEveryBit) {
  // The second width is streamed, with a last vector that overlaps. The third is too badly aligned
  // for streaming.
  for (const std::size_t width : {1536, 4155, 1095})
    expect_on_every_neighbourhood(width, false, by_direct);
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
    EXPECT_EQ(by_narrow(model_kernels(), grid, KernelRule(rule)), expected);
    for (const detail::Kernels* kernels : detail::usable_kernels()) {
      EXPECT_EQ(by_narrow(*kernels, grid, KernelRule(rule)), expected) << kernels->isa;
    }
  }
}

TEST(Kernels, TheTableCircuitRunsRandomMapsOfEachNeighbourhood) {
  const Grid grid = every_neighbourhood(3, 0, 0);
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const Rule rule = random_map(seed, std::array{6, 22, 86}[seed % 3]);
    const Cells expected = grid.by_reference(rule);
    EXPECT_EQ(by_narrow(model_kernels(), grid, KernelRule(rule)), expected) << seed;
    for (const detail::Kernels* kernels : detail::usable_kernels()) {
      EXPECT_EQ(by_narrow(*kernels, grid, KernelRule(rule)), expected) << kernels->isa << seed;
    }
  }
}

Grid soup_grid(std::size_t width, std::size_t height) {
  return {width, height, matrix_of(Pattern::soup(width, height, 0.5, width))};
}

TEST(Kernels, EveryKindOfCompiledRuleRunsInEveryKernel) {
  const Grid wide = soup_grid(4096, 14);
  const Grid ragged = soup_grid(1095, 20);
  const Grid tall = soup_grid(150, 304);  // Its edges are staged in two parts.
  for (const Rule& rule : rules_to_compile(60)) {
    const Cells next_wide = wide.by_reference(rule);
    const Cells next_ragged = ragged.by_reference(rule);
    for (const detail::Kernels* kernels : detail::usable_kernels()) {
      SCOPED_TRACE(std::string(kernels->isa) + ", " + to_string(rule));
      const detail::AdaptiveRule compiled = compiled_for(*kernels, rule);
      if (compiled.walks == nullptr) continue;
      ASSERT_TRUE(by_sliced(*kernels, wide, compiled) == next_wide);
      ASSERT_TRUE(by_narrow(*kernels, ragged, compiled) == next_ragged);
      ASSERT_TRUE(by_direct(*kernels, ragged, compiled) == next_ragged);
      ASSERT_TRUE(by_strided(*kernels, tall, compiled) == tall.by_reference(rule));
    }
  }
}

TEST(Kernels, TheCodeForAvx512RunsOnTheModelOnceDisassembled) {
  if (!ModelWalks::is_possible()) GTEST_SKIP() << "this build generates no code";
  TILELIFE_NEED_PROGRAM("objdump");
  const Grid wide = soup_grid(4096, 10);
  const Grid ragged = soup_grid(150, 90);
  for (const Rule& rule : rules_to_compile(20)) {
    const ModelWalks model(rule);
    ASSERT_TRUE(by_sliced(model_kernels(), wide, model.rule) == wide.by_reference(rule))
        << to_string(rule);
    ASSERT_TRUE(by_narrow(model_kernels(), ragged, model.rule) == ragged.by_reference(rule))
        << to_string(rule);
    ASSERT_GT(model.calls(), 0U);
  }
}

TEST(Kernels, TheModelFoldsEveryHeightIntoItsEightLanes) {
  for (std::size_t height = 1; height <= 50; ++height) {
    const Grid grid{70, height, matrix_of(Pattern::soup(70, height, 0.4, height))};
    EXPECT_EQ(by_narrow(model_kernels(), grid, KernelRule()), grid.by_reference({})) << height;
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
