#pragma once

// Walking a rule's diagram for cells that are stored as bytes.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/memory_cap.hpp"
#include "base/rect.hpp"
#include "rule/diagram/diagram.hpp"

namespace tilelife::detail {

/// A diagram as jump tables, for rows that are `pitch` bytes apart.
class JumpTables {
 public:
  /// Errors: limit past the cap.
  JumpTables(const Diagram& diagram, std::ptrdiff_t pitch, const MemoryCap& cap);

  [[nodiscard]] const Diagram& diagram() const noexcept { return diagram_; }
  [[nodiscard]] std::ptrdiff_t pitch() const noexcept { return pitch_; }

  /// `answer(i)` is asked about the diagram's question i, unless the cells beside this one tell.
  template <class Answer>
  [[nodiscard]] std::uint8_t next_state(const std::uint8_t* cell, const Answer& answer) const {
    std::uint32_t at = root_;
    while (at >= kFirstNode) {
      const std::uint32_t* node = &words_[at - kFirstNode];
      const Lookup& lookup = lookups_[*node++];
      if (lookup.kind == Lookup::Kind::cell) {
        at = node[cell[lookup.offset]];
      } else if (lookup.kind == Lookup::Kind::near_count) {
        unsigned count = 0;
        for (const std::ptrdiff_t offset : neighbours_) count += lookup.is_counted[cell[offset]];
        at = node[count];
      } else if (lookup.kind == Lookup::Kind::other) {
        at = node[answer(node[-1])];
      } else {
        for (const std::uint32_t given = answer(node[-1]); node[0] < given;) node += 2;
        at = node[1];
      }
    }
    return static_cast<std::uint8_t>(at);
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

  const Diagram& diagram_;
  std::ptrdiff_t pitch_;
  std::vector<Lookup> lookups_;
  std::vector<std::ptrdiff_t> neighbours_;
  std::vector<std::uint32_t> words_;
  std::uint32_t root_;
};

/// One thread's scratch for stepping rectangles of cells, a row at a time.
///
/// Beyond radius 1, a count comes from running sums. The neighbourhood is cut into rectangles, each
/// of which takes four lookups, so the cost of a square does not grow with the radius.
class DiagramWalker {
 public:
  explicit DiagramWalker(const JumpTables& tables);

  /// For rectangles of up to this size.
  [[nodiscard]] static Uint128 bytes_needed(const Diagram& diagram, const Rect& area) noexcept;

  /// `first` is the top-left cell of `area`. The cells within the radius around it can be read.
  /// If the area may pass the edges of a torus, `torus` is its size.
  void begin(const std::uint8_t* first, const Rect& area, std::uint64_t generation,
             Size torus = {});
  void begin_row(std::int64_t y) noexcept;

  /// For the row's cell i. `is_below(question)` knows its random number.
  template <class IsBelow>
  [[nodiscard]] std::uint8_t next_state(std::size_t i, const IsBelow& is_below) const {
    return tables_.next_state(row_ + i, [&](std::uint32_t index) -> std::uint32_t {
      switch (questions_[index].kind) {
        case Question::Kind::count: return counts_[index].row[i];
        case Question::Kind::x_odd:
          return parity(area_.left + static_cast<std::int64_t>(i), torus_.width);
        case Question::Kind::y_odd: return parity(y_, torus_.height);
        case Question::Kind::generation_odd: return generation_ & 1;
        default: return is_below(index) ? 1 : 0;
      }
    });
  }

 private:
  struct WideCount {
    std::array<std::uint8_t, Rule::kMostStates> is_counted{};
    std::vector<std::uint32_t> sums;  ///< Of the cells above and to the left.
    std::vector<std::uint32_t> row;
  };

  static std::uint32_t parity(std::int64_t place, std::uint64_t side) noexcept {
    return (side % 2 == 0 ? place : floor_mod(place, static_cast<std::int64_t>(side))) & 1;
  }

  const JumpTables& tables_;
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
