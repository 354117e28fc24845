#include "mpi/split_board.hpp"

#include <exception>
#include <functional>
#include <future>
#include <memory>
#include <utility>

#include "base/fail.hpp"
#include "cells/digest.hpp"
#include "cells/queries.hpp"
#include "engine/engine_table.hpp"
#include "engine/parallel_scans.hpp"
#include "engine/perturber.hpp"
#include "engine/tile_grid.hpp"
#include "io/checkpoint_header.hpp"
#include "mpi/node_share.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::detail::mpi {
namespace {

/// One pass of the device. The host steps the patches, and their work grows with the depth.
constexpr unsigned kHaloDepthWithDevice = 16;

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
    if (uses_device) own.set_device(share.device_among(available_devices(), options.device()));
    partition_.emplace(world.topology(), ranks_.size(), split);
    context_.emplace(world.rule(), world.topology(), own);
    if (options.pinned()) context_->executor.pin_to(share.processors);
    if (const Rect area = partition_->block(ranks_.rank()); uses_device && !area.empty()) {
      // The rank's share of the host's memory says nothing of the device's.
      device_.emplace(*context_, area, own.set_max_memory(options.max_memory()).set_pinned(false));
    }
    allocate(world);
  });
  restart_at(generation_);
}

void SplitBoard::allocate(const Pattern& world) {
  const Rect area = partition_->block(ranks_.rank());
  const std::vector<Patch> patches = partition_->patches(ranks_.rank());
  steps_block_ = !area.empty() && (patches.empty() || patches[0].target != area);
  const bool in_place = context_->options.in_place() || !steps_block_ || device_;
  halos_.emplace(ranks_, *partition_, *context_);

  held_bytes_ = halos_->bytes_needed();
  if (!area.empty())
    held_bytes_ += block_.emplace(*context_, area, in_place, &scratch_).bytes_needed();
  for (const Patch& patch : patches) {
    targets_.push_back(patch.target);
    held_bytes_ +=
        patches_.emplace_back(*context_, patch.with_halo, true, &scratch_).bytes_needed();
  }
  context_->cap.require(
      held_bytes_, fmt::format("a rank's {}x{} block of the {}x{} board{}", area.width(),
                               area.height(), world.topology().width(), world.topology().height(),
                               in_place ? "" : " (half as much in place)"));
  halos_->allocate();
}

void SplitBoard::prepare(std::uint64_t generations) {
  if (block_) block_->prepare(generations, held_bytes_);
  for (PackedCore& patch : patches_) patch.prepare(generations, held_bytes_);
}

void SplitBoard::restart_at(std::uint64_t generation) {
  generation_ = generation;
  ranks_.together([&] {
    const auto depth = static_cast<std::uint64_t>(partition_->halo_depth());
    prepare(std::max(depth, DirectPass::kMostGenerations + 1));  // Loading needs a plan with tiles.
    if (block_) block_->load(nullptr, generation);
    for (PackedCore& patch : patches_) patch.load(nullptr, generation);
    prepare(depth);
  });
  upload();  // So that a device refuses the block before any cells are made or read.
}

// The bitmap's rows start on a whole byte, so a part is widened to do so too.
void SplitBoard::download_part(Rect part) const {
  part.left -= part.left % 8;
  device_->download(part, block_->rows_of(part));
}

void SplitBoard::download() const {
  ranks_.together([&] {
    if (device_) download_part(block_->area());
  });
}

void SplitBoard::upload() {
  ranks_.together([&] {
    if (device_) device_->load(block_->bitmap(), generation_);
  });
}

void SplitBoard::read(const Rect& area, CellView out) const {
  if (device_) return device_->read({area.left, area.top}, out);
  ArraySurface(out, context_->kernels)
      .write(area.moved(-area.left, -area.top), block_->rows_of(area));
}

void SplitBoard::write(const Rect& area, ConstCellView cells) {
  if (device_) return device_->write({area.left, area.top}, cells);
  ArraySurface(cells, context_->kernels)
      .read(area.moved(-area.left, -area.top), block_->rows_of(area));
  block_->hold(area.top - block_->area().top, area.bottom - block_->area().top);
}

void SplitBoard::paint(const CellSet& cells) {
  ranks_.together([&] {
    if (!block_) return;
    const TileGrid parts = TileGrid::for_scanning(block_->bitmap().extent());
    Bitmap& bitmap = block_->writable_bitmap();
    const auto own = move_cells(borrowed(cells), -block_->area().left, -block_->area().top);
    context_->executor.run(parts.count(),
                           [&](std::size_t i, unsigned /*slot*/) { bitmap.paint(*own, parts[i]); });
  });
  upload();
}

void SplitBoard::set_perturbation(const Perturbation& perturbation) {
  std::uint64_t print = 0;
  ranks_.together([&] {
    require_perturbable(perturbation, context_->topology, context_->options);
    print = std::hash<std::string>()(perturbation_fields(perturbation));
  });
  if (!ranks_.all_same(print)) {
    fail(ErrorKind::bad_input, "the ranks differ in their noise or fixed cells");
  }

  std::vector<PackedCore*> cores;
  std::vector<std::unique_ptr<const Perturber>> perturbers;
  Uint128 bytes = halos_->bytes_needed();
  const Perturbation before = std::exchange(context_->perturbation, perturbation);
  try {
    ranks_.together([&] {
      if (block_) cores.push_back(&*block_);
      for (PackedCore& patch : patches_) cores.push_back(&patch);
      for (const PackedCore* core : cores) bytes += core->bytes_needed();
      context_->cap.require(bytes, "a rank's block with its noise and fixed cells");
      const Size board{context_->topology.width(), context_->topology.height()};
      for (const PackedCore* core : cores) {
        perturbers.push_back(perturbation.empty()
                                 ? nullptr
                                 : std::make_unique<Perturber>(*context_, core->area(), board));
      }
    });
  } catch (...) {
    context_->perturbation = before;
    throw;
  }
  held_bytes_ = bytes;
  for (std::size_t i = 0; i < cores.size(); ++i) cores[i]->perturb(std::move(perturbers[i]));
  ranks_.together([&] {
    prepare(static_cast<std::uint64_t>(partition_->halo_depth()));
    if (block_) block_->hold();
    if (device_) device_->perturb(perturbation, generation_);
  });
}

bool SplitBoard::exchange_and_advance(std::uint64_t generations, bool wants_stop,
                                      std::exception_ptr& failure) {
  const auto poll = [&](const Rect& /*area*/, std::uint64_t /*generation*/) {
    halos_->keep_moving();
  };
  const RowsObserver observer(poll);
  // The other ranks wait for this one's messages, whatever becomes of its device.
  const auto on_device = [&](const auto& action) {
    try {
      action();
    } catch (...) {
      failure = std::current_exception();
    }
  };
  if (device_) {
    on_device([&] { halos_->for_each_source([&](const Rect& part) { download_part(part); }); });
  }
  halos_->start(block(), patches_, wants_stop);
  // A thread of its own feeds the device, while this one takes in the halos and steps the patches.
  std::future<void> device_pass;
  if (steps_block_ && device_) {
    on_device([&] { device_pass = std::async(feeding_, [&] { device_->run(generations); }); });
  } else if (steps_block_) {
    block_->run(generations, &observer);
  }
  const bool stops = halos_->finish(patches_);
  for (PackedCore& patch : patches_) patch.run(generations, &observer);
  if (device_pass.valid()) on_device([&] { device_pass.get(); });
  for (std::size_t i = 0; i < patches_.size(); ++i) {
    const Rect& target = targets_[i];
    const BitRows mended = patches_[i].rows_of(target);
    if (device_) {
      on_device([&] { device_->upload(target, mended); });
    } else {
      copy_on_threads(*context_, block_->rows_of(target), mended, target);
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
  ranks_.together([&] { prepare(std::min(generations, depth)); });

  const StopToken token(stop);
  std::exception_ptr failure;
  std::uint64_t left = generations;
  for (bool stops = ranks_.reduce(token.requested(), std::logical_or()); left != 0 && !stops;) {
    const std::uint64_t now = ceil_div(left, ceil_div(left, depth));  // All about alike.
    if (block_) {
      context_->kernel_rules.expect_on_board(block_->area(), left);
      context_->kernel_rules.record_on_board(block_->area(), now);
    }
    stops = exchange_and_advance(now, token.requested() || failure, failure);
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
    if (block_) own = scan(block_->bitmap(), block_->area());
  });
  return ranks_.reduce(own, combine);
}

Uint128 SplitBoard::population() const {
  const auto scan = [&](const Bitmap& cells, const Rect& /*area*/) {
    return device_ ? device_->cells().population() : scan_population(*context_, cells);
  };
  return measure<Uint128>(scan, std::plus());
}

Rect SplitBoard::bounds() const {
  const auto scan = [&](const Bitmap& cells, const Rect& area) {
    const Rect own = device_ ? device_->cells().bounds() : scan_bounds(*context_, cells);
    return own.moved(area.left, area.top);
  };
  return measure<Rect>(scan, [](const Rect& a, const Rect& b) { return a.hull(b); });
}

std::uint64_t SplitBoard::digest(Point origin) const {
  const auto scan = [&](const Bitmap& cells, const Rect& area) {
    return move_digest(device_ ? device_->cells().digest() : scan_digest(*context_, cells),
                       cell_digest(area.left - origin.x, area.top - origin.y));
  };
  return measure<std::uint64_t>(scan,
                                [](std::uint64_t a, std::uint64_t b) { return add_digests(a, b); });
}

}  // namespace tilelife::detail::mpi
