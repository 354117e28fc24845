#pragma once

#include "rule/circuit.hpp"

namespace tilelife::detail {

/// A small circuit for the rule, which has been checked on every neighbourhood.
///
/// The search for a smaller one goes on for about `seconds`. Those are reckoned from the work that
/// it does and not read from a clock, so the same arguments always give the same circuit.
Circuit synthesise(const Rule& rule, Arity arity, double seconds);

/// In seconds: what a decent circuit may take, and what is more than the search can use well.
struct SynthesisTimes {
  double least;
  double ample;
};

SynthesisTimes synthesis_times(const Rule& rule) noexcept;

}  // namespace tilelife::detail
