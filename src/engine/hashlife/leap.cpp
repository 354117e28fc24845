#include "engine/hashlife/leap.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace tilelife::detail {
namespace {

constexpr int kRegisterLevel = kLeafLevel + 1;

/// Smaller squares take less time than telling other threads about them.
constexpr int kLeastClaimedLevel = kRegisterLevel + 2;

/// Smaller squares are finished before anyone could miss them.
constexpr int kLeastPolledLevel = kRegisterLevel + 3;

/// Calls visit(the quarters) for the four ways to take 2 x 2 from each 3 x 3.
template <class Visit>
void for_each_four(std::span<const Ref> nines, const Visit& visit) {
  for (std::size_t first = 0; first < nines.size(); first += 9) {
    for (const std::size_t corner : {0, 1, 3, 4}) {
      const Ref* const square = &nines[first + corner];
      visit(Quarters{square[0], square[1], square[3], square[4]});
    }
  }
}

/// A vector on the stack.
template <class T, std::size_t kPerSquare>
class Batch {
 public:
  void add(const T& item) { items_[size_++] = item; }

  /// Without a branch.
  void add_if(bool is_wanted, const T& item) {
    items_[size_] = item;
    size_ += is_wanted ? 1 : 0;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<T> all() { return {items_.data(), size_}; }

  std::span<T> resize(std::size_t size) {
    size_ = size;
    return all();
  }

 private:
  std::array<T, kPerSquare * kMostSquaresAtOnce> items_;
  std::size_t size_ = 0;
};

/// A member that returns false has been interrupted.
class Leaper {
 public:
  Leaper(Leap& leap, unsigned worker, std::vector<Ref>& unfinished)
      : leap_(leap), store_(leap.store), worker_(worker), unfinished_(unfinished) {}

  void report_work() const {
    leap_.squares_split += squares_split_;
    leap_.leaves_made += leaves_made_;
    leap_.leaf_generations += leaf_generations_;
  }

  bool find_results(std::span<const Ref> squares, int level, std::span<Ref> results) {
    const std::uint8_t stride = stride_at(level);
    Node* const nodes = &store_.nodes[kEmpty];  // The store does not move during a leap.
    Batch<std::uint16_t, 9> unknown;
    for (std::size_t i = 0; i < squares.size(); ++i) {
      unknown.add_if(!recall(nodes, squares[i], stride, results[i]), static_cast<std::uint16_t>(i));
    }
    if (unknown.size() == 0) return true;
    // Half the threads work backwards, and so meet the others late.
    if (worker_ % 2 == 1) std::ranges::reverse(unknown.all());

    const bool is_contested = leap_.is_shared && level >= kLeastClaimedLevel;
    if (is_contested && !work_through(squares, unknown.all(), level, Manner::claim)) {
      return give_up(squares);
    }
    if (!work_through(squares, unknown.all(), level, is_contested ? Manner::join : Manner::alone)) {
      return give_up(squares);
    }
    for (const std::size_t i : unknown.all()) recall(nodes, squares[i], stride, results[i]);
    return true;
  }

 private:
  /// What to do about other threads: ignore them, leave them their squares, or go into those too.
  enum class Manner { alone, claim, join };

  /// Names the generations that a result at this level is ahead, and the rules that they take.
  [[nodiscard]] std::uint8_t stride_at(int level) const {
    const auto log2 = static_cast<unsigned>(std::min(leap_.log2_generations, level - 2));
    return static_cast<std::uint8_t>(Memo::kUnderWay + 1 + 2 * log2 + leap_.phase);
  }

  /// It has no branch, since none could be predicted. The empty square's result is always empty.
  [[gnu::always_inline]] static bool recall(Node* nodes, Ref square, std::uint8_t stride,
                                            Ref& result) {
    Memo& memo = nodes[square].memo;
    const bool is_known = std::atomic_ref(memo.stride).load(std::memory_order_acquire) == stride;
    result = std::atomic_ref(memo.result).load(std::memory_order_relaxed);
    // Writing a count that has not changed would take its cache line from the other threads.
    const std::uint8_t count = std::atomic_ref(memo.uses).load(std::memory_order_relaxed);
    std::uint8_t unused = 0;
    const std::array places{&unused, &memo.uses};
    std::atomic_ref(*places[unsigned{is_known} & unsigned{count < Memo::kManyUses}])
        .store(static_cast<std::uint8_t>(count + 1), std::memory_order_relaxed);
    return (unsigned{is_known} | unsigned{square == kEmpty}) != 0;
  }

  // Threads that race here write the same values.
  void remember(Ref square, std::uint8_t stride, Ref result) const {
    Memo& memo = store_.nodes[square].memo;
    std::atomic_ref(memo.result).store(result, std::memory_order_relaxed);
    std::atomic_ref(memo.stride).store(stride, std::memory_order_release);
  }

  [[gnu::cold]] bool give_up(std::span<const Ref> squares) {
    leap_.is_over.store(true, std::memory_order_relaxed);
    unfinished_.insert(unfinished_.end(), squares.begin(), squares.end());
    return false;
  }

  /// How many of the squares that are left to take at once.
  [[nodiscard]] std::size_t share_of(std::size_t left, Manner manner) const {
    if (manner != Manner::claim || left < 2 ||
        !leap_.is_anyone_idle.load(std::memory_order_relaxed)) {
      return leap_.squares_at_once;
    }
    leap_.is_anyone_idle.store(false, std::memory_order_relaxed);
    return std::min(leap_.squares_at_once, left / 2);
  }

  /// Finds and remembers the results of the squares at these positions, a batch at a time.
  bool work_through(std::span<const Ref> squares, std::span<const std::uint16_t> positions,
                    int level, Manner manner) {
    const std::uint8_t stride = stride_at(level);
    for (std::size_t next = 0; next < positions.size();) {
      const std::size_t most = share_of(positions.size() - next, manner);
      Batch<Ref, 1> batch;
      std::uint64_t low_bits_met = 0;  // Saves most searches of the batch.
      for (; next < positions.size() && batch.size() < most; ++next) {
        const Ref square = squares[positions[next]];
        const std::atomic_ref state(store_.nodes[square].memo.stride);
        std::uint8_t seen = state.load(std::memory_order_relaxed);
        if (seen == stride) continue;
        if (manner == Manner::claim
                ? seen != Memo::kUnderWay && state.compare_exchange_strong(
                                                 seen, Memo::kUnderWay, std::memory_order_relaxed)
                : (low_bits_met >> square % 64 & 1) == 0 ||
                      std::ranges::find(batch.all(), square) == batch.all().end()) {
          low_bits_met |= std::uint64_t{1} << square % 64;
          batch.add(square);
        }
      }
      if (batch.size() == 0) break;
      if (manner == Manner::join) leap_.is_anyone_idle.store(true, std::memory_order_relaxed);
      Batch<Ref, 1> results;
      if (!work_out(batch.all(), level, results.resize(batch.size()))) return false;
      for (std::size_t i = 0; i < batch.size(); ++i) {
        remember(batch.all()[i], stride, results.all()[i]);
      }
    }
    return true;
  }

  bool work_out(std::span<const Ref> squares, int level, std::span<Ref> results) {
    if (level == kRegisterLevel) return step_in_registers(squares, results);
    if (level >= kLeastPolledLevel &&
        (leap_.is_over.load(std::memory_order_relaxed) || leap_.stop.requested())) {
      return false;
    }
    const std::size_t count = squares.size();
    squares_split_ += count;
    Batch<Ref, 9> nines;
    Batch<Ref, 9> early;
    if (!cover(squares, nines.resize(9 * count)) ||
        !find_results(nines.all(), level - 1, early.resize(9 * count))) {
      return false;
    }
    Batch<Ref, 4> fours;
    Batch<Ref, 4> late;
    const bool is_done = leap_.log2_generations >= level - 2
                             ? join_overlapping(early.all(), fours.resize(4 * count)) &&
                                   find_results(fours.all(), level - 1, late.resize(4 * count))
                             : take_middles(early.all(), level - 1, late.resize(4 * count));
    if (!is_done) return give_up(nines.all());
    if (join_quarters(late.all(), results)) return true;
    give_up(fours.all());
    return give_up(nines.all());
  }

  // The steps below are out of line, so that their batches are not part of the recursion's frames.

  /// The nine overlapping squares of each.
  [[gnu::noinline]] bool cover(std::span<const Ref> squares, std::span<Ref> nines) {
    for (const Ref square : squares) prefetch_quarters(store_.quarters(square));
    Batch<Quarters, 5> keys;
    for (const Ref square : squares) {
      const Quarters parts = store_.quarters(square);
      const Quarters nw = store_.quarters(parts[0]);
      const Quarters ne = store_.quarters(parts[1]);
      const Quarters sw = store_.quarters(parts[2]);
      const Quarters se = store_.quarters(parts[3]);
      keys.add({nw[1], ne[0], nw[3], ne[2]});
      keys.add({nw[2], nw[3], sw[0], sw[1]});
      keys.add({nw[3], ne[2], sw[1], se[0]});
      keys.add({ne[2], ne[3], se[0], se[1]});
      keys.add({sw[1], se[0], sw[3], se[2]});
    }
    Batch<Ref, 5> between;
    if (!add_all(store_.nodes, keys.all(), between.resize(keys.size()))) return false;
    for (std::size_t i = 0; i < squares.size(); ++i) {
      const Quarters parts = store_.quarters(squares[i]);
      const Ref* const made = &between.all()[5 * i];
      std::ranges::copy(std::array{parts[0], made[0], parts[1], made[1], made[2], made[3], parts[2],
                                   made[4], parts[3]},
                        &nines[9 * i]);
    }
    return true;
  }

  [[gnu::noinline]] bool join_overlapping(std::span<const Ref> nines, std::span<Ref> fours) {
    Batch<Quarters, 4> keys;
    for_each_four(nines, [&](const Quarters& parts) { keys.add(parts); });
    return add_all(store_.nodes, keys.all(), fours);
  }

  /// The middles of the squares, of this level, that join_overlapping() would make.
  [[gnu::noinline]] bool take_middles(std::span<const Ref> nines, int level,
                                      std::span<Ref> middles) {
    Batch<Quarters, 4> keys;
    for_each_four(nines, [&](const Quarters& parts) { keys.add(parts); });
    if (level == kRegisterLevel) return step_leaves(keys.all(), 0, middles);
    for (const Ref square : nines) store_.nodes.prefetch_item(square);
    for (Quarters& parts : keys.all()) parts = middle_of(store_, parts);
    return add_all(store_.nodes, keys.all(), middles);
  }

  [[gnu::noinline]] bool join_quarters(std::span<const Ref> quarters, std::span<Ref> squares) {
    Batch<Quarters, 1> keys;
    for (std::size_t i = 0; i < quarters.size(); i += 4) {
      keys.add({quarters[i], quarters[i + 1], quarters[i + 2], quarters[i + 3]});
    }
    return add_all(store_.nodes, keys.all(), squares);
  }

  [[gnu::noinline]] bool step_in_registers(std::span<const Ref> squares, std::span<Ref> results) {
    Batch<Quarters, 1> squares_of_leaves;
    for (const Ref square : squares) squares_of_leaves.add(store_.quarters(square));
    return step_leaves(squares_of_leaves.all(), leap_.leaf_run.generations, results);
  }

  [[gnu::noinline]] bool step_leaves(std::span<const Quarters> squares_of_leaves,
                                     unsigned generations, std::span<Ref> results) {
    Batch<FourLeaves, 4> squares;
    for (const Quarters& parts : squares_of_leaves) {
      for (const Ref ref : parts.refs) store_.leaves.prefetch_item(ref & ~kLeafBit);
      squares.add({&store_.leaf(parts[0]), &store_.leaf(parts[1]), &store_.leaf(parts[2]),
                   &store_.leaf(parts[3])});
    }
    leaves_made_ += squares_of_leaves.size();
    leaf_generations_ += squares_of_leaves.size() * generations;
    RegisterRun run = leap_.leaf_run;
    run.generations = generations;
    Batch<Leaf, 4> middles;
    leap_.kernels.step_leaves(squares.all(), middles.resize(squares.size()).data(), run);
    if (!add_all(store_.leaves, middles.all(), results)) return false;
    for (Ref& result : results) result |= result != kEmpty ? kLeafBit : 0;
    return true;
  }

  void prefetch_quarters(const Quarters& parts) const {
    for (const Ref part : parts.refs) store_.nodes.prefetch_item(part);
  }

  /// A look-up misses the cache twice, at its entry and at its item. Those of a batch overlap.
  template <class Item, class Key>
  bool add_all(InternTable<Item>& table, std::span<Key> keys, std::span<Ref> indices) const {
    struct Search {
      std::uint64_t hash;
      std::size_t position;
    };
    std::array<Search, 5 * kMostSquaresAtOnce> searches;
    std::size_t count = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      indices[i] = kEmpty;
      searches[count] = {hash_of(keys[i]), i};
      table.prefetch_entry(searches[count].hash);
      count += keys[i] == Key{} ? 0 : 1;
    }
    for (const Search& search : std::span(searches).first(count)) table.prefetch_match(search.hash);
    for (const auto [hash, i] : std::span(searches).first(count)) {
      indices[i] = table.intern(keys[i], hash, worker_);
      if (indices[i] == kEmpty) return false;
    }
    return true;
  }

  Leap& leap_;
  NodeStore& store_;
  unsigned worker_;
  std::vector<Ref>& unfinished_;
  std::uint64_t squares_split_ = 0;
  std::uint64_t leaves_made_ = 0;
  std::uint64_t leaf_generations_ = 0;
};

}  // namespace

std::optional<Ref> take_part(Leap& leap, unsigned worker, const Square& root,
                             std::vector<Ref>& unfinished) noexcept {
  Ref result = kEmpty;
  Leaper leaper(leap, worker, unfinished);
  const bool is_found = leaper.find_results({&root.ref, 1}, root.level, {&result, 1});
  leaper.report_work();
  if (!is_found) return std::nullopt;
  leap.is_over.store(true, std::memory_order_relaxed);
  return result;
}

}  // namespace tilelife::detail
