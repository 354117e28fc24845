// Who gets which cells and processors, also for more ranks than can be started here.

#include <gtest/gtest.h>

#include "mpi/node_share.hpp"
#include "mpi/partition.hpp"
#include "mpi/teams.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::test {
namespace {

using detail::Rect;
using detail::mpi::deal_processors;
using detail::mpi::Partition;
using Hands = std::vector<std::vector<unsigned>>;

TEST(Partition, SharesAHugeBoardEvenlyAndTalksOnlyToNeighbours) {
  constexpr std::int64_t kSide = 3'162'278;
  constexpr int kRankCount = 1024;
  for (const unsigned columns : {1U, 32U}) {
    const Partition partition({Boundary::torus, kSide, kSide}, kRankCount, {columns});
    std::int64_t cells = 0;
    for (int rank = 0; rank < kRankCount; ++rank) {
      const Rect block = partition.block(rank);
      cells += block.width() * block.height();
      EXPECT_NEAR(static_cast<double>(block.width() * block.height()), 1e13 / kRankCount, 1e7);
      std::set<int> owners;
      for (const auto& patch : partition.patches(rank)) {
        partition.for_each_piece(patch.with_halo, [&](const detail::mpi::Piece& piece) {
          EXPECT_TRUE(partition.block(piece.owner).contains(piece.cells));
          owners.insert(piece.owner);
        });
      }
      EXPECT_EQ(owners.size(), columns == 1 ? 3 : 9);
    }
    EXPECT_EQ(cells, kSide * kSide);
  }
}

TEST(NodeShare, DealsEachProcessorOnce) {
  const auto deal = [](const Hands& allowed) {
    return deal_processors(detail::Hardware("nonsense"), allowed);
  };
  EXPECT_EQ(deal({{0, 1, 2, 3, 4}, {0, 1, 2, 3, 4}}), (Hands{{0, 1, 2}, {3, 4}}));
  EXPECT_EQ(deal({{0, 1}, {4, 5}, {0, 1}}), (Hands{{0}, {4, 5}, {1}}));
  EXPECT_EQ(deal({{0, 1}, {1}}), (Hands{{0}, {1}}));
  EXPECT_EQ(deal({{3}, {3}}), (Hands{{3}, {}}));
}

TEST(NodeShare, RanksShareACoreOnlyIfThereAreTooFew) {
  const detail::Hardware machine("core:3 pu:2(indexes=0,3,1,4,2,5)");  // As Linux numbers them.
  if (machine.cores() == 0) GTEST_SKIP() << "the library was built without hwloc";
  const auto deal = [&](std::size_t ranks) {
    return deal_processors(machine, Hands(ranks, {0, 1, 2, 3, 4, 5}));
  };
  EXPECT_EQ(deal(2), (Hands{{0, 3, 1, 4}, {2, 5}}));
  EXPECT_EQ(deal(3), (Hands{{0, 3}, {1, 4}, {2, 5}}));
  EXPECT_EQ(deal(4), (Hands{{0, 3}, {1, 4}, {2}, {5}}));
}

TEST(NodeShare, RanksTakeDevicesOfOneNameInTurn) {
  const std::vector<std::string> names{"H100", "H100", "T4", "H100", "a CPU"};
  const auto devices_from = [&](unsigned first) {
    std::vector<unsigned> taken;
    detail::mpi::NodeShare share;
    for (; share.rank < 4; ++share.rank) taken.push_back(share.device_among(names, first));
    return taken;
  };
  EXPECT_EQ(devices_from(0), (std::vector<unsigned>{0, 1, 3, 0}));
  EXPECT_EQ(devices_from(1), (std::vector<unsigned>{1, 3, 1, 3}));
  EXPECT_EQ(devices_from(4), (std::vector<unsigned>{4, 4, 4, 4}));
}

TEST(NodeShare, RanksTogetherTakeNoMoreThanTheNodeHas) {
  on_each_team([](MPI_Comm team) {
    const detail::mpi::Communicator ranks(team);
    const auto share = detail::mpi::NodeShare::among(ranks);
    const Options options = share.applied_to({});
    EXPECT_EQ(ranks.reduce(options.threads(), std::plus()),
              std::max<unsigned>(ranks.size(), available_threads()));
    EXPECT_LE(ranks.reduce(options.max_memory(), std::plus()), default_max_memory());
    EXPECT_EQ(share.applied_to(Options().set_threads(99)).threads(), 99);
  });
}

}  // namespace
}  // namespace tilelife::test
