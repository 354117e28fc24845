#include <fmt/format.h>

#include <unordered_map>

#include "base/memory_cap.hpp"
#include "cells/quadtree/building.hpp"
#include "cells/quadtree/reduction.hpp"
#include "io/formats.hpp"
#include "io/golly.hpp"

namespace tilelife::detail {
namespace {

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
  struct Hash {
    std::size_t operator()(const Quarters& parts) const noexcept { return hash_of(parts); }
  };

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
  std::unordered_map<Quarters, Ref, Hash> sixteens_;
};

}  // namespace

void write_macrocell(Printer& out, const PatternState& pattern, const Rect& /*box*/) {
  const Point origin = file_origin(pattern.topology);
  NodeStore store{MemoryCap()};
  const Square root = without_margin(
      store, build_tree(store, *pattern.cells,
                        {origin.x + kMacrocellCentre.x, origin.y + kMacrocellCentre.y}));

  out.put(fmt::format("[M2] (tilelife)\n#R {}{}\n", to_string(pattern.rule),
                      to_string(pattern.topology)));
  if (pattern.generation != 0) out.put(fmt::format("#G {}\n", pattern.generation));
  SquareWriter writer(out);
  make_reduction<Ref>(
      store, [&](const Leaf& cells) { return writer.leaf(cells); },
      [&](const std::array<Ref, 4>& parts, int level) { return writer.node(parts, level); })(
      root.ref, root.level);
}

}  // namespace tilelife::detail
