#include "base/fail.hpp"
#include "base/text.hpp"
#include "rule/decay.hpp"
#include "rule/notations.hpp"
#include "rule/totalistic.hpp"

namespace tilelife::detail {
namespace {

std::string spell_generations(const Rule& table, unsigned states) {
  if (const auto lists = spell_count_rule(table)) {
    return fmt::format("{}/{}/{}{}", lists->survival, lists->birth, states, lists->suffix);
  }
  return fmt::format("{}/{}", spell_map_rule(table), states);
}

/// Asks about each of the `unknown` neighbours in turn, when those in `live` are in state 1.
Ref ask_each_neighbour(DiagramBuilder& builder, unsigned unknown, unsigned live,
                       FunctionRef<Ref(unsigned live)> result) {
  if (unknown == 0) return result(live);
  const unsigned cell = std::bit_floor(unknown);
  const Ref if_live = ask_each_neighbour(builder, unknown - cell, live + cell, result);
  const Ref if_not = ask_each_neighbour(builder, unknown - cell, live, result);
  const int place = 8 - std::countr_zero(cell);
  const std::array<Branch, 3> branches{
      {{0, if_not}, {1, if_live}, {builder.built().shape().states - 1, if_not}}};
  return builder.ask(Question::about(place % 3 - 1, place / 3 - 1), branches);
}

}  // namespace

unsigned parse_state_count(std::string_view digits, std::string_view text) {
  const auto states = parse_number<unsigned>(digits);
  if (!states || *states < 2 || *states > Rule::kMaxStates) {
    fail(ErrorKind::bad_input, "the Generations rule {} needs from 2 to {} states, not {}",
         quote(text), Rule::kMaxStates, quote(digits));
  }
  return *states;
}

Rule generations_rule(const Rule& table, unsigned states) {
  if (states == 2) return table;
  RuleShape shape{states};
  unsigned neighbours = around::kMoore;
  if (sees_only(table, around::kVonNeumann)) {
    shape.neighbourhood = Neighbourhood::von_neumann;
    neighbours = around::kVonNeumann;
  } else if (sees_only(table, around::kHexagonal)) {
    shape.neighbourhood = Neighbourhood::hexagonal;
    neighbours = around::kHexagonal;
  }
  DiagramBuilder builder(shape);
  const std::optional<Totalistic> counts = as_totalistic(table, neighbours);
  const Ref root = ask_decaying(builder, states, [&](unsigned state) {
    const auto next = [&](bool lives) { return lives ? 1 : decayed(state, states); };
    if (!counts) {
      return ask_each_neighbour(builder, neighbours, state * around::kCentre,
                                [&](unsigned cells) { return next(table.next_state(cells)); });
    }
    const unsigned listed = state == 0 ? counts->birth : counts->survival;
    return builder.ask(counting_state_one(),
                       [&](std::uint32_t count) { return next((listed >> count & 1U) != 0); });
  });
  return builder.finish(root, spell_generations(table, states));
}

}  // namespace tilelife::detail
