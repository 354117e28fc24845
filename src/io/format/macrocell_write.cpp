#include <fmt/format.h>

#include <map>
#include <unordered_map>

#include "base/memory_cap.hpp"
#include "cells/quadtree/building.hpp"
#include "cells/quadtree/reduction.hpp"
#include "cells/states.hpp"
#include "io/formats.hpp"
#include "io/golly.hpp"

namespace tilelife::detail {
namespace {

struct HashOfQuarters {
  std::size_t operator()(const Quarters& parts) const noexcept { return hash_of(parts); }
};

using SquareNumbers = std::unordered_map<Quarters, Ref, HashOfQuarters>;

/// Writes squares, and returns their numbers in the file.
class SquareWriter {
 public:
  explicit SquareWriter(Printer& out) : out_(out) {}

  Ref node(const std::array<Ref, 4>& parts, int level) {
    out_.put(fmt::format("{} {} {} {} {}\n", level, parts[0], parts[1], parts[2], parts[3]));
    return ++written_;
  }

  /// A store's leaf is three levels of the file's squares.
  Ref leaf(const Leaf& cells) {
    std::array<Ref, 4> sixteens{};
    for (std::size_t i = 0; i < 4; ++i) {
      Quarters eights{};
      for (std::size_t k = 0; k < 4; ++k) {
        eights.refs[k] = eight(cells, i % 2 * 16 + k % 2 * 8, i / 2 * 16 + k / 2 * 8);
      }
      if (eights == Quarters{}) continue;
      Ref& number = sixteens_[eights];
      if (number == 0) number = node(eights.refs, 4);
      sixteens[i] = number;
    }
    return node(sixteens, kLeafLevel);
  }

 private:
  Ref eight(const Leaf& cells, std::size_t left, std::size_t top) {
    std::uint64_t bits = 0;
    for (std::size_t y = 0; y < 8; ++y) {
      bits |= std::uint64_t{cells.rows[top + y] >> left & 0xFF} << 8 * y;
    }
    if (bits == 0) return 0;
    Ref& number = eights_[bits];
    if (number != 0) return number;
    for (; bits != 0; bits >>= 8) {
      for (std::uint64_t row = bits & 0xFF; row != 0; row >>= 1) out_.put(row % 2 == 1 ? '*' : '.');
      out_.put('$');
    }
    out_.put('\n');
    return number = ++written_;
  }

  Printer& out_;
  Ref written_ = 0;
  std::unordered_map<std::uint64_t, Ref> eights_;
  SquareNumbers sixteens_;
};

/// The same in the form that Golly has for other rules than tables, which goes down to squares of
/// 2x2 states.
class StatesWriter {
 public:
  /// One square in each plane of the states.
  using Planes = std::array<Ref, kMostPlanes>;

  StatesWriter(Printer& out, const NodeStore& store) : writer_(out), store_(store) {}

  Ref square(const Planes& planes, int level) {
    if (planes == Planes{}) return 0;
    if (const auto known = squares_.find(planes); known != squares_.end()) return known->second;
    if (level == kLeafLevel) return squares_[planes] = within_leaf(planes, 0, 0, level);
    std::array<Ref, 4> parts{};
    for (std::size_t i = 0; i < 4; ++i) {
      Planes quarter{};
      std::ranges::transform(planes, quarter.begin(), [&](Ref ref) {
        return ref == kEmpty ? kEmpty : store_.quarters(ref)[i];
      });
      parts[i] = square(quarter, level - 1);
    }
    return squares_[planes] = writer_.node(parts, level);
  }

 private:
  /// At level 0, the cell's state.
  Ref within_leaf(const Planes& planes, std::size_t x, std::size_t y, int level) {
    if (level == 0) {
      Ref state = 0;
      for (std::size_t i = 0; i < planes.size(); ++i) {
        if (planes[i] != kEmpty) state |= (store_.leaf(planes[i]).rows[y] >> x & 1U) << i;
      }
      return state;
    }
    const std::size_t half = std::size_t{1} << (level - 1);
    Quarters parts{};
    for (std::size_t i = 0; i < 4; ++i) {
      parts.refs[i] = within_leaf(planes, x + i % 2 * half, y + i / 2 * half, level - 1);
    }
    if (parts == Quarters{}) return 0;
    Ref& number = small_[static_cast<std::size_t>(level - 1)][parts];
    if (number == 0) number = writer_.node(parts.refs, level);
    return number;
  }

  SquareWriter writer_;
  const NodeStore& store_;
  std::map<Planes, Ref> squares_;
  std::array<SquareNumbers, kLeafLevel> small_;
};

void write_states(Printer& out, const CellSet& cells, Point centre) {
  NodeStore store{MemoryCap()};
  std::vector<Square> roots;
  int level = 0;
  for (std::size_t i = 0; i < cells.planes(); ++i) {
    roots.push_back(without_margin(store, build_tree(store, cells.plane(i), centre)));
    level = std::max(level, roots.back().level);
  }
  StatesWriter::Planes planes{};
  for (std::size_t i = 0; i < roots.size(); ++i) {
    while (roots[i].level < level) roots[i] = with_margin(store, roots[i]);
    planes[i] = roots[i].ref;
  }
  StatesWriter(out, store).square(planes, level);
}

}  // namespace

void write_macrocell(Printer& out, const PatternState& pattern, const Rect& /*box*/) {
  const Point origin = file_origin(pattern.topology);
  const Point centre{origin.x + kMacrocellCentre.x, origin.y + kMacrocellCentre.y};
  out.put(fmt::format("[M2] (tilelife)\n#R {}\n", rule_field_of(pattern.rule, pattern.topology)));
  if (pattern.generation != 0) out.put(fmt::format("#G {}\n", pattern.generation));
  if (!pattern.rule.is_table()) return write_states(out, *pattern.cells, centre);

  NodeStore store{MemoryCap()};
  const Square root = without_margin(store, build_tree(store, *pattern.cells, centre));
  SquareWriter writer(out);
  make_reduction<Ref>(
      store, [&](const Leaf& cells) { return writer.leaf(cells); },
      [&](const std::array<Ref, 4>& parts, int level) { return writer.node(parts, level); })(
      root.ref, root.level);
}

}  // namespace tilelife::detail
