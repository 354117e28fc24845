#include "mpi/split_board.hpp"

#include <array>
#include <exception>
#include <functional>
#include <future>
#include <memory>
#include <utility>

#include "base/fail.hpp"
#include "cells/digest.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "cells/states.hpp"
#include "engine/engine_table.hpp"
#include "engine/parallel_scans.hpp"
#include "engine/state_arrays.hpp"
#include "io/checkpoint_header.hpp"
#include "mpi/block_bits.hpp"
#include "mpi/node_share.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::detail::mpi {
namespace {

/// One pass of the device. The host steps the patches, and their work grows with the depth.
constexpr unsigned kHaloDepthWithDevice = 16;

std::size_t bytes_in_row(const Rect& cells) noexcept {
  return static_cast<std::size_t>(ceil_div(cells.width(), 8));
}

/// Equal on ranks that would split and step a board alike.
std::uint64_t fingerprint(const Pattern& world, const SplitSettings& split) {
  return std::hash<std::string>()(fmt::format("{} {} {} {} {}", to_string(world.rule()),
                                              to_string(world.topology()), world.generation(),
                                              split.rank_columns, split.halo_depth));
}

}  // namespace

Engine engine_for_blocks(Engine asked) {
  const auto can_split = [](const EngineInfo& info) {
    return info.has_packed_core || info.uses_device;
  };
  if (!can_split(engine_info(asked))) {
    fail(ErrorKind::unsupported, "the {} engine cannot be split over ranks; choose {}",
         to_string(asked), engines_where(can_split));
  }
  return asked == Engine::automatic ? Engine::packed : asked;
}

SplitBoard::SplitBoard(Communicator ranks, const Pattern& world, const Options& options,
                       SplitSettings split)
    : ranks_(std::move(ranks)), generation_(world.generation()) {
  if (split.halo_depth == 0 && engine_info(options.engine()).uses_device) {
    split.halo_depth = kHaloDepthWithDevice;
  }
  if (!ranks_.all_same(fingerprint(world, split))) {
    fail(ErrorKind::bad_input,
         "the ranks differ in the board's rule, topology, generation or split");
  }
  const NodeShare share = NodeShare::among(ranks_);
  if (!share.may_start_threads) feeding_ = std::launch::deferred;
  ranks_.together([&] {
    Options own = share.applied_to(options).set_engine(engine_for_blocks(options.engine()));
    const bool uses_device = engine_info(own.engine()).uses_device;
    require_engine_takes(world.rule(), engine_info(own.engine()));
    if (uses_device) own.set_device(share.device_among(available_devices(), options.device()));
    partition_.emplace(world.topology(), ranks_.size(), split, world.rule().radius());
    context_.emplace(world.rule(), world.topology(), own);
    if (options.pinned()) context_->executor.pin_to(share.processors);
    const Rect area = partition_->block(ranks_.rank());
    if (uses_device && !area.empty()) {
      // The rank's share of the host's memory says nothing of the device's.
      device_.emplace(*context_, area, own.set_max_memory(options.max_memory()).set_pinned(false));
    }
    seams_ = partition_->patches(ranks_.rank());
    steps_block_ = !area.empty() && (seams_.empty() || seams_[0].target != area);
    halos_.emplace(ranks_, *partition_, planes_for(world.rule().states()));
    cores_ = make_cores(nullptr);
    halos_->allocate();
  });
  upload();  // So that a device refuses the block before any cells are made or read.
}

SplitBoard::Cores SplitBoard::make_cores(const std::shared_ptr<const CellSet>& cells) {
  const Rect area = partition_->block(ranks_.rank());
  if (area.empty()) return {};
  const bool in_place = context_->options.in_place() || !steps_block_ || device_;
  Cores cores{
      std::make_unique<PackedCore>(*context_, CoreShape{.area = area, .in_place = in_place})};
  Uint128 bytes = halos_->bytes_needed() + cores.block->bytes_needed();
  Uint128 mended = 0;
  for (const Patch& seam : seams_) {
    bytes +=
        cores.patches.emplace_back(*context_, CoreShape::for_copy(seam.with_halo)).bytes_needed();
    mended = std::max(mended, Uint128{bytes_in_row(seam.target)} * seam.target.height() *
                                  cores.block->fold().planes);
  }
  const Size board{context_->topology.width(), context_->topology.height()};
  context_->cap.require(
      bytes + mended,
      fmt::format("a rank's {}x{} block of the {}x{} board{}", area.width(), area.height(),
                  board.width, board.height, in_place ? "" : " (half as much in place)"));
  mended_.reserve(static_cast<std::size_t>(mended));
  cores.block->start(board, cells);
  cores.block->reserve_for_copies();
  for (PackedCore& patch : cores.patches) {
    patch.start(board);
    patch.reserve_for_copies();
  }
  return cores;
}

void SplitBoard::restart_at(std::uint64_t generation) {
  generation_ = generation;
  ranks_.together([&] {
    if (block()) block()->combine(Operation::bit_and, *PatternAccess::state(Pattern()).cells);
  });
  upload();
}

void SplitBoard::download() const {
  ranks_.together([&] {
    if (!device_) return;
    const Rect& area = block()->area();
    Bitmap bits(area.width(), area.height());
    device_->download(area, {bits.row(0), bits.pitch()});
    write_bits(*block(), area, {bits.row(0), bits.pitch()});
  });
}

void SplitBoard::upload() {
  ranks_.together([&] {
    if (device_) device_->load(block()->board(), generation_);
  });
}

void SplitBoard::read(const Rect& area, CellView out) const {
  if (device_) return device_->read({area.left, area.top}, out);
  require_room_for_states(out, context_->rule);
  const Rect part = within(*block(), area);
  ArraySurface array(out, {part.left, part.top}, context_->kernels);
  block()->read(part, array);
}

void SplitBoard::write(const Rect& area, ConstCellView cells) {
  if (device_) return device_->write({area.left, area.top}, cells);
  require_states(context_->kernels, cells, context_->rule, {area.left, area.top});
  const Rect part = within(*block(), area);
  block()->write(part, ArraySurface(cells, {part.left, part.top}, context_->kernels));
}

void SplitBoard::paint(const CellSet& cells) {
  ranks_.together([&] {
    if (!block()) return;
    const Rect& area = block()->area();
    block()->combine(Operation::bit_or, *move_cells(borrowed(cells), -area.left, -area.top));
  });
  upload();
}

void SplitBoard::set_perturbation(const Perturbation& perturbation) {
  std::uint64_t print = 0;
  ranks_.together([&] {
    require_perturbable(perturbation, context_->topology, context_->rule, context_->options);
    print = std::hash<std::string>()(perturbation_fields(perturbation, context_->rule));
  });
  if (!ranks_.all_same(print)) {
    fail(ErrorKind::bad_input, "the ranks differ in their noise, fixed cells or fields");
  }

  if (perturbation.empty() && !context_->is_perturbed()) return;
  Cores next;
  const Perturbation before = std::exchange(context_->perturbation, perturbation);
  try {
    ranks_.together([&] { next = make_cores(block() ? block()->shared_board() : nullptr); });
  } catch (...) {
    context_->perturbation = before;
    throw;
  }
  cores_ = std::move(next);
  ranks_.together([&] {
    if (device_) device_->perturb(perturbation, generation_);
  });
}

bool SplitBoard::exchange_and_advance(const KernelRule& rule, std::uint64_t generations,
                                      bool wants_stop, std::exception_ptr& failure) {
  const auto keep_moving = [&] { halos_->keep_moving(); };
  const FunctionRef<void()> poll(keep_moving);
  // The other ranks wait for this one's messages, whatever becomes of its own steps.
  const auto guarded = [&](const auto& action) {
    try {
      action();
    } catch (...) {
      failure = std::current_exception();
    }
  };
  const auto read_block = [&](const Rect& part, BitRows to) {
    device_ ? guarded([&] { device_->download(part, to); }) : read_bits(*block(), part, to);
  };
  halos_->start(read_block, wants_stop);
  // A thread of its own feeds the device, while this one takes in the halos and steps the patches.
  std::future<void> device_pass;
  if (steps_block_ && device_) {
    guarded([&] { device_pass = std::async(feeding_, [&] { device_->run(generations); }); });
  } else if (steps_block_) {
    guarded([&] { block()->run(rule, generation_, generations, &poll); });
  }
  const bool stops = halos_->finish(cores_.patches);
  for (PackedCore& patch : cores_.patches) {
    guarded([&] { patch.run(rule, generation_, generations, &poll); });
  }
  if (device_pass.valid()) guarded([&] { device_pass.get(); });
  for (std::size_t i = 0; i < seams_.size(); ++i) {
    const Rect& target = seams_[i].target;
    const BitRows mended{mended_.data(), bytes_in_row(target)};
    read_bits(cores_.patches[i], target, mended);
    if (device_) {
      guarded([&] { device_->upload(target, mended); });
    } else {
      write_bits(*block(), target, mended);
    }
  }
  generation_ += generations;
  return stops;
}

std::uint64_t SplitBoard::step(std::uint64_t generations, const std::atomic<bool>* stop,
                               const tilelife::Universe::Progress& progress) {
  if (!ranks_.all_same(generations)) {
    fail(ErrorKind::bad_input, "the ranks differ in how many generations to step");
  }
  last_generation(generation_, generations);
  if (generations == 0) return 0;
  const auto depth = static_cast<std::uint64_t>(partition_->halo_depth());
  ranks_.together([&] {
    if (steps_block_ && !device_) block()->reserve_for_runs(std::min(generations, depth));
    for (PackedCore& patch : cores_.patches) patch.reserve_for_runs(std::min(generations, depth));
  });

  const StopToken token(stop);
  std::exception_ptr failure;
  std::uint64_t left = generations;
  for (bool stops = ranks_.reduce(token.requested(), std::logical_or()); left != 0 && !stops;) {
    const std::uint64_t now = ceil_div(left, ceil_div(left, depth));  // All about alike.
    const KernelRule& rule =
        context_->rule_supplier.for_board(block() ? block()->area() : Rect{}, now, left);
    stops = exchange_and_advance(rule, now, token.requested() || failure, failure);
    left -= now;
    try {
      if (progress && !failure) progress(generation_);
    } catch (...) {
      failure = std::current_exception();
    }
  }
  halos_->drain();
  ranks_.together([&] {
    if (failure) std::rethrow_exception(failure);
  });
  return generations - left;
}

// T{} is the measure of nothing.
template <class T, class Scan, class Combine>
T SplitBoard::measure(const Scan& scan, Combine combine) const {
  T own{};
  ranks_.together([&] {
    if (block()) own = scan(block()->board(), block()->area());
  });
  return ranks_.reduce(own, combine);
}

Uint128 SplitBoard::population() const {
  const auto scan = [&](const FoldedBoard& /*cells*/, const Rect& /*area*/) {
    return device_ ? device_->cells().population() : block()->count();
  };
  return measure<Uint128>(scan, std::plus());
}

std::vector<Uint128> SplitBoard::state_counts() const {
  const unsigned states = context_->rule.states();
  if (states == 2) return {0, population()};
  using Counts = std::array<Uint128, Rule::kMaxStates>;
  const auto scan = [&](const FoldedBoard& cells, const Rect& /*area*/) {
    Counts counts{};
    std::ranges::copy(cells.count_states(states), counts.begin());
    return counts;
  };
  const Counts all = measure<Counts>(scan, [](Counts a, const Counts& b) {
    std::ranges::transform(a, b, a.begin(), std::plus());
    return a;
  });
  return {all.begin(), all.begin() + states};
}

Rect SplitBoard::bounds() const {
  const auto scan = [&](const FoldedBoard& cells, const Rect& area) {
    const Rect own = device_ ? device_->cells().bounds() : cells.bounds();
    return own.moved(area.left, area.top);
  };
  return measure<Rect>(scan, [](const Rect& a, const Rect& b) { return a.hull(b); });
}

std::uint64_t SplitBoard::digest(Point origin) const {
  const auto scan = [&](const FoldedBoard& cells, const Rect& area) {
    return move_digest(device_ ? device_->cells().digest() : scan_digest(*context_, cells),
                       cell_digest(area.left - origin.x, area.top - origin.y));
  };
  return measure<std::uint64_t>(scan,
                                [](std::uint64_t a, std::uint64_t b) { return add_digests(a, b); });
}

}  // namespace tilelife::detail::mpi
