// Chooses the way between a file and the ranks: MPI-IO for binary PBM, and rank 0 for the rest.

#include <limits>

#include "io/files.hpp"
#include "io/formats.hpp"
#include "mpi/pbm_file.hpp"
#include "mpi/through_root.hpp"
#include "platform/output_file.hpp"

namespace tilelife::mpi {

using detail::FileSettings;
using detail::mpi::Communicator;
using detail::mpi::SplitBoard;
using detail::mpi::SplitSettings;

namespace {

/// `read` is tilelife::load() from some source.
std::unique_ptr<SplitBoard> load_on_root(Communicator ranks,
                                         detail::FunctionRef<Pattern(Format*)> read,
                                         const Options& options, const SplitOptions& split,
                                         Format* format_read) {
  Pattern pattern;
  Format format = Format::automatic;
  ranks.on_root([&] { pattern = read(&format); });
  ranks.broadcast(format);
  if (format_read != nullptr) *format_read = format;
  const Pattern world = broadcast_world(ranks, pattern);
  auto board =
      std::make_unique<SplitBoard>(std::move(ranks), world, options, SplitSettings::of(split));
  scatter_cells(*board, pattern);
  board->set_perturbation(world.perturbation());
  return board;
}

/// The cap keeps a file from being too big to read back, but the ranks have more than one's memory.
FileOptions without_cap(FileOptions options) {
  return options.set_max_memory(std::numeric_limits<std::uint64_t>::max());
}

}  // namespace

Universe Universe::load(MPI_Comm communicator, const std::filesystem::path& path,
                        const FileOptions& file, const Options& options, const SplitOptions& split,
                        Format* format_read) {
  Communicator ranks(communicator);
  const FileSettings settings = FileSettings::of(without_cap(file), path);
  const bool may_be_pbm = settings.format == Format::automatic || settings.format == Format::pbm;
  if (const auto pbm = may_be_pbm ? open_pbm_file(ranks, path, settings) : std::nullopt) {
    Universe universe(std::make_unique<SplitBoard>(std::move(ranks), pbm->pattern, options,
                                                   SplitSettings::of(split)));
    read_pbm_file(*universe.board_, *pbm, settings);
    universe.set_perturbation(pbm->pattern.perturbation());
    if (format_read != nullptr) *format_read = Format::pbm;
    return universe;
  }
  const auto read = [&](Format* format) { return tilelife::load(path, file, format); };
  return Universe(load_on_root(std::move(ranks), read, options, split, format_read));
}

Universe Universe::load(MPI_Comm communicator, std::istream& in, const FileOptions& file,
                        const Options& options, const SplitOptions& split, Format* format_read) {
  const auto read = [&](Format* format) { return tilelife::load(in, file, format); };
  return Universe(load_on_root(Communicator(communicator), read, options, split, format_read));
}

void Universe::save(const std::filesystem::path& path, const FileOptions& options) const {
  const Communicator& ranks = board_->ranks();
  const FileSettings settings = FileSettings::of(options, path);
  bool in_parallel = false;
  ranks.on_root([&] {
    in_parallel = check_destination(path, options) == Format::pbm && rule().states() == 2 &&
                  !settings.compressed && !detail::has_gzip_extension(path) &&
                  !detail::OutputFile::is_stream(path);
    if (in_parallel) warn_of_matrix_losses(world_of(*board_), Format::pbm, settings);
  });
  ranks.broadcast(in_parallel);
  if (in_parallel) return write_pbm_file(*board_, path, std::nullopt, settings);
  detail::mpi::lend_to_root(*board_,
                            [&](const Pattern& whole) { tilelife::save(whole, path, options); });
}

void Universe::save(std::ostream& out, const FileOptions& options) const {
  detail::mpi::lend_to_root(*board_,
                            [&](const Pattern& whole) { tilelife::save(whole, out, options); });
}

}  // namespace tilelife::mpi
