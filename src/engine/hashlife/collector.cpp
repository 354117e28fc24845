// Most results are used by their neighbours at once and never again. So when the store is large,
// the collector keeps only those that have proved useful, and those that took much work.

#include "engine/hashlife/collector.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace tilelife::detail {
namespace {

/// Below this, the store only grows. Collecting any sooner doubles the work on large machines,
/// whose parts come back to an earlier state only after a long time.
constexpr std::uint64_t kSmallStoreBytes = std::uint64_t{320} << 20;

/// A run in short leaps leaves a trail of squares behind. Unless they are used again, its store
/// stays within this many times the pattern's own size, or else a size that a cache can hold.
constexpr double kMostTrail = 1024;
constexpr double kLeastTrailBytes = 2 << 20;

/// Below this, a store is indexed before another thread could start.
constexpr std::uint64_t kTinyStoreBytes = std::uint64_t{2} << 20;

/// Results at least this far ahead are few, and slow to find again.
constexpr unsigned kLog2CostlyStride = 12;

enum class Keep { costly_and_useful, useful, needed };

/// The squares that are to stay.
class Marks {
 public:
  explicit Marks(NodeStore& store)
      : leaves(store.leaves.capacity()), nodes(store.nodes.capacity()), store_(store) {
    leaves.insert(0);
    nodes.insert(0);
  }

  void add_with_result(Ref square) {
    add(square);
    if (const Memo& memo = store_.nodes[square].memo; memo.has_result()) add(memo.result);
  }

  [[nodiscard]] bool contains(Ref ref) const {
    return (ref & kLeafBit) != 0 ? leaves.contains(ref & ~kLeafBit) : nodes.contains(ref);
  }

  IndexSet leaves;
  IndexSet nodes;

 private:
  void add(Ref ref) {
    if ((ref & kLeafBit) != 0) {
      leaves.insert(ref & ~kLeafBit);
    } else if (nodes.insert(ref)) {
      for (const Ref part : store_.quarters(ref).refs) add(part);
    }
  }

  NodeStore& store_;
};

std::optional<Marks> mark(NodeStore& store, std::span<const Ref> needed, Keep keep,
                          StopToken stop) {
  Marks marks(store);
  const unsigned least_stride =
      keep == Keep::costly_and_useful ? Memo::kUnderWay + 1 + 2 * kLog2CostlyStride : 256;
  const IndexSet& taken = store.nodes.taken();
  // In the order of their making, so that each finds most of its parts marked already.
  for (std::size_t word = 0; keep != Keep::needed && word < taken.words.size(); ++word) {
    if (word % 1024 == 0 && stop.requested()) return std::nullopt;
    taken.for_each(word, word + 1, [&](Ref square) {
      const Memo& memo = store.nodes[square].memo;
      if (memo.uses == Memo::kManyUses || memo.stride >= least_stride)
        marks.add_with_result(square);
    });
  }
  for (const Ref square : needed) marks.add_with_result(square);
  return marks;
}

void sweep(NodeStore& store, Marks& marks) noexcept {
  marks.nodes.for_each(0, marks.nodes.words.size(), [&](Ref square) {
    Memo& memo = store.nodes[square].memo;
    if (!memo.has_result() || !marks.contains(memo.result)) memo = {};
    memo.uses = Memo::kManyUses - 1;  // Its neighbours are done, so the next use is a real one.
  });
  store.leaves.keep_only(std::move(marks.leaves));
  store.nodes.keep_only(std::move(marks.nodes));
}

/// Numbers of leaves and of nodes.
struct Amounts {
  double leaves;
  double nodes;

  [[nodiscard]] double bytes() const {
    return leaves * InternTable<Leaf>::kBytesPerItem + nodes * InternTable<Node>::kBytesPerItem;
  }
};

Amounts amounts(std::size_t leaves, std::size_t nodes) {
  return {static_cast<double>(leaves), static_cast<double>(nodes)};
}

Amounts capacity_of(const NodeStore& store) {
  return amounts(store.leaves.capacity(), store.nodes.capacity());
}

/// The capacity that leaves about `free_bytes` beside what is `live`, divided as what is `used` is,
/// so that both tables fill at the same time. It is never less than the store has.
Amounts wanted_capacity(const NodeStore& store, Amounts live, Amounts used, double free_bytes) {
  const Amounts present = capacity_of(store);
  const double scale = free_bytes / used.bytes();
  return {std::max({present.leaves, live.leaves + scale * used.leaves, 1.5 * live.leaves}),
          std::max({present.nodes, live.nodes + scale * used.nodes, 1.5 * live.nodes})};
}

/// As much of the way from the store's capacity to `wanted` as its cap allows, in the steps by
/// which tables grow.
Amounts affordable_capacity(const NodeStore& store, Amounts wanted) {
  const Amounts present = capacity_of(store);
  const double spare = std::max(0.0, static_cast<double>(store.most_bytes()) - present.bytes());
  const double extra = wanted.bytes() - present.bytes();
  const double share = extra > spare ? spare / extra : 1;
  const auto between = [&](double from, double to) {
    return std::min<double>(std::floor((from + share * (to - from)) / 64) * 64,
                            InternTable<Node>::kMostItems);
  };
  return {between(present.leaves, wanted.leaves), between(present.nodes, wanted.nodes)};
}

void grow(NodeStore& store, Amounts capacity) {
  store.leaves.grow(static_cast<std::size_t>(capacity.leaves));
  store.nodes.grow(static_cast<std::size_t>(capacity.nodes));
}

bool dwarfs_pattern(NodeStore& store, std::span<const Ref> needed) {
  const auto bytes = static_cast<double>(store.bytes_held());
  if (bytes < kLeastTrailBytes) return false;
  Marks marks(store);
  for (const Ref square : needed) marks.add_with_result(square);
  return bytes > kMostTrail * amounts(marks.leaves.size(), marks.nodes.size()).bytes();
}

}  // namespace

Room make_room(NodeStore& store, std::span<const Ref> needed, Filling filling, StopToken stop) {
  const bool pressed = filling == Filling::within_leap;
  const bool is_trail = filling == Filling::over_many_leaps && dwarfs_pattern(store, needed);
  const Amounts used = amounts(store.leaves.taken().size(), store.nodes.taken().size());
  const auto cap = static_cast<double>(store.most_bytes());
  if (store.bytes_held() < kSmallStoreBytes && !is_trail) {
    const double growth = store.bytes_held() < kTinyStoreBytes ? 3 : 1;
    const Amounts larger = wanted_capacity(store, used, used, growth * capacity_of(store).bytes());
    if (larger.bytes() < cap / 2) {
      grow(store, affordable_capacity(store, larger));
      return Room::ample;
    }
  }

  for (const Keep keep : {Keep::costly_and_useful, Keep::useful, Keep::needed}) {
    if (is_trail && keep == Keep::costly_and_useful) continue;
    std::optional<Marks> marks = mark(store, needed, keep, stop);
    if (!marks) return Room::ample;
    const Amounts live = amounts(marks->leaves.size(), marks->nodes.size());
    const double spare = (pressed ? 1.25 : 1) * capacity_of(store).bytes() - live.bytes();
    const Amounts wanted = wanted_capacity(store, live, used, std::max(spare, 1.5 * live.bytes()));
    const Amounts capacity = affordable_capacity(store, wanted);
    const double fullness = std::max(live.leaves / capacity.leaves, live.nodes / capacity.nodes);
    if (fullness > 0.7 && keep != Keep::needed) continue;

    sweep(store, *marks);
    marks.reset();
    const std::uint64_t bytes_before = store.bytes_held();
    grow(store, capacity);
    if (fullness > 0.85) return Room::scarce;
    const bool is_stuck = pressed && store.bytes_held() == bytes_before;
    return wanted.bytes() > cap || is_stuck ? Room::capped : Room::ample;
  }
  return Room::scarce;
}

bool index_store(NodeStore& store, const Executor& executor, StopToken stop) {
  if (store.leaves.indexed() && store.nodes.indexed()) return true;
  store.leaves.begin_indexing();
  store.nodes.begin_indexing();
  const unsigned threads = store.bytes_held() < kTinyStoreBytes ? 1 : executor.threads();
  store.leaves.admit_workers(threads);
  store.nodes.admit_workers(threads);
  executor.run(threads, [&](std::size_t /*task*/, unsigned /*slot*/) {
    while (!stop.requested() && (store.leaves.index_some() || store.nodes.index_some())) {
    }
  });
  return store.leaves.indexed() && store.nodes.indexed();
}

}  // namespace tilelife::detail
