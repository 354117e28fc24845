// Macrocell: a quadtree with one line for each distinct square, smaller ones first.

#include <algorithm>
#include <memory>
#include <vector>

#include "base/memory_cap.hpp"
#include "cells/quadtree/building.hpp"
#include "cells/states.hpp"
#include "io/formats.hpp"
#include "io/golly.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

/// A square of up to 16 cells a side, which is less than a store's leaf.
using SmallSquare = std::array<std::uint16_t, 16>;

/// A line's level, and then its four quarters, which at level 1 are states.
using NodeLine = std::array<std::uint64_t, 5>;

SmallSquare take_leaf(Scanner& in) {
  constexpr unsigned kSide = 8;
  SmallSquare rows{};
  unsigned x = 0;
  unsigned y = 0;
  for (int c = in.peek(); c == '.' || c == '*' || c == '$'; in.skip(1), c = in.peek()) {
    if (y == kSide || (x == kSide && c != '$')) {
      fail(ErrorKind::bad_input, "the leaf is larger than 8x8");
    }
    if (c == '*') rows[y] |= static_cast<std::uint16_t>(1U << x);
    x = c == '$' ? 0 : x + 1;
    if (c == '$') ++y;
  }
  in.skip_blanks();
  if (!in.at_line_end()) in.refuse_next("a leaf of '.', '*' and '$'");
  return rows;
}

NodeLine parse_node(std::string_view line, const RuleField& rule) {
  NodeLine numbers{};
  std::string_view rest = line;
  bool valid = true;
  for (std::uint64_t& number : numbers) {
    const std::optional<std::uint64_t> found = cut_number(rest);
    valid &= found.has_value();
    number = found.value_or(0);
  }
  if (!valid || numbers[0] == 0 || !trim(rest).empty()) {
    fail(ErrorKind::bad_input, "expected a leaf, or a level and four node numbers, but found {}",
         quote(trim(line)));
  }
  for (std::size_t i = 1; i <= 4 && numbers[0] == 1; ++i) numbers[i] = rule.state_of(numbers[i]);
  return numbers;
}

/// The squares that a file has defined so far, by their numbers. They hold the cells whose states
/// have any of some bits.
class FileSquares {
 public:
  FileSquares(unsigned bits, const MemoryCap& cap)
      : bits_(bits), store_(std::make_shared<NodeStore>(cap)) {}

  /// Its cells are in state 1.
  void add_leaf(const SmallSquare& rows) { define_small(3, bits_ % 2 == 1 ? rows : SmallSquare{}); }

  [[nodiscard]] bool empty() const noexcept { return squares_.empty(); }

  void add_node(const NodeLine& numbers) {
    const std::uint64_t level = numbers[0];
    if (level == 1) return define_small(1, cells_from_states(numbers));
    Quarters parts{};
    for (std::size_t i = 0; i < 4; ++i) parts.refs[i] = use(numbers[i + 1], level - 1);
    if (level < kLeafLevel) {
      define_small(level, joined<SmallSquare>(parts, level));
    } else if (level == kLeafLevel) {
      define(level, store_->add(Leaf{joined<decltype(Leaf::rows)>(parts, level)}));
    } else {
      define(level, store_->add(parts));
    }
  }

  /// Whether the root leaves out some of the life in the file.
  [[nodiscard]] bool has_unused() const {
    return !squares_.empty() &&
           std::any_of(squares_.begin(), squares_.end() - 1,
                       [](const Defined& square) { return !square.used && square.ref != kEmpty; });
  }

  /// The last square, with its south-east quarter starting at `centre`.
  std::shared_ptr<const Quadtree> root(Point centre) {
    constexpr std::uint64_t kPlaneLevel = 64;
    Defined last = squares_.empty() ? Defined{} : squares_.back();
    if (last.ref == kEmpty) last.level = kLeafLevel + 1;
    if (last.level <= kLeafLevel) last = {kLeafLevel + 1, around(last)};
    for (; last.level > kPlaneLevel; --last.level) {
      const std::optional<Ref> middle = only_middle(*store_, last.ref);
      if (!middle) break;
      last.ref = *middle;
    }
    const Square square =
        centred_on(centre, last.ref, static_cast<int>(std::min(last.level, kPlaneLevel)));
    auto tree = std::make_shared<const Quadtree>(store_, square);
    if (last.level > kPlaneLevel || !tree->lies_on_plane()) {
      fail(ErrorKind::limit, "the pattern has cells past the coordinate limit of 2^62");
    }
    return tree;
  }

 private:
  struct Defined {
    std::uint64_t level = 0;
    Ref ref = kEmpty;  ///< Below the leaves' level, an index into small_.
    bool used = false;
  };

  [[nodiscard]] SmallSquare cells_from_states(const NodeLine& numbers) const {
    SmallSquare rows{};
    for (std::size_t i = 0; i < 4; ++i) {
      rows[i / 2] |= static_cast<std::uint16_t>(int{(numbers[i + 1] & bits_) != 0} << i % 2);
    }
    return rows;
  }

  Ref use(std::uint64_t number, std::uint64_t level) {
    if (number == 0) return kEmpty;
    if (number > squares_.size()) {
      fail(ErrorKind::bad_input, "node {} refers to node {}, which is not defined before it",
           squares_.size() + 1, number);
    }
    Defined& square = squares_[number - 1];
    if (square.level != level) {
      fail(ErrorKind::bad_input, "node {} needs quarters of level {}, but node {} has level {}",
           squares_.size() + 1, level, number, square.level);
    }
    square.used = true;
    return square.ref;
  }

  template <class Rows>
  [[nodiscard]] Rows joined(const Quarters& parts, std::uint64_t level) const {
    const std::size_t half = std::size_t{1} << (level - 1);
    Rows rows{};
    for (std::size_t i = 0; i < 4; ++i) {
      for (std::size_t y = 0; y < half; ++y) {
        const std::uint32_t cells = small_[parts[i]][y];
        rows[i / 2 * half + y] |= static_cast<typename Rows::value_type>(cells << i % 2 * half);
      }
    }
    return rows;
  }

  /// The smallest node, with a square that is smaller still in its middle.
  Ref around(const Defined& square) {
    const int side = 1 << square.level;
    Square node = centred_on({side / 2, side / 2}, kEmpty, kLeafLevel + 1);
    for (int y = 0; y < side; ++y) {
      const auto row = static_cast<std::size_t>(y);
      const std::uint32_t cells =
          side == kLeafSide ? store_->leaf(square.ref).rows[row] : small_[square.ref][row];
      node = with_cells(*store_, node, {0, y}, cells, cells);
    }
    return without_margin(*store_, node).ref;
  }

  void define_small(std::uint64_t level, const SmallSquare& rows) {
    if (rows == SmallSquare{}) return define(level, kEmpty);
    small_.push_back(rows);
    define(level, static_cast<Ref>(small_.size() - 1));
  }

  void define(std::uint64_t level, Ref ref) {
    // Twice over, for the moment when the vectors move.
    const std::size_t lists =
        squares_.size() * sizeof(Defined) + small_.size() * sizeof(SmallSquare);
    store_->require_room(Uint128{2} * lists);
    if (squares_.size() == kLeafBit) fail(ErrorKind::limit, "the file has more than 2^31 nodes");
    squares_.push_back({level, ref});
  }

  unsigned bits_;
  std::shared_ptr<NodeStore> store_;
  std::vector<Defined> squares_;
  std::vector<SmallSquare> small_{SmallSquare{}};
};

/// The trees for the live cells, and then for each plane of their states. They share the cap.
std::vector<FileSquares> trees_for(const Rule& rule, const MemoryCap& cap) {
  const std::size_t planes = rule.states() > 2 ? planes_for(rule.states()) : 0;
  const MemoryCap share(std::max<std::uint64_t>(1, cap.bytes() / (planes + 1)));
  std::vector<FileSquares> trees{FileSquares(~0U, share)};
  for (std::size_t i = 0; i < planes; ++i) trees.emplace_back(1U << i, share);
  return trees;
}

void read_square(Scanner& in, const RuleField& field, std::vector<FileSquares>& trees) {
  if (const int first = in.peek(); first == '.' || first == '*' || first == '$') {
    const SmallSquare leaf = take_leaf(in);
    for (FileSquares& tree : trees) tree.add_leaf(leaf);
  } else {
    const NodeLine node = parse_node(in.take_rest_of_line(), field);
    for (FileSquares& tree : trees) tree.add_node(node);
  }
}

std::uint64_t parse_macrocell_generation(std::string_view text) {
  std::string_view rest = text;
  const std::optional<std::uint64_t> generation = cut_number(rest);
  if (!generation || !trim(rest).empty()) {
    fail(ErrorKind::bad_input, "expected a generation after #G, but found {}", quote(trim(text)));
  }
  if (*generation > kMaxGeneration) fail(ErrorKind::limit, "#G is past the limit of 2^62");
  return *generation;
}

}  // namespace

Pattern read_macrocell(Scanner& in, const FileSettings& settings) {
  in.skip_white_space();
  if (!in.take_word("[m2]")) in.refuse_next("[M2]");
  RuleField field = RuleField::given(settings);
  std::vector<FileSquares> trees = trees_for(field.rule, settings.cap);
  std::uint64_t generation = 0;
  bool has_timeline = false;
  for (in.skip_line(), in.skip_white_space(); in.peek() != Scanner::kEnd;
       in.skip_line(), in.skip_white_space()) {
    const std::string_view mark = in.ahead(3).substr(0, 3);
    if (mark[0] != '#') {
      read_square(in, field, trees);
    } else if (mark.starts_with("#R")) {
      field = parse_rule_field(in.take_rest_of_line().substr(2), settings);
      if (trees[0].empty()) trees = trees_for(field.rule, settings.cap);
      if (trees.size() != trees_for(field.rule, settings.cap).size()) {
        fail(ErrorKind::bad_input, "#R must come before the nodes");
      }
    } else if (mark.starts_with("#G") && !is_letter(mark.back())) {
      generation = parse_macrocell_generation(in.take_rest_of_line().substr(2));
    } else if (mark == "#r " || mark == "#g ") {
      settings.warn(fmt::format("took {} for a comment, as Golly does; a setting needs a capital",
                                quote(mark.substr(0, 2))));
    } else {
      has_timeline |= in.take_word("#frame");
    }
  }
  if (trees[0].has_unused() && !has_timeline) {
    fail(ErrorKind::bad_input, "the file was cut short: some nodes are not part of the last one");
  }
  const Point origin = file_origin(field.topology);
  const Point centre{origin.x + kMacrocellCentre.x, origin.y + kMacrocellCentre.y};
  std::vector<SharedCells> planes;
  for (FileSquares& tree : std::span(trees).subspan(1)) planes.push_back(tree.root(centre));
  const SharedCells cells = with_states(trees[0].root(centre), std::move(planes));
  require_on_board(*cells, field.topology);
  return PatternAccess::make(
      {.cells = cells, .rule = field.rule, .topology = field.topology, .generation = generation});
}

}  // namespace tilelife::detail
