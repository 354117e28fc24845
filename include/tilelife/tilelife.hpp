#pragma once

// The whole public interface. It compiles as C++17 and later.

#include "tilelife/bench.hpp"
#include "tilelife/cell_view.hpp"
#include "tilelife/checkpoint.hpp"
#include "tilelife/circuit.hpp"
#include "tilelife/diff.hpp"
#include "tilelife/error.hpp"
#include "tilelife/geometry.hpp"
#include "tilelife/ghosts.hpp"
#include "tilelife/io.hpp"
#include "tilelife/machine.hpp"
#include "tilelife/options.hpp"
#include "tilelife/pattern.hpp"
#include "tilelife/periods.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/step.hpp"
#include "tilelife/topology.hpp"
#include "tilelife/universe.hpp"
#include "tilelife/verify.hpp"
