#include "periods/ash/apgcode.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

namespace tilelife::detail {
namespace {

/// The symmetries of a square are numbered from 0 to 7.
Point turned(Point cell, unsigned symmetry) {
  if ((symmetry & 1) != 0) cell.x = -cell.x;
  if ((symmetry & 2) != 0) cell.y = -cell.y;
  return (symmetry & 4) != 0 ? Point{cell.y, cell.x} : cell;
}

bool keeps_rule(unsigned symmetry, const Rule& rule) {
  for (unsigned cells = 0; cells < 512; ++cells) {
    unsigned image = 0;
    for (int bit = 0; bit < 9; ++bit) {
      const auto [x, y] = turned({bit % 3 - 1, bit / 3 - 1}, symmetry);
      image |= (cells >> bit & 1) << (3 * (y + 1) + x + 1);
    }
    if (rule.next_state(image) != rule.next_state(cells)) return false;
  }
  return true;
}

constexpr std::string_view kDigits = "0123456789abcdefghijklmnopqrstuvwxyz";

void add_empty_columns(std::string& code, std::size_t count) {
  for (; count > 39; count -= 39) code += "yz";
  if (count >= 4) {
    code += {'y', kDigits[count - 4]};
  } else if (count != 0) {
    code += "0wx"[count - 1];
  }
}

std::string encode(const CellList& cells) {
  const Rect box = box_around(cells);
  std::vector<std::vector<std::uint8_t>> strips(
      static_cast<std::size_t>(ceil_div(box.height(), 5)),
      std::vector<std::uint8_t>(static_cast<std::size_t>(box.width())));
  for (const auto [x, y] : cells) {
    const auto row = static_cast<std::size_t>(y - box.top);
    strips[row / 5][static_cast<std::size_t>(x - box.left)] |=
        static_cast<std::uint8_t>(1 << row % 5);
  }
  std::string code;
  for (const std::vector<std::uint8_t>& strip : strips) {
    if (&strip != strips.data()) code += 'z';
    for (std::size_t empty = 0; const std::uint8_t column : strip) {
      if (column == 0) {
        ++empty;
        continue;
      }
      add_empty_columns(code, std::exchange(empty, 0));
      code += kDigits[column];
    }
  }
  return code;
}

}  // namespace

std::string apgcode_of(const Kind& kind, const Rule& rule) {
  std::string best;
  for (unsigned symmetry = 0; symmetry < 8; ++symmetry) {
    if (!keeps_rule(symmetry, rule)) continue;
    for (const Kind::Phase& phase : kind.phases) {
      CellList cells = phase.cells;
      for (Point& cell : cells) cell = turned(cell, symmetry);
      const std::string code = encode(cells);
      if (best.empty() || std::pair(code.size(), code) < std::pair(best.size(), best)) best = code;
    }
  }
  if (kind.track.moves()) return fmt::format("xq{}_{}", kind.period(), best);
  return kind.period() > 1 ? fmt::format("xp{}_{}", kind.period(), best)
                           : fmt::format("xs{}_{}", kind.phases[0].cells.size(), best);
}

}  // namespace tilelife::detail
