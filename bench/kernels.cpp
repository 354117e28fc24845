// Each kernel by itself, on data in the level 1 cache.

#include "kernel/kernels.hpp"

#include "engine/packed/board/folding.hpp"
#include "kernel/compiled/self_compiling_rule.hpp"
#include "platform/buffer.hpp"
#include "suite.hpp"

namespace tilelife::suite {
namespace {

using detail::Buffer;
using detail::FoldedBoard;
using detail::KernelRule;
using detail::Kernels;

constexpr std::size_t kRowCells = 4096;

void ceiling(benchmark::State& state, const Kernels& kernels) {
  constexpr std::uint64_t kRounds = 10'000;
  time_cells(state, kernels.saturate_logic_units(kRounds),
             [&] { kernels.saturate_logic_units(kRounds); });
}

std::shared_ptr<const detail::Fold> small_fold(const Kernels& kernels) {
  const auto down = static_cast<std::int64_t>(8 * kernels.lanes);
  return std::make_shared<detail::Fold>(detail::FoldAxis(384, 8), detail::FoldAxis(4 * down, down),
                                        kernels.lanes, detail::Wraps{true, true});
}

void step_folded(benchmark::State& state, const Kernels& kernels, const KernelRule& rule) {
  const auto fold = small_fold(kernels);
  const FoldedBoard even(fold, kernels);
  const FoldedBoard odd(fold, kernels, &even);
  time_cells(state, 2 * detail::cells_in(fold->extent()), [&] {
    kernels.folded->step(*fold, {even.row(0), odd.row(0), fold->down.length}, rule);
    kernels.folded->step(*fold, {odd.row(0), even.row(0), fold->down.length}, rule);
  });
}

void step_compiled(benchmark::State& state, const Kernels& kernels, const Rule& rule) {
  constexpr double kEndlessWork = 1e18;
  detail::SelfCompilingRule compiled(rule);
  compiled.expect_work(kEndlessWork, kernels.lanes);
  if (compiled.walks == nullptr) return state.SkipWithError("no code is generated for it");
  step_folded(state, kernels, compiled);
}

void fold_and_unfold(benchmark::State& state, const Kernels& kernels) {
  FoldedBoard board(small_fold(kernels), kernels);
  const detail::Rect area = board.extent();
  const auto pitch = static_cast<std::size_t>(area.right / 8);
  const Buffer rows(pitch * static_cast<std::size_t>(area.bottom));
  detail::BitSurface bits({rows.data(), pitch}, area, kernels);
  detail::Folder folder(nullptr);
  time_cells(state, detail::cells_in(area), [&] {
    folder.fold(bits, area, board);
    folder.unfold(board, area, bits);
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
  const detail::ElementRows row{cells.data(), 0, reinterpret_cast<std::uint64_t*>(bits.data()), 0,
                                kRowCells,    1};
  const auto index = static_cast<std::size_t>(type);
  time_cells(state, kRowCells, [&] {
    kernels.pack[index](row);
    kernels.unpack[index](row);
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
    add_for_isa("kernel/life", step_folded, KernelRule());
    add_for_isa("kernel/any_rule", step_folded, KernelRule(Rule("B36/S23")));
    add_for_isa("kernel/von_neumann", step_folded, KernelRule(Rule("B2/S013V")));
    add_for_isa("kernel/hexagonal", step_folded, KernelRule(Rule("B2/S34H")));
    add_for_isa("kernel/isotropic", step_folded, KernelRule(Rule("B2-a/S12")));
    add_for_isa("kernel/compiled_highlife", step_compiled, Rule("B36/S23"));
    add_for_isa("kernel/compiled_isotropic", step_compiled, Rule("B2-a/S12"));
    add_for_isa("kernel/bytes", step_bytes, KernelRule());
    add_for_isa("kernel/bytes_isotropic", step_bytes, KernelRule(Rule("B2-a/S12")));
    add_for_isa("convert/fold", fold_and_unfold);
    add_for_isa("convert/uint8", pack_and_unpack, CellType::int8);
    add_for_isa("convert/float", pack_and_unpack, CellType::float32);
  }
}

}  // namespace tilelife::suite
