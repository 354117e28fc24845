#include "mpi/through_root.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/bits.hpp"
#include "cells/pattern_state.hpp"
#include "io/perturbation_comment.hpp"
#include "mpi/block_bits.hpp"

namespace tilelife::detail::mpi {
namespace {

constexpr int kRequestTag = 2;
constexpr int kReplyTag = 3;

/// The most that travels at once.
constexpr std::size_t kBatchWords = 1 << 15;
constexpr std::int64_t kBatchCells = 64 * kBatchWords;

/// Runs `lead` on rank 0 and `follow` on the rest, whom `dismiss` releases however `lead` ends.
void lead_and_follow(const Communicator& ranks, FunctionRef<void()> lead,
                     FunctionRef<void()> dismiss, FunctionRef<void()> follow) {
  ranks.together([&] {
    if (!ranks.is_root()) return follow();
    try {
      lead();
    } catch (...) {
      dismiss();
      throw;
    }
    dismiss();
  });
}

/// Spans of live cells on their way from rank 0 to all: each as x, y, length and its words.
class SpanBroadcast {
 public:
  explicit SpanBroadcast(SplitBoard& board) : board_(board), words_(kBatchWords) {}

  void add(const RowSpan& span) {
    for (std::size_t done = 0; done < span.words.size();) {
      if (used_ + kHeadWords >= words_.size()) flush();
      const auto part =
          span.words.subspan(done, std::min(span.words.size() - done, room() - kHeadWords));
      if (std::ranges::any_of(part, std::identity())) {
        words_[used_++] = static_cast<std::uint64_t>(span.x) + 64 * done;
        words_[used_++] = static_cast<std::uint64_t>(span.y);
        words_[used_++] = part.size();
        std::ranges::copy(part, &words_[used_]);
        used_ += part.size();
      }
      done += part.size();
    }
  }

  /// Collective. Returns whether there was anything.
  bool flush() {
    board_.ranks().broadcast(used_);
    MPI_Bcast(words_.data(), static_cast<int>(used_), MPI_UINT64_T, 0, board_.ranks().handle());
    for (std::size_t at = 0; at < used_; at += kHeadWords + words_[at + 2]) {
      place({static_cast<std::int64_t>(words_[at]), static_cast<std::int64_t>(words_[at + 1]),
             std::span(words_).subspan(at + kHeadWords, words_[at + 2])});
    }
    return std::exchange(used_, 0) != 0;
  }

 private:
  static constexpr std::size_t kHeadWords = 3;

  [[nodiscard]] std::size_t room() const noexcept { return words_.size() - used_; }

  void place(const RowSpan& span) const noexcept {
    PackedCore* const block = board_.block();
    if (block == nullptr) return;
    const Rect part = block->area().intersection({span.x, span.y, span.end_x(), span.y + 1});
    if (part.empty()) return;
    write_bits(*block, part,
               {const_cast<std::uint8_t*>(bytes_of(span.words.data())), 0,
                static_cast<std::size_t>(part.left - span.x)});
  }

  SplitBoard& board_;
  std::vector<std::uint64_t> words_;
  std::size_t used_ = 0;
};

/// Any rank's cells as rank 0 sees them. Only the thread that may call MPI may visit them.
class RemoteCells final : public CellSet {
 public:
  RemoteCells(const SplitBoard& board, const Rect& live)
      : board_(board), live_(live), message_(kBatchWords) {}

  [[nodiscard]] Rect extent() const noexcept override { return live_; }
  [[nodiscard]] std::uint64_t bytes_held() const noexcept override { return 8 * kBatchWords; }

  void visit(const Rect& window, SpanVisitor visitor) const override {
    const Rect area = window.intersection(live_);
    if (area.empty()) return;
    // A batch is some whole rows, or else a part of one.
    const std::int64_t left = area.left - area.left % 64;
    const std::int64_t width = std::min(round_up(area.right - left, 64), kBatchCells);
    const std::int64_t height = std::min(area.height(), kBatchCells / width);
    const auto pitch = static_cast<std::size_t>(width / 64);
    std::vector<std::uint64_t> words(pitch * height);
    for (std::int64_t y = area.top; y < area.bottom; y += height) {
      for (std::int64_t x = left; x < area.right; x += width) {
        const Rect batch{x, y, std::min(x + width, area.right), std::min(y + height, area.bottom)};
        std::ranges::fill(words, 0);
        fetch(batch, {bytes_of(words.data()), 8 * pitch});
        for (std::int64_t row = 0; row < batch.height(); ++row) {
          visitor({x, y + row, std::span(words).subspan(pitch * row, pitch)});
        }
      }
    }
  }

  /// The other ranks' side: answers requests until the empty one.
  void serve() const {
    for (Rect wanted;;) {
      MPI_Recv(&wanted, sizeof wanted, MPI_BYTE, 0, kRequestTag, handle(), MPI_STATUS_IGNORE);
      if (wanted.empty()) return;
      read_bits(*board_.block(), wanted, as_message(wanted));
      MPI_Send(message_.data(), message_bytes(wanted), MPI_BYTE, 0, kReplyTag, handle());
    }
  }

  void request(int rank, const Rect& wanted) const {
    MPI_Send(&wanted, sizeof wanted, MPI_BYTE, rank, kRequestTag, handle());
  }

 private:
  void fetch(const Rect& area, BitRows to) const {
    board_.partition().for_each_piece(area, [&](const Piece& piece) {
      const Rect& cells = piece.cells;
      if (piece.owner == 0) return read_bits(*board_.block(), cells, to.within(area, cells));
      request(piece.owner, cells);
      MPI_Recv(message_.data(), message_bytes(cells), MPI_BYTE, piece.owner, kReplyTag, handle(),
               MPI_STATUS_IGNORE);
      copy_rows(board_.context().kernels, to.within(area, cells), as_message(cells), cells);
    });
  }

  [[nodiscard]] MPI_Comm handle() const noexcept { return board_.ranks().handle(); }

  [[nodiscard]] BitRows as_message(const Rect& cells) const noexcept {
    return {bytes_of(message_.data()), static_cast<std::size_t>(ceil_div(cells.width(), 8))};
  }

  static int message_bytes(const Rect& cells) noexcept {
    return static_cast<int>(ceil_div(cells.width(), 8) * cells.height());
  }

  const SplitBoard& board_;
  Rect live_;
  mutable std::vector<std::uint64_t> message_;
};

}  // namespace

Pattern world_of(const SplitBoard& board) {
  return Pattern()
      .set_rule(board.context().rule)
      .set_topology(board.context().topology)
      .set_generation(board.generation())
      .set_perturbation(board.context().perturbation);
}

Pattern broadcast_world(const Communicator& ranks, const Pattern& pattern) {
  std::string rule = to_string(pattern.rule());
  std::string topology = to_string(pattern.topology());
  std::uint64_t generation = pattern.generation();
  std::string perturbation = perturbation_fields(pattern.perturbation(), pattern.rule());
  ranks.broadcast(perturbation);
  ranks.broadcast(rule);
  ranks.broadcast(topology);
  ranks.broadcast(generation);
  return Pattern()
      .set_rule(Rule(rule))
      .set_topology(Topology(topology))
      .set_generation(generation)
      .set_perturbation(parse_perturbation_fields(perturbation));
}

void scatter_cells(SplitBoard& board, const Pattern& pattern) {
  std::optional<SpanBroadcast> spans;
  board.ranks().together([&] { spans.emplace(board); });
  const auto send = [&] {
    const CellSet& cells = *PatternAccess::state(pattern).cells;
    cells.visit(cells.extent(), [&](const RowSpan& span) { spans->add(span); });
  };
  const auto flush_until_empty = [&] {
    while (spans->flush()) {
    }
  };
  lead_and_follow(board.ranks(), send, flush_until_empty, flush_until_empty);
  board.upload();
}

void lend_to_root(const SplitBoard& board, FunctionRef<void(const Pattern&)> use) {
  board.download();
  const Rect live = board.bounds();
  std::shared_ptr<const RemoteCells> cells;
  board.ranks().together([&] { cells = std::make_shared<RemoteCells>(board, live); });
  const auto borrow = [&] {
    PatternState whole = PatternAccess::state(world_of(board));
    whole.cells = cells;
    use(PatternAccess::make(std::move(whole)));
  };
  const auto dismiss = [&] {
    for (int rank = 1; rank < board.ranks().size(); ++rank) cells->request(rank, {});
  };
  lead_and_follow(board.ranks(), borrow, dismiss, [&] { cells->serve(); });
}

}  // namespace tilelife::detail::mpi
