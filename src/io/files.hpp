#pragma once

// load() and save() as checkpoints and MPI ranks need them.

#include <filesystem>
#include <optional>

#include "cells/cell_set.hpp"
#include "io/pbm_header.hpp"
#include "io/settings.hpp"

namespace tilelife::detail {

struct Contents {
  Format format = Format::automatic;
  Pattern pattern;
  std::optional<CheckpointHeader> checkpoint;  ///< Already checked against the cells.
};

Contents load_file(const std::filesystem::path& path, const FileSettings& given);
Contents load_stream(std::istream& in, const FileSettings& settings);
Rule load_rule_file(const std::filesystem::path& path, const FileSettings& settings);

/// What load() makes of a binary PBM file whose rows `cells` stand for. Reads no cells.
Pattern interpret_pbm(const PbmHeader& header, std::shared_ptr<const CellSet> cells,
                      const FileSettings& settings);

void save_file(const Pattern& pattern, const std::filesystem::path& path, FileSettings settings);

void save_stream(const Pattern& pattern, std::ostream& out, const FileSettings& settings);

/// `settings` with the format and the header that make the file a checkpoint of `run`.
FileSettings as_checkpoint(FileSettings settings, const Pattern& now, const RunIdentity& run,
                           const std::filesystem::path& path);

/// Warns as save() would of what a matrix format loses of a bounded board. Reads no cells.
void warn_of_matrix_losses(const Pattern& board, Format format, const FileSettings& settings);

}  // namespace tilelife::detail
