#pragma once

// Walking a rule's diagram for cells that are stored as bytes.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/memory_cap.hpp"
#include "base/rect.hpp"
#include "kernel/counting/counting_kernels.hpp"
#include "kernel/kernels.hpp"
#include "rule/diagram/diagram.hpp"

namespace tilelife::detail {

/// A diagram as jump tables, for rows that are `pitch` bytes apart.
class JumpTables {
 public:
  /// Boards of one width share the tables of a rule. Errors: limit past the cap.
  [[nodiscard]] static std::shared_ptr<const JumpTables> of(const Rule& rule, std::ptrdiff_t pitch,
                                                            const MemoryCap& cap);
  JumpTables(const Rule& rule, std::ptrdiff_t pitch, const MemoryCap& cap);

  [[nodiscard]] const Diagram& diagram() const noexcept { return *diagram_of(rule_); }
  [[nodiscard]] std::ptrdiff_t pitch() const noexcept { return pitch_; }

  // A walk goes from place to place. Even a next state has one, which leads to itself.
  [[nodiscard]] std::uint32_t root() const noexcept { return root_; }
  [[nodiscard]] bool is_state(std::uint32_t at) const noexcept { return at < first_node_; }
  [[nodiscard]] int state_shift() const noexcept { return state_shift_; }

  /// Where a node leads a cell. `answer(i)` is asked about the diagram's question i, unless the
  /// cells beside this one tell.
  template <class Answer>
  [[nodiscard]] std::uint32_t follow(std::uint32_t at, const std::uint8_t* cell,
                                     const Answer& answer) const {
    const std::uint32_t* node = &words_[at];
    const Lookup& lookup = lookups_[*node++];
    if (lookup.kind == Lookup::Kind::cell) [[likely]]
      return node[cell[lookup.offset]];
    if (lookup.kind == Lookup::Kind::near_count) {
      unsigned count = 0;
      for (const std::ptrdiff_t offset : neighbours_) count += lookup.is_counted[cell[offset]];
      return node[count];
    }
    const std::uint32_t given = answer(node[-1]);
    if (lookup.kind == Lookup::Kind::other) return node[given];
    while (node[0] < given) node += 2;
    return node[1];
  }

 private:
  /// How a question is answered. A node is its question's number, and then either where each answer
  /// leads, or for the last kind its branches.
  struct Lookup {
    enum class Kind { cell, near_count, other, huge_count };

    Kind kind;
    std::ptrdiff_t offset;
    std::vector<std::uint8_t> is_counted;
  };

  Rule rule_;
  std::ptrdiff_t pitch_;
  std::vector<Lookup> lookups_;
  std::vector<std::ptrdiff_t> neighbours_;
  std::vector<std::uint32_t> words_;
  int state_shift_;
  std::uint32_t first_node_;
  std::uint32_t root_;
};

/// One thread's scratch for stepping rectangles of cells, a row at a time.
///
/// Beyond radius 1, a count comes from running sums. The neighbourhood is cut into rectangles, each
/// of which takes four lookups, so the cost of a square does not grow with the radius.
class DiagramWalker {
 public:
  DiagramWalker(const JumpTables& tables, const Kernels& kernels);

  /// For rectangles of up to this size.
  [[nodiscard]] static Uint128 bytes_needed(const Diagram& diagram, const Rect& area) noexcept;

  /// `first` is the top-left cell of `area`. The cells within the radius around it can be read.
  /// If the area may pass the edges of a torus, `torus` is its size.
  void begin(const std::uint8_t* first, const Rect& area, std::uint64_t generation,
             Size torus = {});
  void begin_row(std::int64_t y) noexcept;

  /// Finds the next states of `count` cells. `place_of(i)` is that of one, from the start of the
  /// row. Only at radius 1 may it lie in a later row. `is_below(question, x)` knows its random
  /// number.
  ///
  /// Many cells each take one step in turn, so that no step has to wait for the one before.
  template <class PlaceOf, class IsBelow>
  void walk(std::size_t count, const PlaceOf& place_of, const IsBelow& is_below,
            std::uint8_t* states) const {
    constexpr std::size_t kAtOnce = 64;
    for (std::size_t first = 0; first < count; first += kAtOnce) {
      const std::size_t all = std::min(kAtOnce, count - first);
      std::array<const std::uint8_t*, kAtOnce> cells;
      for (std::size_t i = 0; i < all; ++i) {
        cells[i] = row_ + place_of(first + i).y * tables_.pitch() + place_of(first + i).x;
      }
      std::array<std::uint32_t, kAtOnce> places;
      places.fill(tables_.root());
      for (std::uint32_t highest = tables_.root(); !tables_.is_state(highest);) {
        highest = 0;
        for (std::size_t i = 0; i < all; ++i) {
          places[i] = tables_.follow(places[i], cells[i], [&](std::uint32_t question) {
            return answer(question, place_of(first + i), is_below);
          });
          highest = std::max(highest, places[i]);
        }
      }
      std::transform(places.begin(), places.begin() + all, states + first,
                     [shift = tables_.state_shift()](std::uint32_t at) {
                       return static_cast<std::uint8_t>(at >> shift);
                     });
    }
  }

 private:
  struct WideCount {
    std::array<std::uint8_t, Rule::kMaxStates> is_counted{};
    std::vector<std::uint32_t> sums;  ///< Of the cells above and to the left.
    std::vector<std::uint32_t> row;
  };

  static std::uint32_t parity(std::int64_t place, std::uint64_t side) noexcept {
    return (side % 2 == 0 ? place : floor_mod(place, static_cast<std::int64_t>(side))) & 1;
  }

  template <class IsBelow>
  [[nodiscard]] std::uint32_t answer(std::uint32_t index, Point place,
                                     const IsBelow& is_below) const {
    if (questions_[index].kind == Question::Kind::count) return counts_[index].row[place.x];
    switch (questions_[index].kind) {
      case Question::Kind::x_odd: return parity(area_.left + place.x, torus_.width);
      case Question::Kind::y_odd: return parity(y_ + place.y, torus_.height);
      case Question::Kind::generation_odd: return generation_ & 1;
      default: return is_below(index, place.x) ? 1 : 0;
    }
  }

  const JumpTables& tables_;
  const CountingKernels& kernels_;
  std::span<const Question> questions_;
  std::int64_t radius_;
  std::vector<Rect> pieces_;       // Of the neighbourhood.
  std::vector<WideCount> counts_;  // For each question, if the radius is above 1.
  const std::uint8_t* first_ = nullptr;
  const std::uint8_t* row_ = nullptr;
  Rect area_;
  Size torus_;
  std::int64_t y_ = 0;
  std::uint64_t generation_ = 0;
};

}  // namespace tilelife::detail
