#include "mpi/through_root.hpp"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "base/bits.hpp"
#include "cells/pattern_state.hpp"
#include "cells/states.hpp"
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

/// Moves cells to and from single planes of this rank's block, and cannot fail.
class BlockPlanes {
 public:
  explicit BlockPlanes(PackedCore* block) : block_(block) {
    if (block != nullptr) folder_.reserve(block->fold());
  }

  void read(std::size_t plane, const Rect& part, BitRows to) {
    BitSurface bits = surface_of(*block_, part, to);
    folder_.unfold(block_->board().plane(plane), within(*block_, part), bits);
  }

  /// Call the block's finish_edit() afterwards.
  void write(std::size_t plane, const Rect& part, BitRows from) {
    folder_.fold(surface_of(*block_, part, from), within(*block_, part),
                 block_->begin_edit().plane(plane));
  }

 private:
  PackedCore* block_;
  Folder folder_{nullptr};
};

/// Spans of one plane on their way from rank 0 to all: each as x, y, length and its words.
class SpanBroadcast {
 public:
  SpanBroadcast(SplitBoard& board, std::size_t plane)
      : board_(board), block_(board.block()), plane_(plane), words_(kBatchWords) {}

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

  void place(const RowSpan& span) noexcept {
    PackedCore* const block = board_.block();
    if (block == nullptr) return;
    const Rect part = block->area().intersection({span.x, span.y, span.end_x(), span.y + 1});
    if (part.empty()) return;
    block_.write(plane_, part,
                 {const_cast<std::uint8_t*>(bytes_of(span.words.data())), 0,
                  static_cast<std::size_t>(part.left - span.x)});
  }

  SplitBoard& board_;
  BlockPlanes block_;
  std::size_t plane_;
  std::vector<std::uint64_t> words_;
  std::size_t used_ = 0;
};

/// How rank 0 gets any rank's cells.
class CellService {
 public:
  explicit CellService(const SplitBoard& board)
      : board_(board), block_(board.block()), message_(kBatchWords) {}

  /// At most kBatchCells.
  void fetch(std::size_t plane, const Rect& area, BitRows to) {
    board_.partition().for_each_piece(area, [&](const Piece& piece) {
      const Rect& cells = piece.cells;
      if (piece.owner == 0) return block_.read(plane, cells, to.within(area, cells));
      send(piece.owner, {cells, plane});
      MPI_Recv(message_.data(), message_bytes(cells), MPI_BYTE, piece.owner, kReplyTag, handle(),
               MPI_STATUS_IGNORE);
      copy_rows(board_.context().kernels, to.within(area, cells), as_message(cells), cells);
    });
  }

  /// The other ranks' side: answers requests until dismiss().
  void serve() {
    for (Request wanted;;) {
      MPI_Recv(&wanted, sizeof wanted, MPI_BYTE, 0, kRequestTag, handle(), MPI_STATUS_IGNORE);
      if (wanted.cells.empty()) return;
      block_.read(wanted.plane, wanted.cells, as_message(wanted.cells));
      MPI_Send(message_.data(), message_bytes(wanted.cells), MPI_BYTE, 0, kReplyTag, handle());
    }
  }

  void dismiss() const {
    for (int rank = 1; rank < board_.ranks().size(); ++rank) send(rank, {});
  }

 private:
  struct Request {
    Rect cells;
    std::size_t plane = 0;
  };

  void send(int rank, const Request& wanted) const {
    MPI_Send(&wanted, sizeof wanted, MPI_BYTE, rank, kRequestTag, handle());
  }

  [[nodiscard]] MPI_Comm handle() const noexcept { return board_.ranks().handle(); }

  [[nodiscard]] BitRows as_message(const Rect& cells) noexcept {
    return {bytes_of(message_.data()), static_cast<std::size_t>(ceil_div(cells.width(), 8))};
  }

  static int message_bytes(const Rect& cells) noexcept {
    return static_cast<int>(ceil_div(cells.width(), 8) * cells.height());
  }

  const SplitBoard& board_;
  BlockPlanes block_;
  std::vector<std::uint64_t> message_;
};

/// The cells that are in any of the planes from `first` up to `end`, as rank 0 sees them. Only the
/// thread that may call MPI may visit them.
class RemoteCells final : public CellSet {
 public:
  RemoteCells(CellService& service, const Rect& live, std::size_t first, std::size_t end)
      : service_(service), live_(live), first_(first), end_(end) {}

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
        fetch(batch, words, pitch);
        for (std::int64_t row = 0; row < batch.height(); ++row) {
          visitor({x, y + row, std::span(words).subspan(pitch * row, pitch)});
        }
      }
    }
  }

 private:
  void fetch(const Rect& batch, std::vector<std::uint64_t>& words, std::size_t pitch) const {
    std::ranges::fill(words, 0);
    service_.fetch(first_, batch, {bytes_of(words.data()), 8 * pitch});
    for (std::size_t plane = first_ + 1; plane < end_; ++plane) {
      std::vector<std::uint64_t> more(words.size());
      service_.fetch(plane, batch, {bytes_of(more.data()), 8 * pitch});
      std::ranges::transform(words, more, words.begin(), std::bit_or());
    }
  }

  CellService& service_;
  Rect live_;
  std::size_t first_;
  std::size_t end_;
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
  const std::size_t planes = planes_for(board.context().rule.states());
  for (std::size_t plane = 0; plane < planes; ++plane) {
    std::optional<SpanBroadcast> spans;
    board.ranks().together([&] { spans.emplace(board, plane); });
    const auto send = [&] {
      const CellSet* const cells = plane_for(*PatternAccess::state(pattern).cells, plane, planes);
      if (cells == nullptr) return;
      cells->visit(cells->extent(), [&](const RowSpan& span) { spans->add(span); });
    };
    const auto flush_until_empty = [&] {
      while (spans->flush()) {
      }
    };
    lead_and_follow(board.ranks(), send, flush_until_empty, flush_until_empty);
  }
  if (board.block() != nullptr) board.block()->finish_edit();
  board.upload();
}

void lend_to_root(const SplitBoard& board, FunctionRef<void(const Pattern&)> use) {
  board.download();
  const Rect live = board.bounds();
  std::optional<CellService> service;
  board.ranks().together([&] { service.emplace(board); });
  const auto borrow = [&] {
    const std::size_t count = planes_for(board.context().rule.states());
    std::vector<SharedCells> planes;
    for (std::size_t i = 0; i < count; ++i) {
      planes.push_back(std::make_shared<RemoteCells>(*service, live, i, i + 1));
    }
    PatternState whole = PatternAccess::state(world_of(board));
    whole.cells =
        with_states(std::make_shared<RemoteCells>(*service, live, 0, count), std::move(planes));
    use(PatternAccess::make(std::move(whole)));
  };
  lead_and_follow(
      board.ranks(), borrow, [&] { service->dismiss(); }, [&] { service->serve(); });
}

}  // namespace tilelife::detail::mpi
