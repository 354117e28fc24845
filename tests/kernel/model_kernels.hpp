#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernel/kernels.hpp"

namespace tilelife::test {

/// Those of the kernels that step a fold or a register tile, compiled over ModelOps.
const detail::Kernels& model_kernels();
const detail::RegisterKernels& model_register_kernels();

/// The instruction sets that Highway's own detection finds, best first.
std::vector<std::string> isas_by_highway();

using Lanes = std::array<std::uint64_t, 8>;

/// The result of each vector operation on these inputs. `isa` is `model`, or an AVX-512 that the
/// processor has.
std::vector<Lanes> apply_every_op(std::string_view isa, const std::array<Lanes, 3>& inputs);

}  // namespace tilelife::test
