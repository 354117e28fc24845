#include "tilelife/checkpoint.hpp"

#include "base/memory_cap.hpp"
#include "cells/bitmap.hpp"
#include "cells/digest.hpp"
#include "cells/fixed_cells.hpp"
#include "cells/quadtree/quadtree.hpp"
#include "cells/queries.hpp"
#include "io/files.hpp"
#include "io/formats.hpp"
#include "platform/output_file.hpp"

namespace tilelife {
namespace detail {
namespace {

/// PBM is written at the speed of the disk, so it is worth having even where RLE is much shorter.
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
  const bool fits_pbm =
      now.topology().is_bounded() && Bitmap::bytes_needed(board.right, board.bottom) <= cap.bytes();
  if (fits_pbm && (extension == ".pbm" || is_dense(now))) return Format::pbm;
  return tree != nullptr ? Format::mc : Format::rle;
}

std::uint64_t digest_with_fixed_cells(const Pattern& start, const Perturbation& perturbation,
                                      const MemoryCap& cap) {
  if (!perturbation.has_fixed_cells()) return start.digest();
  const Rect board = cells_of(start.topology());
  cap.require(Bitmap::bytes_needed(board.right, board.bottom), "the board with its fixed cells");
  Bitmap cells(board.right, board.bottom);
  cells.paint(*PatternAccess::state(start).cells, board);
  hold_fixed_cells(perturbation, {}, cells);
  return digest_of(cells, kPlane);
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
  Perturbation perturbation;  // With the masks, which the file lacks.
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
                    detail::perturbation_fields(perturbation)},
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
      detail::perturbation_fields(detail::place_masks(now.perturbation(), run.topology)) !=
          run.perturbation) {
    throw Error(ErrorKind::bad_input,
                settings.about_file("the pattern is not a later state of the checkpoint's run"));
  }
  save_file(now, state_->path, as_checkpoint(settings, now, run, state_->path));
}

}  // namespace tilelife
