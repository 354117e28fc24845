#include "mpi/pbm_file.hpp"

#include <algorithm>
#include <fstream>
#include <vector>

#include "base/bits.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "io/files.hpp"
#include "io/text/tokens.hpp"
#include "mpi/block_bits.hpp"
#include "mpi/shared_file.hpp"
#include "mpi/through_root.hpp"
#include "platform/output_file.hpp"

namespace tilelife::detail::mpi {
namespace {

namespace fs = std::filesystem;

/// Where a rectangle that starts on a whole byte lies in the file, as runs of adjacent bytes.
class FileRuns {
 public:
  FileRuns(std::uint64_t first_row, std::int64_t board_width, const Rect& area) noexcept
      : area_(area),
        pitch_(static_cast<std::uint64_t>(ceil_div(board_width, 8))),
        start_(first_row + static_cast<std::uint64_t>(area.left / 8)),
        row_bytes_(static_cast<std::size_t>(ceil_div(area.width(), 8))) {
    // Long enough for a parallel file system, but small beside the block.
    const std::size_t run_bytes =
        std::clamp<std::size_t>(row_bytes_ * area.height() / 64, 64 << 10, 64 << 20);
    if (row_bytes_ == pitch_) rows_ = static_cast<std::int64_t>(ceil_div(run_bytes, row_bytes_));
  }

  [[nodiscard]] std::size_t row_bytes() const noexcept { return row_bytes_; }

  /// Calls `take(rows, offset, bytes)` for each run, with room for its bytes in whole words.
  template <class Take>
  void for_each(const Take& take) const {
    std::vector<std::uint64_t> words(ceil_div(row_bytes_ * std::min(rows_, area_.height()), 8));
    for (std::int64_t y = area_.top; y < area_.bottom; y += rows_) {
      const Rect rows{area_.left, y, area_.right, std::min(y + rows_, area_.bottom)};
      take(rows, start_ + pitch_ * y,
           std::span(bytes_of(words.data()), row_bytes_ * rows.height()));
    }
  }

 private:
  Rect area_;
  std::uint64_t pitch_;
  std::uint64_t start_;
  std::size_t row_bytes_;
  std::int64_t rows_ = 1;
};

void flip_bit_order(std::span<std::uint8_t> run) noexcept {
  reverse_bits_in_bytes({reinterpret_cast<std::uint64_t*>(run.data()), ceil_div(run.size(), 8)});
}

/// Unlike other cell sets, this one may be visited only by the thread that may call MPI.
class CellsInFile final : public CellSet {
 public:
  CellsInFile(fs::path path, std::uint64_t first_row, const Rect& board)
      : path_(std::move(path)), first_row_(first_row), board_(board) {}

  [[nodiscard]] Rect extent() const noexcept override { return board_; }

  void visit(const Rect& window, SpanVisitor visitor) const override {
    Rect area = window.intersection(board_);
    if (area.empty()) return;
    area.left -= area.left % 8;
    const auto width = static_cast<std::size_t>(area.width());
    std::vector<std::uint64_t> row(ceil_div(width, 64));
    if (!file_) file_.emplace(path_, SharedFile::Use::read);
    const FileRuns runs(first_row_, board_.right, area);
    runs.for_each([&](const Rect& rows, std::uint64_t offset, std::span<std::uint8_t> run) {
      file_->read(offset, run);
      flip_bit_order(run);
      for (std::int64_t y = rows.top; y < rows.bottom; ++y) {
        copy_bits(bytes_of(row.data()), 0, &run[runs.row_bytes() * (y - rows.top)], 0, width);
        visitor({area.left, y, row});
      }
    });
  }

 private:
  fs::path path_;
  std::uint64_t first_row_;
  Rect board_;
  mutable std::optional<SharedFile> file_;  // A block is read in many visits.
};

std::string read_some(std::ifstream& file, std::uint64_t offset) {
  constexpr std::size_t kLongestComments = 1 << 18;
  std::string text(kLongestComments, '\0');
  file.clear();
  file.seekg(static_cast<std::streamoff>(offset)).read(text.data(), std::ssize(text));
  text.resize(static_cast<std::size_t>(file.gcount()));
  return text;
}

/// The header's bytes, once the file is known to end with its rows; empty for any other format.
std::string read_checked_header(const fs::path& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return {};  // A look at a pipe would eat its start.
  std::ifstream file(path, std::ios::binary);
  std::string head = read_some(file, 0);
  std::string_view rest = head;
  const std::optional<PbmHeader> header =
      rest.starts_with("P4") ? cut_pbm_header(rest) : std::nullopt;
  if (!header) return {};
  const bool may_end_in_crlf =
      rest.starts_with('\n') && head[head.size() - rest.size() - 1] == '\r';
  head.resize(head.size() - rest.size());

  const std::uint64_t pitch = ceil_div(header->width, 8);
  const std::uint64_t rows = (fs::file_size(path, error) - head.size()) / pitch;
  std::string fault;
  if (rows < header->height) {
    fault = fmt::format("the file ends after {} of its {} rows", rows, header->height);
  } else if (const std::string tail = read_some(file, head.size() + pitch * header->height);
             may_end_in_crlf && !tail.empty()) {
    fault = "the header ends in CRLF, which shifts the pixels; write the image in binary mode";
  } else if (starts_like_image(trim_front(tail))) {
    return {};  // Rank 0 reads the first image, and warns of the others.
  } else if (!std::ranges::all_of(tail, is_white_space)) {
    fault = fmt::format("the file goes on after its {} rows", header->height);
  }
  if (fault.empty()) return head;
  if (header->checkpoint) refuse_damaged_checkpoint(fault);
  throw Error(ErrorKind::bad_input, fault);
}

void write_block(const SplitBoard& board, const fs::path& path, std::uint64_t first_row,
                 bool inverted) {
  PackedCore& block = *board.block();
  const SharedFile file(path, SharedFile::Use::write);
  const FileRuns runs(first_row, cells_of(board.context().topology).right, block.area());
  const auto last_cells = static_cast<std::uint8_t>(low_bits((block.area().width() - 1) % 8 + 1));
  runs.for_each([&](const Rect& rows, std::uint64_t offset, std::span<std::uint8_t> run) {
    read_bits(block, rows, {run.data(), runs.row_bytes()});
    if (inverted) {
      for (std::uint8_t& byte : run) byte = static_cast<std::uint8_t>(~byte);
    }
    for (std::size_t end = run.size(); end != 0; end -= runs.row_bytes())
      run[end - 1] &= last_cells;
    flip_bit_order(run);
    file.write(offset, run);
  });
  file.sync();
}

}  // namespace

std::optional<PbmFile> open_pbm_file(const Communicator& ranks, const fs::path& path,
                                     const FileSettings& settings) {
  std::string head;
  ranks.on_root([&] { head = settings.naming_file([&] { return read_checked_header(path); }); });
  ranks.broadcast(head);
  std::optional<PbmFile> file;
  const auto describe = [&] {
    std::string_view text = head;
    const std::optional<PbmHeader> header = cut_pbm_header(text);
    if (!header) return;
    const Rect board = cells_of(Topology(Boundary::dead, header->width, header->height));
    const auto cells = std::make_shared<CellsInFile>(path, head.size(), board);
    file = {*header, interpret_pbm(*header, cells, settings)};
  };
  ranks.together([&] { settings.naming_file(describe); });
  return file;
}

void read_pbm_file(SplitBoard& board, const PbmFile& file, const FileSettings& settings) {
  const CellSet& cells = *PatternAccess::state(file.pattern).cells;
  board.ranks().together([&] {
    PackedCore* const block = board.block();
    if (block == nullptr) return;
    // On this thread alone, since reading the cells calls MPI.
    const auto own = move_cells(borrowed(cells), -block->area().left, -block->area().top);
    settings.naming_file([&] { block->combine(Operation::bit_or, *own, /*on_this_thread=*/true); });
  });
  board.upload();
  if (const std::optional<CheckpointHeader>& checkpoint = file.header.checkpoint) {
    const Rect image = cells.extent();  // It may have been centred on a larger board.
    const std::uint64_t digest = board.digest({image.left, image.top});
    settings.naming_file([&] { require_digest(*checkpoint, digest); });
  }
}

// Rank 0 makes a new file beside the old one, and renames it only after every block is on the disk.
void write_pbm_file(const SplitBoard& board, const fs::path& path,
                    const std::optional<CheckpointHeader>& checkpoint,
                    const FileSettings& settings) {
  const Communicator& ranks = board.ranks();
  const Topology& topology = board.context().topology;
  const auto comment =
      checkpoint ? std::nullopt : PerturbationComment::of(world_of(board), Format::pbm);
  const std::string header =
      format_pbm_header({topology.width(), topology.height(), checkpoint, comment});
  std::optional<OutputFile> output;
  std::string temporary;
  const auto create = [&] {
    output.emplace(path).require_room(Uint128{ceil_div(topology.width(), 8)} * topology.height());
    output->write(header);
    temporary = fs::absolute(output->share());
  };
  ranks.on_root([&] { settings.naming_file(create); });
  ranks.broadcast(temporary);
  board.download();
  ranks.together([&] {
    if (board.block() == nullptr) return;
    settings.naming_file([&] { write_block(board, temporary, header.size(), settings.inverted); });
  });
  ranks.on_root([&] { settings.naming_file([&] { output->commit(); }); });
}

}  // namespace tilelife::detail::mpi
