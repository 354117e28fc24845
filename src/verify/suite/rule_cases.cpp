#include "verify/suite/rule_cases.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <utility>

namespace tilelife::detail::verifier {
namespace {

/// The states that each cell of a square may still have.
class Choices {
 public:
  Choices(const RuleShape& shape, std::mt19937_64& random)
      : radius_(shape.radius), side_(2 * radius_ + 1), random_(random) {
    StateSet all;
    for (unsigned state = 0; state < shape.states; ++state) all.add(state);
    cells_.assign(static_cast<std::size_t>(side_ * side_), all);
    for (int dy = -radius_; dy <= radius_; ++dy) {
      for (int dx = shape.row(dy)[0]; dx <= shape.row(dy)[1]; ++dx) {
        if (dx == 0 && dy == 0) continue;
        neighbours_.push_back(&at(dx, dy));
        std::swap(neighbours_.back(), neighbours_[random() % neighbours_.size()]);
      }
    }
  }

  void choose_state(int dx, int dy, unsigned state) { (at(dx, dy) = {}).add(state); }

  void choose_count(const StateSet& counted, std::int64_t count) {
    for (const StateSet* const cell : neighbours_)
      count -= part(*cell, counted, true) == *cell ? 1 : 0;
    for (StateSet* const cell : neighbours_) {
      const StateSet within = part(*cell, counted, true);
      if (within == *cell || within == StateSet()) continue;
      *cell = part(*cell, counted, count-- > 0);
    }
  }

  [[nodiscard]] Grid settle() const {
    return make_grid({side_, side_}, [&](std::int64_t x, std::int64_t y) {
      const std::vector<unsigned> states = cells_[static_cast<std::size_t>(y * side_ + x)].list();
      return states[random_() % states.size()];
    });
  }

 private:
  static StateSet part(StateSet states, const StateSet& other, bool is_within) noexcept {
    for (std::size_t i = 0; i < states.words.size(); ++i) {
      states.words[i] &= is_within ? other.words[i] : ~other.words[i];
    }
    return states;
  }

  StateSet& at(int dx, int dy) {
    return cells_[static_cast<std::size_t>((dy + radius_) * side_ + dx + radius_)];
  }

  int radius_;
  std::int64_t side_;
  std::mt19937_64& random_;
  std::vector<StateSet> cells_;
  std::vector<StateSet*> neighbours_;  // Shuffled.
};

}  // namespace

RuleCases::RuleCases(const Rule& rule) : rule_(rule), ways_(kFirstNode, 1) {
  for (Ref node = kFirstNode; node < diagram().end(); ++node) {
    double ways = 0;
    for (const Branch& branch : diagram().branches(node)) ways += ways_[branch.next];
    ways_.push_back(ways);
  }
  constexpr double kMostCells = 1 << 17;
  const double most = kMostCells / static_cast<double>(side() * side());
  count_ = static_cast<std::int64_t>(std::min(std::max(4 * ways_[diagram().root()], 512.0), most));
}

Grid RuleCases::draw_board(Shape size, std::int64_t first) const {
  Grid board(size);
  const std::int64_t across = size.width / side();
  for (std::int64_t i = 0; i < std::min(fitting_on(size), count_ - first); ++i) {
    const Grid square = draw(first + i);
    for (std::int64_t cell = 0; cell < square.size.area(); ++cell) {
      const auto [x, y] = square.position_of(cell);
      board.at(i % across * side() + x, i / across * side() + y) = square.at(x, y);
    }
  }
  return board;
}

Grid RuleCases::draw(std::int64_t number) const {
  std::mt19937_64 random(static_cast<std::uint64_t>(number));
  Choices choices(diagram().shape(), random);
  std::vector<std::pair<const Question*, std::uint32_t>> counts;
  double way =
      (static_cast<double>(number) + 0.5) / static_cast<double>(count_) * ways_[diagram().root()];
  for (Ref at = diagram().root(); at >= kFirstNode;) {
    const Branch* branch = diagram().branches(at).data();
    std::uint32_t first = 0;
    for (; branch != &diagram().branches(at).back() && way >= ways_[branch->next]; ++branch) {
      way -= ways_[branch->next];
      first = branch->last + 1;
    }
    // Kernels go wrong at the ends of a range.
    const auto between = static_cast<std::uint32_t>(first + random() % (branch->last - first + 1));
    const std::uint32_t answer = std::array{first, branch->last, between}[number % 3];
    const Question& question = diagram().questions()[diagram().question_of(at)];
    if (question.kind == Question::Kind::cell)
      choices.choose_state(question.dx, question.dy, answer);
    if (question.kind == Question::Kind::count) counts.emplace_back(&question, answer);
    at = branch->next;
  }
  for (const auto& [question, count] : counts) choices.choose_count(question->states, count);
  return choices.settle();
}

}  // namespace tilelife::detail::verifier
