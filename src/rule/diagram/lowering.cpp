// Each node becomes a multiplexer: the digits of its question's answer choose among the next states
// of its branches. Those digits are planes of the board, extra planes, or the outputs of adders.

#include "rule/diagram/lowering.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <map>
#include <utility>
#include <vector>

#include "base/function_ref.hpp"
#include "rule/diagram/extra_planes.hpp"
#include "rule/diagram/gate_builder.hpp"

namespace tilelife::detail {
namespace {

/// Binary digits, the lowest first.
using Digits = std::vector<Wire>;

/// For each of a cell's own states, a single state that the rule then counts.
using CountedStates = std::vector<unsigned>;

struct TooLarge {};

Ref next_of(const Diagram& diagram, Ref node, std::uint32_t answer) {
  return std::ranges::lower_bound(diagram.branches(node), answer, {}, &Branch::last)->next;
}

/// The gates of one of a pair's two cells.
class CellLowering {
 public:
  /// Unless `counted` is empty, cells in different states use one adder for the different states
  /// that they count.
  CellLowering(const Diagram& diagram, const ExtraPlanes& extras, GateBuilder& gates,
               std::size_t half, const CountedStates& counted)
      : diagram_(diagram),
        shape_(diagram.shape()),
        extras_(extras),
        gates_(gates),
        half_(half),
        counted_(counted) {}

  /// `own` is the cell's state, if the path to the node has settled it.
  const Digits& lower(Ref ref, std::optional<unsigned> own = std::nullopt) {
    const std::pair key(ref, ref < kFirstNode ? std::nullopt : own);
    if (const auto known = results_.find(key); known != results_.end()) return known->second;
    spend(1);
    return results_[key] = ref < kFirstNode ? constant(ref) : lower_node(ref, own);
  }

 private:
  /// A sum of wires.
  struct Number {
    Digits digits;
    unsigned most = 0;
  };

  using IsCounted = FunctionRef<Wire(int dx, int dy)>;

  void spend(std::size_t steps) {
    constexpr std::size_t kMostSteps = 1 << 22;
    constexpr std::size_t kMostNodes = 12000;
    if ((steps_ += steps) > kMostSteps || gates_.size() > kMostNodes) throw TooLarge();
  }

  [[nodiscard]] std::size_t planes() const noexcept { return std::bit_width(shape_.states - 1); }

  [[nodiscard]] Digits constant(unsigned state) const {
    Digits digits;
    while (digits.size() < planes())
      digits.push_back(Wire::constant((state >> digits.size() & 1) != 0));
    return digits;
  }

  [[nodiscard]] Digits state_at(int dx, int dy) const {
    if (std::abs(dx) > 1 || std::abs(dy) > 1) throw TooLarge();
    Digits digits;
    while (digits.size() < planes()) {
      digits.push_back(GateBuilder::cell(1 + half_ + dx, Circuit::kCentre + dy, digits.size()));
    }
    return digits;
  }

  [[nodiscard]] Digits extra_digits(std::size_t first, std::size_t count) {
    Digits digits;
    while (digits.size() < count) digits.push_back(gates_.extra(half_, first + digits.size()));
    return digits;
  }

  /// `by` spells a number below `count`, and `value` gives the state for each.
  Digits choose(const Digits& by, std::uint32_t count, FunctionRef<Digits(std::uint32_t)> value) {
    spend(count);
    std::vector<std::vector<Wire>> values(planes());
    for (std::uint32_t i = 0; i < count; ++i) {
      for (std::size_t plane = 0; const Wire digit : value(i)) values[plane++].push_back(digit);
    }
    Digits chosen;
    for (const std::vector<Wire>& plane : values) chosen.push_back(gates_.choose(by, plane));
    spend(0);
    return chosen;
  }

  [[nodiscard]] Wire test(const Digits& number, std::size_t count,
                          FunctionRef<bool(unsigned)> passes) {
    spend(count);
    std::vector<Wire> values;
    for (unsigned i = 0; i < count; ++i) values.push_back(Wire::constant(passes(i)));
    return gates_.choose(number, values);
  }

  Digits lower_node(Ref node, std::optional<unsigned> own) {
    const Question& question = diagram_.questions()[diagram_.question_of(node)];
    const auto follow = [&](std::uint32_t answer) {
      return lower(next_of(diagram_, node, answer), own);
    };
    if (question.kind == Question::Kind::count || question == Question::about(0, 0)) {
      if (!own) {
        return choose(state_at(0, 0), shape_.states,
                      [&](unsigned state) { return lower(node, state); });
      }
      if (question.kind == Question::Kind::cell) return follow(*own);
      const std::span branches = diagram_.branches(node);
      return lower_count(question, *own, branches.size() == 2 && branches[0].last == 0, follow);
    }
    if (question.kind == Question::Kind::cell) {
      return choose(state_at(question.dx, question.dy), shape_.states, follow);
    }
    const std::size_t place = extras_.place_of(question);
    return choose(
        {ExtraPlanes::is_ranked(question) ? has_rank_above(place) : gates_.extra(half_, place)}, 2,
        follow);
  }

  Wire has_rank_above(std::size_t place) {
    Digits rank = extra_digits(0, extras_.rank_planes());
    for (std::size_t i = rank.size() - 1; i-- != 0;) rank[i] = gates_.differ(rank[i], rank[i + 1]);
    return test(rank, extras_.constants().size() + 1,
                [&](unsigned value) { return value > place; });
  }

  // A sum includes the cell itself, because its neighbours can then share more of it.
  Digits lower_count(const Question& question, unsigned own, bool asks_if_any,
                     FunctionRef<Digits(std::uint32_t)> follow) {
    const std::uint32_t neighbours = shape_.neighbours();
    const auto choose_by = [&](const Digits& sum, unsigned itself, bool is_complement) {
      return choose(sum, neighbours + itself + 1, [&](std::uint32_t total) {
        const std::uint32_t others = std::max(total, itself) - itself;
        return follow(is_complement ? neighbours - others : others);
      });
    };
    const bool counts_own = question.states.has(own);
    if (shape_.radius > 1) {
      const bool is_complement = question.states.has(0);
      return choose_by(extra_digits(extras_.place_of(question), extras_.sum_planes()),
                       counts_own != is_complement ? 1 : 0, is_complement);
    }
    const std::optional<Digits> shared = shared_target(question.states, own);
    const bool has_centre = !shared && !(asks_if_any && counts_own);
    const auto is_counted = [&](int dx, int dy) {
      if (!shape_.sees(dx, dy) || (dx == 0 && dy == 0 && !has_centre)) return Wire::constant(false);
      if (shared) return are_equal(state_at(dx, dy), *shared);
      return test(state_at(dx, dy), shape_.states,
                  [&](unsigned state) { return question.states.has(state); });
    };
    if (asks_if_any) return choose({add_up(is_counted, /*saturates=*/true).digits[0]}, 2, follow);
    return choose_by(add_up(is_counted, /*saturates=*/false).digits,
                     has_centre && counts_own ? 1 : 0, /*is_complement=*/false);
  }

  /// The state that a shared adder counts, as a function of the cell's own.
  std::optional<Digits> shared_target(const StateSet& set, unsigned own) {
    if (counted_.empty() || set.list() != std::vector{counted_[own]}) return std::nullopt;
    return choose(state_at(0, 0), shape_.states,
                  [&](unsigned state) { return constant(counted_[state]); });
  }

  Wire are_equal(const Digits& a, const Digits& b) {
    Wire differ;
    for (std::size_t i = 0; i < a.size(); ++i)
      differ = gates_.either(differ, gates_.differ(a[i], b[i]));
    return ~differ;
  }

  /// The two middle rows come first, since both cells of the pair need their sum.
  Number add_up(IsCounted is_counted, bool saturates) {
    Number total;
    for (const int dx : half_ == 0 ? std::array{0, 1, -1} : std::array{-1, 0, 1}) {
      Number row;
      for (const int dy : {-1, 1, 0}) {
        const Wire cell = is_counted(dx, dy);
        row = add(row, {{cell}, cell == Wire::constant(false) ? 0U : 1U}, saturates);
      }
      total = add(total, row, saturates);
    }
    total.digits.resize(saturates ? 1 : std::bit_width(shape_.neighbours() + 1));
    return total;
  }

  Number add(Number a, Number b, bool saturates) {
    Number sum{.most = saturates ? 1 : a.most + b.most};
    const std::size_t length = std::bit_width(sum.most);
    a.digits.resize(length);
    b.digits.resize(length);
    if (saturates) return {{gates_.either(a.digits[0], b.digits[0])}, 1};
    Wire carry;
    for (std::size_t i = 0; i < length; ++i) {
      const Wire half = gates_.differ(a.digits[i], b.digits[i]);
      sum.digits.push_back(gates_.differ(half, carry));
      const Wire made = gates_.both(a.digits[i], b.digits[i]);
      carry = gates_.either(made, gates_.both(half, carry));
    }
    return sum;
  }

  const Diagram& diagram_;
  const RuleShape& shape_;
  const ExtraPlanes& extras_;
  GateBuilder& gates_;
  std::size_t half_;
  const CountedStates& counted_;
  std::size_t steps_ = 0;
  std::map<std::pair<Ref, std::optional<unsigned>>, Digits> results_;
};

std::optional<Circuit> lower_pair(const Diagram& diagram, Arity arity,
                                  const CountedStates& counted) {
  constexpr std::size_t kMostExtras = 1024;
  const ExtraPlanes extras(diagram);
  if (extras.count() > kMostExtras) return std::nullopt;
  GateBuilder gates(std::bit_width(diagram.shape().states - 1), extras.count());
  Digits outputs;
  try {
    for (const std::size_t half : {0, 1}) {
      CellLowering cell(diagram, extras, gates, half, counted);
      std::ranges::copy(cell.lower(diagram.root()), std::back_inserter(outputs));
    }
  } catch (const TooLarge&) {
    return std::nullopt;
  }
  return std::move(gates).finish(outputs, arity);
}

/// The cyclic rules ask the cell's state, and then count the state that follows it.
CountedStates first_counted_states(const Diagram& diagram) {
  CountedStates counted(diagram.shape().states);
  for (unsigned own = 0; own < counted.size(); ++own) {
    for (Ref at = diagram.root(); at >= kFirstNode;) {
      const Question& question = diagram.questions()[diagram.question_of(at)];
      if (const std::vector states = question.states.list(); states.size() == 1) {
        counted[own] = states[0];
        break;
      }
      at = next_of(diagram, at, question == Question::about(0, 0) ? own : 0);
    }
  }
  return counted;
}

}  // namespace

std::optional<Circuit> lower_to_circuit(const Diagram& diagram, Arity arity) {
  std::optional<Circuit> apart = lower_pair(diagram, arity, {});
  if (std::ranges::count(diagram.questions(), Question::Kind::count, &Question::kind) < 2)
    return apart;
  std::optional<Circuit> shared = lower_pair(diagram, arity, first_counted_states(diagram));
  return shared && (!apart || shared->gates_per_cell() < apart->gates_per_cell()) ? shared : apart;
}

}  // namespace tilelife::detail
