#include "mpi/split_board.hpp"

#include <exception>
#include <functional>
#include <numeric>

#include "core/digest.hpp"
#include "core/fail.hpp"
#include "engine/blocks.hpp"
#include "mpi/node_share.hpp"

namespace tilelife::detail::mpi {
namespace {

/// Equal on ranks that would split and step a board alike.
std::uint64_t fingerprint(const Pattern& world, const SplitSettings& split) {
  return std::hash<std::string>()(fmt::format("{} {} {} {} {}", to_string(world.rule()),
                                              to_string(world.topology()), world.generation(),
                                              split.rank_columns, split.halo_depth));
}

}  // namespace

void require_packed(Engine engine) {
  if (engine == Engine::automatic || engine == Engine::packed) return;
  fail(ErrorKind::unsupported, "the {} engine cannot be split over ranks; choose packed",
       to_string(engine));
}

SplitBoard::SplitBoard(Communicator ranks, const Pattern& world, const Options& options,
                       const SplitSettings& split)
    : ranks_(std::move(ranks)), generation_(world.generation()) {
  if (!ranks_.all_same(fingerprint(world, split))) {
    fail(ErrorKind::bad_input,
         "the ranks differ in the board's rule, topology, generation or split");
  }
  const NodeShare share = NodeShare::among(ranks_);
  ranks_.together([&] {
    require_packed(options.engine());
    partition_.emplace(world.topology(), ranks_.size(), split);
    context_.emplace(world.rule(), world.topology(), share.applied_to(options));
    if (options.pinned()) context_->executor.pin_to(share.processors);
    allocate(world);
  });
  restart_at(generation_);
}

void SplitBoard::allocate(const Pattern& world) {
  const Rect area = partition_->block(ranks_.rank());
  const std::vector<Patch> patches = partition_->patches(ranks_.rank());
  steps_block_ = !area.empty() && (patches.empty() || patches[0].target != area);
  const bool in_place = context_->options.in_place() || !steps_block_;
  halos_.emplace(ranks_, *partition_, *context_);

  held_bytes_ = LocalBoard::bytes_needed(area, in_place) + halos_->bytes_needed();
  for (const Patch& patch : patches) held_bytes_ += LocalBoard::bytes_needed(patch.reach, true);
  context_->cap.require(
      held_bytes_, fmt::format("a rank's {}x{} block of the {}x{} board{}", area.width(),
                               area.height(), world.topology().width(), world.topology().height(),
                               in_place ? "" : " (half as much in place)"));
  halos_->allocate();
  if (!area.empty()) block_.emplace(*context_, scratch_, area, in_place);
  for (const Patch& patch : patches) {
    targets_.push_back(patch.target);
    patches_.emplace_back(*context_, scratch_, patch.reach, true);
  }
}

void SplitBoard::prepare(std::uint64_t generations) {
  if (block_) block_->prepare(generations, held_bytes_);
  for (LocalBoard& patch : patches_) patch.prepare(generations, held_bytes_);
}

void SplitBoard::restart_at(std::uint64_t generation) {
  generation_ = generation;
  ranks_.together([&] {
    prepare(static_cast<std::uint64_t>(partition_->halo_depth()));
    if (block_) block_->clear();
  });
}

void SplitBoard::paint(const CellSet& cells) {
  ranks_.together([&] {
    if (!block_) return;
    const Rect& area = block_->area();
    const Blocks parts = Blocks::for_scanning(block_->bitmap().extent());
    context_->executor.run(parts.count(), [&](std::size_t i, unsigned /*slot*/) {
      block_->paint(cells, moved(parts[i], area.left, area.top));
    });
  });
}

bool SplitBoard::exchange_and_advance(std::uint64_t generations, bool wants_stop) {
  const auto pulse = [&] { halos_->keep_moving(); };
  halos_->start(block(), patches_, wants_stop);
  if (steps_block_) block_->advance(generations, pulse);
  const bool stops = halos_->finish(patches_);
  for (std::size_t i = 0; i < patches_.size(); ++i) {
    patches_[i].advance(generations, pulse);
    const Rect& target = targets_[i];
    copy_on_threads(*context_, block_->rows_of(target), patches_[i].rows_of(target), target);
  }
  generation_ += generations;
  return stops;
}

std::uint64_t SplitBoard::step(std::uint64_t generations, const std::atomic<bool>* stop,
                               const tilelife::Universe::Progress& progress) {
  if (!ranks_.all_same(generations)) {
    fail(ErrorKind::bad_input, "the ranks differ in how many generations to step");
  }
  if (generations > kMaxGeneration - generation_) {
    fail(ErrorKind::limit, "{} generations past generation {} is beyond the limit of 2^62",
         generations, generation_);
  }
  if (generations == 0) return 0;
  const auto depth = static_cast<std::uint64_t>(partition_->halo_depth());
  ranks_.together([&] { prepare(std::min(generations, depth)); });

  const StopToken token(stop);
  std::exception_ptr failure;
  std::uint64_t left = generations;
  for (bool stops = ranks_.reduce(token.requested(), std::logical_or()); left != 0 && !stops;) {
    const std::uint64_t now = ceil_div(left, ceil_div(left, depth));  // All about alike.
    stops = exchange_and_advance(now, token.requested() || failure);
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

// `measure_part` takes a rectangle of the block's bitmap. T{} is the measure of nothing.
template <class T, class Measure, class Combine>
T SplitBoard::measure(const Measure& measure_part, Combine combine) const {
  T own{};
  ranks_.together([&] {
    if (!block_) return;
    const Blocks parts = Blocks::for_scanning(block_->bitmap().extent());
    std::vector<T> of_threads(context_->executor.slots());
    context_->executor.run(parts.count(), [&](std::size_t i, unsigned slot) {
      of_threads[slot] = combine(of_threads[slot], measure_part(parts[i]));
    });
    own = std::reduce(of_threads.begin(), of_threads.end(), own, combine);
  });
  return ranks_.reduce(own, combine);
}

Uint128 SplitBoard::population() const {
  const auto count = [&](const Rect& part) {
    Uint128 live = 0;
    block_->bitmap().visit(
        part, [&](const RowSpan& span) { live += context_->kernels.count_bits(span.words); });
    return live;
  };
  return measure<Uint128>(count, std::plus());
}

Rect SplitBoard::bounds() const {
  const auto enclose = [&](const Rect& part) {
    return moved(live_bounds(block_->bitmap(), part), block_->area().left, block_->area().top);
  };
  return measure<Rect>(enclose, [](const Rect& a, const Rect& b) { return a.hull(b); });
}

std::uint64_t SplitBoard::digest(Point origin) const {
  const auto digest_part = [&](const Rect& part) {
    const Rect& area = block_->area();
    return move_digest(digest_of(block_->bitmap(), part),
                       cell_digest(area.left - origin.x, area.top - origin.y));
  };
  return measure<std::uint64_t>(digest_part,
                                [](std::uint64_t a, std::uint64_t b) { return add_digests(a, b); });
}

}  // namespace tilelife::detail::mpi
