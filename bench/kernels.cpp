// Each kernel by itself, on data in the level 1 cache.

#include "kernel/kernels.hpp"

#include "engine/packed/cache_budget.hpp"
#include "kernel/compiled/adaptive_rule.hpp"
#include "platform/buffer.hpp"
#include "suite.hpp"

namespace tilelife::suite {
namespace {

using detail::Buffer;
using detail::KernelRule;
using detail::Kernels;
using detail::sliced::kRowBytes;

constexpr std::size_t kRowCells = 4096;

void ceiling(benchmark::State& state, const Kernels& kernels) {
  constexpr std::uint64_t kRounds = 10'000;
  time_cells(state, kernels.saturate_logic_units(kRounds),
             [&] { kernels.saturate_logic_units(kRounds); });
}

void step_sliced(benchmark::State& state, const Kernels& kernels, const KernelRule& rule) {
  const auto rows = static_cast<std::size_t>(detail::cache_budget().wave_rows);
  const std::size_t apart = detail::round_up((rows + 2) * kRowBytes, 4096) + 2048;
  const Buffer buffer(2 * apart);
  std::uint8_t* const even = buffer.data();
  std::uint8_t* const odd = even + apart;
  const auto& seams = detail::sliced::seams_for(8, true);
  time_cells(state, static_cast<double>(2 * rows * kRowCells), [&] {
    kernels.step_sliced(even, odd + kRowBytes, rows, seams, rule);
    kernels.step_sliced(odd, even + kRowBytes, rows, seams, rule);
  });
}

void step_compiled(benchmark::State& state, const Kernels& kernels, const Rule& rule) {
  constexpr double kEndlessWork = 1e18;
  detail::AdaptiveRule compiled(rule);
  compiled.expect_work(kEndlessWork, kernels.lanes);
  if (compiled.walks == nullptr) return state.SkipWithError("no code is generated for it");
  step_sliced(state, kernels, compiled);
}

void slice_and_unslice(benchmark::State& state, const Kernels& kernels) {
  constexpr std::size_t kRows = 32;
  const Buffer rows(kRows * kRowBytes);
  time_cells(state, kRows * kRowCells, [&] {
    kernels.slice(rows.data(), kRows);
    kernels.unslice(rows.data(), kRows);
  });
}

void step_bytes(benchmark::State& state, const Kernels& kernels, const KernelRule& rule) {
  constexpr std::size_t kWidth = 2048;
  detail::ByteRows rows{.count = detail::ByteRows::kMostRows, .end = kWidth, .width = kWidth};
  const Buffer in(rows.in.size() * kWidth);
  const Buffer out(rows.out.size() * kWidth);
  for (std::size_t i = 0; i < rows.in.size(); ++i) rows.in[i] = in.data() + i * kWidth;
  for (std::size_t i = 0; i < rows.out.size(); ++i) rows.out[i] = out.data() + i * kWidth;
  time_cells(state, static_cast<double>(out.size()), [&] { kernels.step_bytes(rows, rule); });
}

void pack_and_unpack(benchmark::State& state, const Kernels& kernels, CellType type) {
  const Buffer cells(kRowCells * 8);
  const Buffer bits(kRowCells / 8);
  const auto index = static_cast<std::size_t>(type);
  time_cells(state, kRowCells, [&] {
    kernels.pack[index](cells.data(), bits.data(), kRowCells / 64);
    kernels.unpack[index](bits.data(), cells.data(), kRowCells / 64);
  });
}

}  // namespace

void add_kernel_benchmarks() {
  for (const Kernels* kernels : detail::usable_kernels()) {
    const auto add_for_isa = [kernels](const std::string& name, auto body, auto... arguments) {
      add(name + '/' + std::string(kernels->isa),
          [=](benchmark::State& state) { body(state, *kernels, arguments...); });
    };
    add_for_isa("ceiling", ceiling);
    add_for_isa("kernel/life", step_sliced, KernelRule());
    add_for_isa("kernel/any_rule", step_sliced, KernelRule(Rule("B36/S23")));
    add_for_isa("kernel/von_neumann", step_sliced, KernelRule(Rule("B2/S013V")));
    add_for_isa("kernel/hexagonal", step_sliced, KernelRule(Rule("B2/S34H")));
    add_for_isa("kernel/isotropic", step_sliced, KernelRule(Rule("B2-a/S12")));
    add_for_isa("kernel/compiled_highlife", step_compiled, Rule("B36/S23"));
    add_for_isa("kernel/compiled_isotropic", step_compiled, Rule("B2-a/S12"));
    add_for_isa("kernel/bytes", step_bytes, KernelRule());
    add_for_isa("kernel/bytes_isotropic", step_bytes, KernelRule(Rule("B2-a/S12")));
    add_for_isa("convert/slice", slice_and_unslice);
    add_for_isa("convert/uint8", pack_and_unpack, CellType::int8);
    add_for_isa("convert/float", pack_and_unpack, CellType::float32);
  }
}

}  // namespace tilelife::suite
