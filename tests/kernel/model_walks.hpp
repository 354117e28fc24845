#pragma once

#include <cstddef>

#include "kernel/kernel_rule.hpp"

namespace tilelife::test {

/// A rule's code for AVX-512, on any processor: objdump disassembles it, and a model of the
/// instructions runs the listing. Only one may exist at a time.
class ModelWalks {
 public:
  /// Whether this build generates such code.
  static bool is_possible();

  explicit ModelWalks(const Rule& source);

  /// How often the kernels have run its code.
  [[nodiscard]] std::size_t calls() const;

  /// For the model's kernels.
  detail::KernelRule rule;
};

}  // namespace tilelife::test
