#pragma once

// Binary PBM files, of which each rank reads or writes its own block. All here is collective.

#include <cstdint>
#include <filesystem>
#include <optional>

#include "io/pbm_header.hpp"
#include "io/settings.hpp"
#include "mpi/split_board.hpp"

namespace tilelife::detail::mpi {

struct PbmFile {
  PbmHeader header;

  /// What tilelife::load() would return, but each visit to its cells reads them from the file.
  Pattern pattern;
};

/// Nothing unless `path` is a regular file in binary PBM. Errors: those of tilelife::load().
std::optional<PbmFile> open_pbm_file(const Communicator& ranks, const std::filesystem::path& path,
                                     const FileSettings& settings);

/// Fills a dead board, and checks the digest of a checkpoint.
void read_pbm_file(SplitBoard& board, const PbmFile& file, const FileSettings& settings);

/// Replaces `path`, which is no stream, whole or not at all.
void write_pbm_file(const SplitBoard& board, const std::filesystem::path& path,
                    const std::optional<CheckpointHeader>& checkpoint,
                    const FileSettings& settings);

}  // namespace tilelife::detail::mpi
