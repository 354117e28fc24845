#include "engine/bytes/diagram_walker.hpp"

#include <algorithm>
#include <bit>

#include "kernel/compiled/recent_results.hpp"

namespace tilelife::detail {

std::shared_ptr<const JumpTables> JumpTables::of(const Rule& rule, std::ptrdiff_t pitch,
                                                 const MemoryCap& cap) {
  return recent_result(std::pair(pitch, rule),
                       [&] { return std::make_shared<const JumpTables>(rule, pitch, cap); });
}

JumpTables::JumpTables(const Rule& rule, std::ptrdiff_t pitch, const MemoryCap& cap)
    : rule_(rule),
      pitch_(pitch),
      state_shift_(static_cast<int>(std::bit_width(rule.states()))),
      first_node_(rule.states() << state_shift_) {
  constexpr std::uint32_t kMostListedAnswers = 2048;
  const Diagram& diagram = *diagram_of(rule);
  const RuleShape& shape = diagram.shape();
  for (int i = 0; i < 9; ++i) {
    if (i != 4 && shape.sees(i % 3 - 1, i / 3 - 1)) {
      neighbours_.push_back((i / 3 - 1) * pitch + i % 3 - 1);
    }
  }
  for (const Question& question : diagram.questions()) {
    Lookup& lookup =
        lookups_.emplace_back(Lookup{Lookup::Kind::other, question.dy * pitch + question.dx});
    if (question.kind == Question::Kind::cell) lookup.kind = Lookup::Kind::cell;
    if (question.answers(shape) > kMostListedAnswers) lookup.kind = Lookup::Kind::huge_count;
    if (question.kind != Question::Kind::count || shape.radius != 1) continue;
    lookup.kind = Lookup::Kind::near_count;
    lookup.is_counted.resize(shape.states);
    for (const unsigned state : question.states.list()) lookup.is_counted[state] = 1;
  }

  const auto is_dense = [&](Ref node) {
    return lookups_[diagram.question_of(node)].kind != Lookup::Kind::huge_count;
  };
  std::vector<std::uint32_t> places(diagram.end());
  for (unsigned state = 0; state < shape.states; ++state) {
    words_.push_back(static_cast<std::uint32_t>(lookups_.size()));
    places[state] = state << state_shift_;
    words_.resize((state + 1) << state_shift_, places[state]);
  }
  lookups_.push_back({Lookup::Kind::cell, 0});
  std::size_t words = first_node_;
  for (Ref node = kFirstNode; node < diagram.end(); ++node) {
    places[node] = static_cast<std::uint32_t>(words);
    const auto branches = diagram.branches(node);
    words += 1 + (is_dense(node) ? branches.back().last + 1 : 2 * branches.size());
  }
  cap.require(Uint128{words} * sizeof(std::uint32_t), "the rule's tables");
  words_.reserve(words);
  for (Ref node = kFirstNode; node < diagram.end(); ++node) {
    words_.push_back(static_cast<std::uint32_t>(diagram.question_of(node)));
    for (const std::size_t first = words_.size();
         const auto [last, next] : diagram.branches(node)) {
      is_dense(node) ? words_.resize(first + last + 1, places[next])
                     : void(words_.insert(words_.end(), {last, places[next]}));
    }
  }
  root_ = places[diagram.root()];
}

DiagramWalker::DiagramWalker(const JumpTables& tables, const Kernels& kernels)
    : tables_(tables),
      kernels_(*kernels.counting),
      questions_(tables.diagram().questions()),
      radius_(tables.diagram().shape().radius) {
  if (radius_ == 1) return;
  counts_.resize(questions_.size());
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    for (const unsigned state : questions_[i].states.list()) counts_[i].is_counted[state] = 1;
  }
  for (auto dy = static_cast<int>(-radius_); dy <= radius_; ++dy) {
    const auto [first, last] = tables.diagram().shape().row(dy);
    if (pieces_.empty() || pieces_.back().left != first || pieces_.back().right != last + 1) {
      pieces_.push_back({first, dy, last + 1, dy});
    }
    ++pieces_.back().bottom;
  }
}

Uint128 DiagramWalker::bytes_needed(const Diagram& diagram, const Rect& area) noexcept {
  const int radius = diagram.shape().radius;
  if (radius == 1) return 0;
  const Rect summed = area.grown(radius + 1, radius + 1);
  return Uint128{sizeof(std::uint32_t)} * summed.width() * summed.height() *
         std::ranges::count(diagram.questions(), Question::Kind::count, &Question::kind);
}

void DiagramWalker::begin(const std::uint8_t* first, const Rect& area, std::uint64_t generation,
                          Size torus) {
  first_ = first;
  torus_ = torus;
  area_ = area;
  generation_ = generation;
  const std::int64_t width = area.width() + 2 * radius_;
  const std::int64_t height = area.height() + 2 * radius_;
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    if (questions_[i].kind != Question::Kind::count) continue;
    auto& [is_counted, sums, row] = counts_[i];
    row.resize(static_cast<std::size_t>(area.width()));
    sums.resize(static_cast<std::size_t>((width + 1) * (height + 1)));
    std::fill_n(sums.begin(), width + 1, 0);
    for (std::int64_t y = 0; y < height; ++y) {
      const std::uint8_t* const cells = first + (y - radius_) * tables_.pitch() - radius_;
      std::uint32_t* const above = &sums[y * (width + 1)];
      std::uint32_t* const own = above + width + 1;
      std::uint32_t sum = own[0] = 0;
      for (std::int64_t x = 0; x < width; ++x)
        own[x + 1] = above[x + 1] + (sum += is_counted[cells[x]]);
    }
  }
}

void DiagramWalker::begin_row(std::int64_t y) noexcept {
  y_ = y;
  row_ = first_ + (y - area_.top) * tables_.pitch();
  const std::int64_t width = area_.width();
  for (auto& [is_counted, sums, counts] : counts_) {
    if (counts.empty()) continue;
    std::uint32_t* const row = counts.data();
    for (std::int64_t x = 0; x < width; ++x) row[x] = -std::uint32_t{is_counted[row_[x]]};
    for (const Rect& piece : pieces_) {
      const auto corner = [&, first = sums.data()](std::int64_t dx, std::int64_t dy) {
        return first + (y - area_.top + radius_ + dy) * (width + 2 * radius_ + 1) + radius_ + dx;
      };
      kernels_.add_rectangles({corner(piece.left, piece.top), corner(piece.right, piece.top),
                               corner(piece.left, piece.bottom), corner(piece.right, piece.bottom)},
                              counts.size(), row);
    }
  }
}

}  // namespace tilelife::detail
