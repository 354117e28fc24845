// The packed engine's side of a Universe.

#include <fmt/format.h>

#include <memory>

#include "cells/states.hpp"
#include "cells/view_access.hpp"
#include "engine/array_copies.hpp"
#include "engine/backend.hpp"
#include "engine/packed/packed_core.hpp"
#include "engine/parallel_scans.hpp"
#include "engine/state_arrays.hpp"

namespace tilelife::detail {
namespace {

class PackedBackend final : public Backend {
 public:
  PackedBackend(Context& context, const BackendStart& start)
      : context_(context),
        core_(context, {.area = cells_of(context.topology),
                        .in_place = context.options.in_place(),
                        .needs_circuit = true}),
        generation_(start.generation) {
    const Size size{context.topology.width(), context.topology.height()};
    context.cap.require(core_.bytes_needed(),
                        fmt::format("a {}x{} board{}", size.width, size.height,
                                    context.options.in_place() ? "" : " (half as much in place)"));
    if (FoldedBoard::folded_like(core_.fold(), *start.cells) == nullptr) {
      context.cap.require(start.cells->bytes_held() + FoldedBoard::bytes_needed(core_.fold()),
                          "the board with the pattern that it is made from");
    }
    core_.start(size, start.cells);
  }

  std::uint64_t advance(std::uint64_t remaining, StopToken /*stop*/) override {
    const KernelRule& rule = context_.rule_supplier.for_board(core_.area(), last_done_, remaining);
    last_done_ = core_.advance(rule, generation_, remaining);
    generation_ += last_done_;
    return last_done_;
  }

  [[nodiscard]] Uint128 population() const override { return core_.count(); }
  [[nodiscard]] Rect bounds() const override { return core_.board().bounds(); }
  [[nodiscard]] std::uint64_t digest() const override {
    return scan_digest(context_, core_.board());
  }
  [[nodiscard]] unsigned get(Point cell) const override { return core_.board().get(cell); }

  [[nodiscard]] Uint128 distance(const CellSet& other) const override {
    if (const FoldedBoard* const alike = FoldedBoard::folded_like(core_.fold(), other)) {
      return core_.count(alike);
    }
    // Cells that cover much of the board are folded too, if there is room.
    const Rect extent = other.extent();
    if (!core_.area().contains(extent) || 16 * cells_in(extent) < cells_in(core_.area()) ||
        other.planes() > core_.board().planes() ||
        core_.bytes_needed() + FoldedBoard::bytes_needed(core_.fold()) > context_.cap.bytes()) {
      return core_.board().planes() == 1 ? Backend::distance(other)
                                         : count_differences(core_.board(), other);
    }
    FoldedBoard folded(core_.shared_fold(), context_.kernels);
    Folder(&context_.executor).combine(std::nullopt, other, folded);
    return core_.count(&folded);
  }

  [[nodiscard]] std::vector<Uint128> state_counts(unsigned states) const override {
    return core_.board().count_states(states);
  }

  void read(Point origin, CellView out) const override {
    copy_to_array(context_.kernels, &context_.executor, core_.board(), origin, out);
  }

  void write(Point origin, ConstCellView source) override {
    if (source.width() == 1 && source.height() == 1) {
      std::uint8_t state = source(0, 0) ? 1 : 0;
      if (core_.fold().planes > 1) load_states(context_.kernels, source, {}, {&state, 1});
      return core_.set(origin, state);
    }
    core_.write(cells_of(source).moved(origin.x, origin.y),
                ArraySurface(source, origin, context_.kernels));
  }

  void place(const CellSet& other) override { core_.combine(Operation::bit_or, other); }
  void combine(Operation operation, const CellSet& other) override {
    core_.combine(operation, other);
  }

  [[nodiscard]] bool holds_fixed_cells() const noexcept override { return true; }
  bool follow_perturbation() override { return core_.follow(context_.perturbation); }

  [[nodiscard]] std::shared_ptr<const CellSet> snapshot() const override {
    return core_.shared_board();
  }
  [[nodiscard]] bool has_machine_code() const noexcept override { return core_.has_machine_code(); }
  [[nodiscard]] Engine engine() const noexcept override { return Engine::packed; }
  [[nodiscard]] unsigned threads() const noexcept override { return core_.threads(); }
  [[nodiscard]] Rect largest_tile() const noexcept override { return core_.largest_tile(); }
  [[nodiscard]] std::uint64_t pass_depth() const noexcept override { return core_.pass_depth(); }

 private:
  Context& context_;
  PackedCore core_;
  std::uint64_t generation_;
  std::uint64_t last_done_ = 0;
};

}  // namespace

std::unique_ptr<Backend> make_packed_backend(Context& context, const BackendStart& start) {
  return std::make_unique<PackedBackend>(context, start);
}

}  // namespace tilelife::detail
