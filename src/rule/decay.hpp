#pragma once

#include "rule/diagram/builder.hpp"

namespace tilelife::detail {

/// Under Generations and Larger than Life, the next state of a cell that is not born or does not
/// survive. Cells above state 1 never do either.
constexpr Ref decayed(unsigned state, unsigned states) noexcept {
  return state == 0 ? 0 : (state + 1) % states;
}

/// The root of such a rule. `decide(state)` is where states 0 and 1 lead.
inline Ref ask_decaying(DiagramBuilder& builder, unsigned states,
                        FunctionRef<Ref(unsigned state)> decide) {
  return builder.ask(Question::about(0, 0), [&](std::uint32_t state) {
    return state < 2 ? decide(state) : decayed(state, states);
  });
}

inline Question counting_state_one() {
  StateSet live;
  live.add(1);
  return Question::counting(live);
}

}  // namespace tilelife::detail
