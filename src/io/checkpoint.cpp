#include "tilelife/checkpoint.hpp"

#include "base/memory_cap.hpp"
#include "cells/bitmap.hpp"
#include "cells/digest.hpp"
#include "cells/fixed_cells.hpp"
#include "cells/quadtree/quadtree.hpp"
#include "cells/queries.hpp"
#include "cells/states.hpp"
#include "io/files.hpp"
#include "io/formats.hpp"
#include "platform/output_file.hpp"

namespace tilelife {
namespace detail {
namespace {

/// An image is written at the speed of the disk, so it is worth having even where RLE is much
/// shorter.
bool is_dense(const Pattern& board) {
  constexpr Uint128 kSmallBoard = 1 << 24;
  constexpr Uint128 kMostCellsPerLiveCell = 1024;
  const PatternState& state = PatternAccess::state(board);
  const Uint128 cells = Uint128{state.topology.width()} * state.topology.height();
  return cells <= kSmallBoard || cells / kMostCellsPerLiveCell <= count_live(*state.cells, kPlane);
}

/// The extension is followed where its format can hold the state, so that other tools open it.
Format checkpoint_format(const Pattern& now, const std::filesystem::path& path,
                         const MemoryCap& cap) {
  const std::string extension = format_extension(path);
  const Quadtree* const tree = PatternAccess::state(now).cells->as_quadtree();
  // A quadtree may hold far more cells than any other format can spell out.
  if (extension == ".mc" ||
      (tree != nullptr && tree->expanded_leaves() > cap.bytes() / sizeof(Leaf)))
    return Format::mc;
  if (extension == ".rle") return Format::rle;
  const Rect board = cells_of(now.topology());
  const bool fits_image =
      now.topology().is_bounded() && Bitmap::bytes_needed(board.right, board.bottom) <= cap.bytes();
  const Format image = now.rule().states() > 2 ? Format::pgm : Format::pbm;
  if (fits_image && (extension == format_info(image).extension || is_dense(now))) return image;
  return tree != nullptr ? Format::mc : Format::rle;
}

std::uint64_t digest_with_fixed_cells(const Pattern& start, const Perturbation& perturbation,
                                      const MemoryCap& cap) {
  if (!perturbation.has_fixed_cells()) return start.digest();
  const Rect board = cells_of(start.topology());
  const std::size_t planes = start.rule().states() > 2 ? planes_for(start.rule().states()) : 0;
  cap.require(Bitmap::bytes_needed(board.right, board.bottom) * (planes + 1),
              "the board with its fixed cells");
  const SharedCells& own = PatternAccess::state(start).cells;
  const SharedCells alive = PatternAccess::state(perturbation.keep_alive()).cells;
  // Every fixed cell is cleared, and then those in `set` are set.
  const auto held = [&](const CellSet* cells, const CellSet* set) {
    auto bitmap = std::make_shared<Bitmap>(board.right, board.bottom);
    if (cells != nullptr) bitmap->paint(*cells, board);
    hold_fixed_cells(Perturbation().set_keep_dead(perturbation.keep_alive()), {}, *bitmap);
    const Pattern mask =
        set != nullptr ? PatternAccess::make({.cells = borrowed(*set)}) : Pattern();
    hold_fixed_cells(Perturbation(perturbation).set_keep_alive(mask), {}, *bitmap);
    return bitmap;
  };
  std::vector<SharedCells> states;
  for (std::size_t i = 0; i < planes; ++i) {
    states.push_back(held(plane_for(*own, i, planes), plane_for(*alive, i, planes)));
  }
  return digest_of(*with_states(held(own.get(), alive.get()), std::move(states)), kPlane);
}

}  // namespace

FileSettings as_checkpoint(FileSettings settings, const Pattern& now, const RunIdentity& run,
                           const std::filesystem::path& path) {
  settings.format = checkpoint_format(now, path, settings.cap);
  settings.comment =
      checkpoint_comment({.run = run, .generation = now.generation(), .digest = now.digest()});
  return settings;
}

}  // namespace detail

struct Checkpoint::State {
  std::filesystem::path path;
  detail::FileSettings settings;
  detail::RunIdentity run;
  Perturbation perturbation;  // With the masks and fields, which the file lacks.
};

Checkpoint::Checkpoint(const std::filesystem::path& path, const Pattern& start,
                       const FileOptions& options) {
  const Perturbation perturbation = detail::place_masks(start.perturbation(), start.topology());
  detail::require_masks_given(perturbation);
  detail::require_perturbable(perturbation, start.topology(), start.rule());
  const auto given = detail::FileSettings::of(options, path);
  given.naming_file([&] { detail::OutputFile::probe_replaceable(path); });
  state_ = std::make_shared<const State>(
      State{.path = path,
            .settings = {.name = given.name, .cap = given.cap},
            .run = {start.rule(), start.topology(), start.generation(),
                    detail::digest_with_fixed_cells(start, perturbation, given.cap),
                    detail::perturbation_fields(perturbation, start.rule())},
            .perturbation = perturbation});
}

bool Checkpoint::exists() const {
  std::error_code error;
  // Where it cannot be told, load() gives the reason; starting afresh could overwrite the file.
  return std::filesystem::exists(state_->path, error) || error;
}

Pattern Checkpoint::load() const {
  detail::Contents contents = detail::load_file(state_->path, state_->settings);
  state_->settings.naming_file([&] { require_same_run(contents.checkpoint, state_->run); });
  return contents.pattern.set_perturbation(state_->perturbation);
}

void Checkpoint::save(const Pattern& now) const {
  const detail::RunIdentity& run = state_->run;
  const detail::FileSettings& settings = state_->settings;
  if (now.rule() != run.rule || now.topology() != run.topology ||
      now.generation() < run.start_generation ||
      detail::perturbation_fields(detail::place_masks(now.perturbation(), run.topology),
                                  run.rule) != run.perturbation) {
    throw Error(ErrorKind::bad_input,
                settings.about_file("the pattern is not a later state of the checkpoint's run"));
  }
  save_file(now, state_->path, as_checkpoint(settings, now, run, state_->path));
}

}  // namespace tilelife
