// The gpu engine's backend. Two boards on the device take turns, and a snapshot shares one of them
// until that would change.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "engine/backend.hpp"
#include "engine/gpu/device_board.hpp"
#include "engine/gpu/step_source.hpp"
#include "engine/noise.hpp"
#include "engine/parallel_scans.hpp"

namespace tilelife::detail {
namespace gpu {
namespace {

/// A launch gives each compute unit this many tiles: a few milliseconds' work on a GPU.
constexpr std::uint64_t kTilesPerUnit = 64;

/// Noise on this many words takes about as long as a pass over a tile.
constexpr std::uint64_t kWordsInTile = 16384;

/// The kernel counts them in 32 bits.
constexpr std::uint64_t kMostWordsInLaunch = std::uint64_t{1} << 30;

/// Inline PTX has never run on real hardware, so it has to be asked for.
Dialect dialect_for(const DeviceFacts& device) {
  const char* const chosen = std::getenv("TILELIFE_GPU_KERNEL");  // NOLINT(concurrency-mt-unsafe)
  if (chosen == nullptr || *chosen == '\0')
    return device.is_cpu ? Dialect::looped : Dialect::unrolled;
  constexpr std::array<std::string_view, 3> kNames{"looped", "unrolled", "ptx"};
  const auto dialect = static_cast<Dialect>(find_name(chosen, kNames, "TILELIFE_GPU_KERNEL"));
  if (dialect == Dialect::ptx && !device.is_nvidia) {
    fail(ErrorKind::unsupported, "TILELIFE_GPU_KERNEL=ptx needs a GPU of NVIDIA's, not {}",
         device.name);
  }
  return dialect;
}

class GpuBackend final : public Backend {
 public:
  GpuBackend(Context& context, const BackendStart& start)
      : context_(context),
        device_(Device::open(context.options.device())),
        layout_(context.topology, {context.options.tile_width(), context.options.tile_height()},
                device_.facts()),
        dialect_(dialect_for(device_.facts())),
        generation_(start.generation),
        corner_(start.corner) {
    require_room(context.perturbation.has_fixed_cells() ? 4 : 2);
    const DeviceBoard* const twin = on_this_device(*start.cells);
    // A board that others share is never changed; see own_board().
    board_ = twin != nullptr && twin->layout() == layout_
                 ? std::shared_ptr<DeviceBoard>(start.cells, const_cast<DeviceBoard*>(twin))
                 : load(*start.cells);
    kept_dead_ = load_mask(context.perturbation.keep_dead());
    kept_alive_ = load_mask(context.perturbation.keep_alive());
  }

  void prepare(std::uint64_t /*generations*/) override {
    if (program_) return;
    const auto make_source = [&] {
      const double seconds = device_.facts().is_cpu ? 0 : kLongestSearch;
      return step_source(circuit_for(context_.rule, seconds), layout_.items(), dialect_);
    };
    const std::string name = fmt::format("{} {} {}", to_string(context_.rule), layout_.items(),
                                         static_cast<int>(dialect_));
    program_ = device_.build(name, make_source, device_.facts().is_nvidia ? kNvidiaOptions : "");
  }

  std::uint64_t advance(std::uint64_t remaining, StopToken stop) override {
    prepare(remaining);
    const auto depth =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(remaining, deepest_pass()));
    if (!spare_ || spare_.use_count() > 1) spare_ = std::make_shared<DeviceBoard>(device_, layout_);
    if (!step_into_spare(depth, stop) || !perturb_spare(stop)) return 0;
    if (depth == remaining) device_.finish();  // So that the caller times work, and not a queue.
    std::swap(board_, spare_);
    generation_ += depth;
    return depth;
  }

  [[nodiscard]] Uint128 population() const override { return board_->measure().count; }
  [[nodiscard]] Rect bounds() const override { return board_->measure().bounds; }
  [[nodiscard]] std::uint64_t digest() const override { return scan_digest(context_, *board_); }

  [[nodiscard]] Uint128 distance(const CellSet& other) const override {
    if (const DeviceBoard* const twin = on_this_device(other)) return board_->measure(twin).count;
    // Cells off the board differ too, and they are the ones that loading loses.
    const std::shared_ptr<const DeviceBoard> loaded = load(other);
    const bool is_all_loaded = board_->extent().contains(other.extent());
    const Uint128 lost = is_all_loaded ? 0 : count_live(other, kPlane) - loaded->measure().count;
    return board_->measure(loaded.get()).count + lost;
  }

  void read(Point origin, CellView out) const override { read_cells(*board_, origin, out); }
  void write(Point origin, ConstCellView cells) override {
    own_board().write(origin, cells, context_.executor);
  }
  void place(const CellSet& cells) override { combine(Operation::bit_or, cells); }
  void combine(Operation operation, const CellSet& other) override {
    own_board().combine(operation, other, context_.executor);
  }

  [[nodiscard]] std::shared_ptr<const CellSet> snapshot() const override { return board_; }
  [[nodiscard]] Engine engine() const noexcept override { return Engine::gpu; }

 private:
  void require_room(unsigned copies) const {
    const DeviceFacts& facts = device_.facts();
    const Uint128 needed = Uint128{layout_.bytes()} * copies;
    if (facts.shares_host_memory || context_.options.max_memory() != 0) {
      context_.cap.require(needed, fmt::format("a {}x{} board", layout_.width, layout_.height));
    }
    if (needed <= facts.memory && layout_.bytes() <= facts.largest_buffer) return;
    fail(ErrorKind::limit,
         "a {}x{} board needs {} buffers of {}, but {} has {}, and allows {} in one buffer",
         layout_.width, layout_.height, copies, describe_bytes(layout_.bytes()), facts.name,
         describe_bytes(facts.memory), describe_bytes(facts.largest_buffer));
  }

  /// The cells, if they are a board of this size that need not pass through the host.
  [[nodiscard]] const DeviceBoard* on_this_device(const CellSet& cells) const {
    const auto* const board = dynamic_cast<const DeviceBoard*>(&cells);
    const bool is_twin = board != nullptr && &board->device() == &device_ &&
                         board->extent() == cells_of(context_.topology);
    return is_twin ? board : nullptr;
  }

  [[nodiscard]] std::shared_ptr<DeviceBoard> load(const CellSet& cells) const {
    auto board = std::make_shared<DeviceBoard>(device_, layout_);
    board->combine(Operation::bit_or, cells, context_.executor);
    return board;
  }

  [[nodiscard]] std::shared_ptr<const DeviceBoard> load_mask(const Pattern& mask) const {
    if (!mask.bounds()) return nullptr;
    return load(*move_cells(PatternAccess::state(mask).cells, -corner_.x, -corner_.y));
  }

  [[nodiscard]] std::uint32_t deepest_pass() const noexcept {
    if (!context_.perturbation.empty()) return 1;
    const unsigned chosen = context_.options.pass_depth();
    return chosen != 0 ? std::min(chosen, BoardLayout::kHalo) : BoardLayout::kHalo;
  }

  DeviceBoard& own_board() {
    if (board_.use_count() > 1) board_ = std::make_shared<DeviceBoard>(*board_);
    return *board_;
  }

  /// Lets the host run one launch ahead, which keeps the device busy and a stop prompt.
  void keep_pace(std::shared_ptr<const DeviceEvent> launch) {
    if (const auto before = std::exchange(last_launch_, std::move(launch))) device_.wait(*before);
  }

  [[nodiscard]] std::uint64_t tiles_in_launch() const noexcept {
    return kTilesPerUnit * device_.facts().compute_units;
  }

  /// Returns false if it was stopped.
  bool step_into_spare(std::uint32_t depth, StopToken stop) {
    if (layout_.is_torus) board_->wrap();
    const std::uint32_t has_dead_edges = layout_.is_torus ? 0 : 1;
    for (std::uint64_t first = 0; first < layout_.tiles(); first += tiles_in_launch()) {
      if (stop.requested()) return false;
      const std::uint64_t tiles = std::min(tiles_in_launch(), layout_.tiles() - first);
      keep_pace(device_.launch(*program_, "step_tiles", tiles * layout_.items(), layout_.items(),
                               {board_->buffer(), spare_->buffer(), layout_.pitch, layout_.width,
                                layout_.height, has_dead_edges, layout_.columns, layout_.rows,
                                layout_.tiles_across, static_cast<std::uint32_t>(first), depth}));
    }
    return true;
  }

  /// Adds the noise and the fixed cells to the generation just made. Returns false if stopped.
  bool perturb_spare(StopToken stop) {
    const Perturbation& perturbation = context_.perturbation;
    if (perturbation.empty()) return true;
    const auto [first, second, third] = noise_keys(perturbation.noise_seed(), generation_);
    // The definition adds the keys to the word's number and to the row's.
    const std::array<std::uint32_t, 4> keys{first + static_cast<std::uint32_t>(corner_.x / 32),
                                            second + static_cast<std::uint32_t>(corner_.y), third,
                                            static_cast<std::uint32_t>(corner_.x % 32)};
    const std::array<std::uint64_t, 4> thresholds = noise_thresholds(perturbation);
    const auto buffer_of = [](const auto& board) { return board ? board->buffer() : nullptr; };
    const std::uint64_t band =
        ceil_div(std::min(tiles_in_launch() * kWordsInTile, kMostWordsInLaunch), layout_.words());
    for (std::uint64_t top = 0; top < layout_.height; top += band) {
      if (stop.requested()) return false;
      const std::uint64_t bottom = std::min<std::uint64_t>(top + band, layout_.height);
      keep_pace(
          spare_->launch("perturb", (bottom - top) * layout_.words(),
                         {perturbation.has_noise() ? board_->buffer() : nullptr,
                          buffer_of(kept_dead_), buffer_of(kept_alive_), keys, thresholds,
                          static_cast<std::uint32_t>(top), static_cast<std::uint32_t>(bottom)}));
    }
    return true;
  }

  Context& context_;
  const Device& device_;
  BoardLayout layout_;
  Dialect dialect_;
  std::uint64_t generation_;
  Point corner_;
  std::shared_ptr<const DeviceProgram> program_;
  std::shared_ptr<DeviceBoard> board_;
  std::shared_ptr<DeviceBoard> spare_;
  std::shared_ptr<const DeviceBoard> kept_dead_;
  std::shared_ptr<const DeviceBoard> kept_alive_;
  std::shared_ptr<const DeviceEvent> last_launch_;
};

}  // namespace
}  // namespace gpu

std::unique_ptr<Backend> make_gpu_backend(Context& context, const BackendStart& start) {
  return std::make_unique<gpu::GpuBackend>(context, start);
}

}  // namespace tilelife::detail
