#include "base/fail.hpp"
#include "rule/synthesis/synthesis.hpp"
#include "tilelife/circuit.hpp"

namespace tilelife {

double gates_per_cell(const Rule& rule, unsigned gate_inputs) {
  if (gate_inputs != 2 && gate_inputs != 3) {
    detail::fail(ErrorKind::bad_input, "a gate has 2 or 3 inputs, not {}", gate_inputs);
  }
  const auto arity = static_cast<detail::Arity>(gate_inputs);
  if (rule == Rule()) return detail::life_gates(arity);
  return detail::synthesise(rule, arity, detail::forecast_synthesis(rule).ample_seconds)
      .gates_per_cell();
}

}  // namespace tilelife
