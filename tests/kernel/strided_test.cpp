// The strided kernels on their own, for every instruction set here and for the model of AVX-512.

#include <gtest/gtest.h>

#include <bitset>

#include "engine/packed/strided_board.hpp"
#include "kernel/model_kernels.hpp"
#include "support/boards.hpp"

namespace tilelife::test {
namespace {

TEST(StridedKernels, MeetEveryNeighbourhoodInEveryBandAndAtBothKindsOfEdge) {
  std::vector<detail::Kernels> all;
  for (const detail::Kernels* kernels : detail::usable_kernels()) all.push_back(*kernels);
  all.push_back(all.back());
  static_cast<detail::BitKernels&>(all.back()) = model_kernels();

  for (const char* const grid : {":T640,125", ":P661,128"}) {
    const Topology board(grid);
    const bool wrap = board.boundary() == Boundary::torus;
    const Pattern soup = Pattern::soup(board.width(), board.height(), 0.5).set_topology(board);
    std::vector<std::uint64_t> words(11 * board.height());
    const CellView view(words.data(), CellType::bit_little, board.width(), board.height(), 1, 88);
    soup.read({}, view);
    const std::vector<std::uint64_t> start = words;

    std::bitset<8 * 512> seen;
    const detail::StridedLayout bands(board.width(), board.height(), 1);
    for (std::size_t y = 1; y + 1 < board.height(); ++y) {
      for (std::size_t x = 1; x + 1 < board.width(); ++x) {
        std::size_t index = bands.band_of(y);
        for (std::size_t i = 0; i < 9; ++i)
          index = 2 * index + (view(x + i % 3 - 1, y + i / 3 - 1) ? 1 : 0);
        seen.set(index);
      }
    }
    ASSERT_TRUE(seen.all());

    for (const Rule& rule : {Rule(), Rule("B0137/S2458"), random_map(1)}) {
      const std::vector<std::uint8_t> expected =
          matrix_of(reference_future(Pattern(soup).set_rule(rule), 1));
      for (const detail::Kernels& kernels : all) {
        const detail::StridedLayout layout(board.width(), board.height(), kernels.lanes);
        detail::StridedBoard in(layout, kernels);
        const detail::StridedBoard out(layout, kernels);
        in.write(in.extent(), start.data(), 11);
        in.fill_ghosts(wrap);
        kernels.step_strided(layout, {in.stored_row(0), out.stored_row(0), layout.rows, wrap},
                             detail::KernelRule(rule));
        out.read(out.extent(), words.data(), 11);
        EXPECT_TRUE(matrix_of(Pattern(view)) == expected)
            << grid << ", " << rule << ", " << kernels.lanes << " lanes";
      }
    }
  }
}

}  // namespace
}  // namespace tilelife::test
