#include "cells/fixed_cells.hpp"
#include "io/files.hpp"
#include "io/formats.hpp"
#include "mpi/pbm_file.hpp"
#include "mpi/through_root.hpp"
#include "platform/output_file.hpp"

namespace tilelife::mpi {

struct Checkpoint::State {
  /// Errors: bad_input unless the universe could be in this run.
  void require_in_run(const Universe& universe) const {
    if (universe.rule() == run.rule && universe.topology() == run.topology &&
        universe.generation() >= run.start_generation &&
        detail::perturbation_fields(universe.perturbation(), run.rule) == run.perturbation) {
      return;
    }
    throw Error(ErrorKind::bad_input,
                settings.about_file("the universe is not a state of the checkpoint's run"));
  }

  std::filesystem::path path;
  detail::FileSettings settings;
  detail::RunIdentity run;
  bool exists = false;
};

Checkpoint::Checkpoint(const std::filesystem::path& path, const Universe& start)
    : state_(std::make_shared<State>(
          State{.path = path,
                .settings = {.name = path},
                .run = {start.rule(), start.topology(), start.generation(), start.digest(),
                        detail::perturbation_fields(start.perturbation(), start.rule())}})) {
  detail::require_masks_given(start.perturbation());
  start.board_->ranks().on_root([&] {
    state_->settings.naming_file([&] { detail::OutputFile::probe_replaceable(path); });
    // Where it cannot be told, load() gives the reason; starting afresh could overwrite the file.
    std::error_code unknown;
    state_->exists = std::filesystem::exists(path, unknown) || unknown;
  });
  start.board_->ranks().broadcast(state_->exists);
}

bool Checkpoint::exists() const noexcept { return state_->exists; }

Universe Checkpoint::load(Universe start) const {
  state_->require_in_run(start);
  detail::mpi::SplitBoard& board = *start.board_;
  const detail::FileSettings& settings = state_->settings;
  const auto require_own = [&](const std::optional<detail::CheckpointHeader>& header) {
    settings.naming_file([&] { require_same_run(header, state_->run); });
  };
  if (const auto pbm = open_pbm_file(board.ranks(), state_->path, settings)) {
    require_own(pbm->header.checkpoint);
    board.restart_at(pbm->pattern.generation());
    read_pbm_file(board, *pbm, settings);
    return start;
  }
  detail::Contents contents;
  board.ranks().on_root([&] {
    contents = load_file(state_->path, settings);
    require_own(contents.checkpoint);
  });
  board.restart_at(broadcast_world(board.ranks(), contents.pattern).generation());
  scatter_cells(board, contents.pattern);
  return start;
}

void Checkpoint::save(const Universe& now) const {
  state_->require_in_run(now);
  const std::filesystem::path& path = state_->path;
  const detail::CheckpointHeader header{state_->run, now.generation(), now.digest()};
  detail::FileSettings settings = state_->settings;
  const std::string extension = detail::format_extension(path);
  const Format image = now.rule().states() == 2 ? Format::pbm : Format::pgm;
  settings.format = extension == ".rle" ? Format::rle : extension == ".mc" ? Format::mc : image;
  if (settings.format == Format::pbm && !detail::has_gzip_extension(path)) {
    write_pbm_file(*now.board_, path, header, settings);
  } else {
    settings.comment = checkpoint_comment(header);
    detail::mpi::lend_to_root(*now.board_,
                              [&](const Pattern& whole) { save_file(whole, path, settings); });
  }
  state_->exists = true;
}

}  // namespace tilelife::mpi
