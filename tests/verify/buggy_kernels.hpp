#pragma once

// Life kernels with one realistic bug each, and what is known of where each must show.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tilelife/verify.hpp"

namespace tilelife::test {

/// A cell, as a kernel sees it while computing one generation.
struct Site {
  [[nodiscard]] int at(std::int64_t column, std::int64_t row) const {
    return column >= 0 && column < width && row >= 0 && row < height ? cells[row * width + column]
                                                                     : 0;
  }
  [[nodiscard]] int alive() const { return at(x, y); }
  [[nodiscard]] int row(int dy) const {
    return at(x - 1, y + dy) + at(x, y + dy) + at(x + 1, y + dy);
  }
  [[nodiscard]] int column(int dx) const {
    return at(x + dx, y - 1) + at(x + dx, y) + at(x + dx, y + 1);
  }
  [[nodiscard]] int count() const { return row(-1) + row(0) + row(1) - alive(); }
  [[nodiscard]] bool life(int neighbours) const {
    return neighbours == 3 || (neighbours == 2 && alive() != 0);
  }
  [[nodiscard]] bool correct() const { return life(count()); }
  [[nodiscard]] bool at_edge() const {
    return x == 0 || y == 0 || x == width - 1 || y == height - 1;
  }

  /// The same place in other cells.
  [[nodiscard]] Site in(const std::uint8_t* other) const {
    Site site = *this;
    site.cells = other;
    return site;
  }

  const std::uint8_t* cells;
  const std::uint8_t* input;   ///< What the call started from.
  const std::uint8_t* output;  ///< The next generation so far, and this one from here on.
  std::int64_t width;
  std::int64_t height;
  std::int64_t x;
  std::int64_t y;
  std::uint64_t generation;  ///< The one being computed, from 1.
};

using CellRule = bool (*)(const Site& site);
using Kernel = std::function<void(ConstCellView, CellView, std::uint64_t)>;

inline Kernel kernel_of(CellRule next_state) {
  return [next_state](ConstCellView in, CellView out, std::uint64_t generations) {
    const auto* const input = static_cast<const std::uint8_t*>(in.data());
    auto* const output = static_cast<std::uint8_t*>(out.data());
    const auto width = static_cast<std::int64_t>(in.width());
    const auto height = static_cast<std::int64_t>(in.height());
    std::copy_n(input, width * height, output);
    for (std::uint64_t generation = 1; generation <= generations; ++generation) {
      const std::vector<std::uint8_t> cells(output, output + width * height);
      Site site{cells.data(), input, output, width, height, 0, 0, generation};
      for (site.y = 0; site.y < height; ++site.y) {
        for (site.x = 0; site.x < width; ++site.x) {
          output[site.y * width + site.x] = next_state(site) ? 1 : 0;
        }
      }
    }
  };
}

struct Bug {
  std::string name;
  CellRule next_state;
  CellRule shows_at;  ///< Of the board one generation before the reported cell.
  Mistake mistake = Mistake::none;
};

using S = const Site&;

inline const std::vector<Bug> kBugs{
    {"NoCarryIntoColumn64", [](S s) { return s.life(s.count() - (s.x == 64 ? s.column(-1) : 0)); },
     [](S s) { return s.x == 64 && s.width == 65; }},
    {"NoCarryOutOfA32ByteVector",
     [](S s) { return s.life(s.count() - (s.x % 32 == 31 ? s.column(1) : 0)); },
     [](S s) { return s.x == 31 && s.width == 33; }},
    {"ColumnIndexIsAByte",
     [](S s) { return s.life(s.count() - s.column(1) + s.column(s.x == 255 ? -255 : 1)); },
     [](S s) { return s.x == 255; }},
    {"TailAfterTheLastVectorIsSkipped",
     [](S s) { return s.width > 16 && s.x >= s.width / 16 * 16 ? s.alive() != 0 : s.correct(); },
     [](S s) { return s.x == 16 && s.width == 17; }},
    {"LastColumnOfAFullWordSeesTheNextRow",
     [](S s) { return s.life(s.count() + (s.width == 128 && s.x == 127 ? s.at(0, s.y + 1) : 0)); },
     [](S s) { return s.x == 127 && s.width == 128; }},
    {"BottomRightCornerMissesItsDiagonal",
     [](S s) {
       const bool corner = s.x == s.width - 1 && s.y == s.height - 1;
       return s.life(s.count() - (corner ? s.at(s.x - 1, s.y - 1) : 0));
     },
     [](S s) { return s.x == 1 && s.y == 1 && s.width == 2 && s.height == 2; }},
    {"TopLeftCornerWraps",
     [](S s) { return s.life(s.count() + (s.x + s.y == 0 ? s.at(s.width - 1, s.height - 1) : 0)); },
     [](S s) { return s.x == 0 && s.y == 0; }},
    {"NoHaloAboveABandOf32Rows",
     [](S s) { return s.life(s.count() - (s.y % 32 == 0 ? s.row(-1) : 0)); },
     [](S s) { return s.y == 32 && s.height == 33; }},
    {"SecondThreadSeesTheFirstOnesNewRow",
     [](S s) {
       const bool seam = s.height >= 100 && s.y == s.height / 2;
       return s.life(s.count() + (seam ? s.in(s.output).row(-1) - s.row(-1) : 0));
     },
     [](S s) { return s.y == s.height / 2 && s.height >= 100; }},
    {"RowsLeftOverFromFourBandsAreSkipped",
     [](S s) { return s.height > 8 && s.y >= s.height / 4 * 4 ? s.alive() != 0 : s.correct(); },
     [](S s) { return s.y == 8 && s.height == 9; }},
    {"HaloIsExchangedOnlyOnce",
     [](S s) { return s.life(s.count() + (s.y == 8 ? s.in(s.input).row(-1) - s.row(-1) : 0)); },
     [](S s) { return s.y == 8 && s.generation == 2; }},
    {"PaddingComesToLifeAfterTheFirstGeneration",
     [](S s) {
       Site padding = s.in(s.input);
       padding.x = s.width;
       const bool leaks = s.generation > 1 && s.x == s.width - 1 && padding.correct();
       return s.life(s.count() + (leaks ? 1 : 0));
     },
     [](S s) { return s.x == s.width - 1 && s.generation == 2; }},
    {"BuffersAreNotSwappedBetweenPassesOf64",
     [](S s) { return s.generation > 64 ? s.in(s.input).correct() : s.correct(); },
     [](S s) { return s.generation == 65; }},
    {"OneEntryOfTheLookUpTableIsWrong",
     [](S s) {
       const bool entry = s.row(-1) == 3 && s.row(0) == 0 && s.row(1) == 3;
       return entry || s.correct();
     },
     [](S s) { return s.count() == 6 && s.width == 3 && s.height == 3; }},
    {"SumOfNineOverflowsFourStates", [](S s) { return s.life(s.count() == 8 ? 2 : s.count()); },
     [](S s) { return s.count() == 8 && s.alive() == 1; }},
    {"ASingleRowIsItsOwnNeighbour",
     [](S s) { return s.life(s.count() + (s.height == 1 ? s.row(0) : 0)); },
     [](S s) { return s.height == 1; }},
    {"UpdatesInPlace", [](S s) { return s.in(s.output).correct(); },
     [](S s) { return s.x + s.y > 0; }, Mistake::in_place},
    {"CountsTheCellItself", [](S s) { return s.life(s.count() + s.alive()); },
     [](S s) { return s.alive() == 1; }, Mistake::counts_itself},
    {"SkipsTheEdges", [](S s) { return s.at_edge() ? s.alive() != 0 : s.correct(); },
     [](S s) { return s.at_edge(); }, Mistake::edges_unchanged},
};

}  // namespace tilelife::test
