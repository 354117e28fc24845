#include "support/boards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "cells/pattern_state.hpp"
#include "cells/states.hpp"
#include "engine/shortcuts.hpp"

namespace tilelife::test {
namespace {

/// Up to 64 cells of a row, from a multiple of 64.
struct Word {
  std::int64_t y;
  std::int64_t x;
  std::uint64_t bits;

  friend bool operator==(const Word&, const Word&) = default;
};

std::vector<Word> words_of(const Pattern& pattern) {
  std::vector<Word> words;
  const auto add = [&](std::int64_t y, std::int64_t x, std::uint64_t bits) {
    if (bits == 0) return;
    if (words.empty() || words.back().y != y || words.back().x != x) words.push_back({y, x, 0});
    words.back().bits |= bits;
  };
  detail::PatternAccess::state(pattern).cells->visit(detail::kPlane, [&](const auto& span) {
    const std::int64_t shift = span.x & 63;
    std::int64_t x = span.x - shift;
    for (const std::uint64_t bits : span.words) {
      add(span.y, x, bits << shift);
      x += 64;
      if (shift != 0) add(span.y, x, bits >> (64 - shift));
    }
  });
  return words;
}

}  // namespace

std::vector<Point> draw(const std::vector<std::string>& rows, Point origin) {
  std::vector<Point> cells;
  for (std::int64_t y = 0; y < std::ssize(rows); ++y) {
    for (std::int64_t x = 0; x < std::ssize(rows[y]); ++x) {
      if (rows[y][x] == 'O') cells.push_back({origin.x + x, origin.y + y});
    }
  }
  return cells;
}

std::vector<Point> glider(Point origin) { return draw({".O.", "..O", "OOO"}, origin); }

Pattern soup_on(const Topology& topology, std::uint64_t seed, const Rule& rule) {
  return Pattern::soup(topology.width(), topology.height(), 0.37, seed)
      .set_topology(topology)
      .set_rule(rule);
}

Rule rule_from_bits(unsigned bits) {
  std::string text = "B";
  for (unsigned i = 0; i < 18; ++i) {
    if (i == 9) text += "/S";
    if ((bits >> i & 1U) != 0) text += static_cast<char>('0' + i % 9);
  }
  return Rule(text);
}

Rule random_map(std::uint64_t seed, int length) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::mt19937_64 random(seed);
  std::string text = "MAP";
  for (int i = 0; i < length; ++i) text += kDigits[random() % kDigits.size()];
  return Rule(text);
}

Options without_shortcuts(const Options& options) { return detail::Shortcuts::turned_off(options); }

Pattern future(const Pattern& start, std::uint64_t generations, const Options& options) {
  Universe universe(start, options);
  EXPECT_EQ(universe.step(generations), generations);
  return universe.snapshot();
}

Pattern reference_future(const Pattern& start, std::uint64_t generations) {
  return future(start, generations, Options().set_engine(Engine::reference).set_threads(1));
}

std::vector<std::uint8_t> matrix_of(const Pattern& pattern) {
  const Topology board = pattern.topology();
  std::vector<std::uint8_t> cells(board.width() * board.height());
  pattern.read({}, CellView(cells.data(), board.width(), board.height()));
  return cells;
}

std::vector<std::string> recorded(Universe& life, std::uint64_t generations, std::uint64_t every) {
  const std::size_t rows = generations / every + 1;
  std::vector<std::uint64_t> population(rows, 7);
  std::vector<std::uint64_t> births = population;
  std::vector<std::uint64_t> deaths = population;
  std::vector<Box> bounds(rows);
  std::vector<std::string> lines(life.record(
      generations, every, {rows, population.data(), births.data(), deaths.data(), bounds.data()}));
  for (std::size_t i = 0; i < lines.size(); ++i) {
    lines[i] = fmt::format("{} +{} -{} {}", population[i], births[i], deaths[i],
                           testing::PrintToString(bounds[i]));
  }
  return lines;
}

testing::AssertionResult same_cells(const Pattern& expected, const Pattern& actual) {
  if (words_of(expected) == words_of(actual)) {
    const auto& cells = *detail::PatternAccess::state(expected).cells;
    const auto& others = *detail::PatternAccess::state(actual).cells;
    if (cells.planes() + others.planes() == 2 || count_differences(cells, others) == 0) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the same cells are alive, but in other states";
  }
  const std::vector<Point> wanted = expected.live_cells();
  const std::vector<Point> found = actual.live_cells();
  const auto [want, find] = std::ranges::mismatch(wanted, found);
  auto failure = testing::AssertionFailure();
  failure << "expected " << wanted.size() << " live cells and found " << found.size();
  if (want != wanted.end()) failure << "; at the first difference, expected " << *want;
  if (find != found.end()) failure << "; found " << *find;
  return failure;
}

std::string describe(const Pattern& start, std::uint64_t generations, const Options& options) {
  return fmt::format("{}{} for {} generations: {} {}, {} threads, {}x{} tiles, depth {}{}",
                     start.rule().name(), to_string(start.topology()), generations,
                     to_string(options.engine()), options.isa(), options.threads(),
                     options.tile_width(), options.tile_height(), options.pass_depth(),
                     options.in_place() ? ", in place" : "");
}

}  // namespace tilelife::test
