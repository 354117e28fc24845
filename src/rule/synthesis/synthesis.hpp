#pragma once

#include "rule/circuit.hpp"

namespace tilelife::detail {

/// A small circuit for the rule, which has been checked on every neighbourhood.
///
/// The search for a smaller one goes on for about `seconds`. Those are reckoned from the work that
/// it does and not read from a clock, so the same arguments always give the same circuit.
Circuit synthesise(const Rule& rule, Arity arity, double seconds);

/// A quick guess at what synthesise() will do.
struct SynthesisForecast {
  double least_seconds;  ///< For a decent circuit.
  double ample_seconds;  ///< More would gain little.
  double gates;          ///< With two inputs, and with the loads and stores of running them.
};

SynthesisForecast forecast_synthesis(const Rule& rule) noexcept;

}  // namespace tilelife::detail
