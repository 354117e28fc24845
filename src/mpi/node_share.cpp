#include "mpi/node_share.hpp"

#include <algorithm>
#include <bitset>
#include <functional>
#include <map>
#include <numeric>

#include "base/integers.hpp"
#include "platform/machine.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::detail::mpi {
namespace {

std::vector<std::vector<unsigned>> gather_allowed_processors(const Communicator& node) {
  using Mask = std::bitset<kMostProcessors>;
  Mask own;
  for (const unsigned processor : allowed_processors()) own.set(processor % own.size());
  std::vector<Mask> masks(node.size());
  MPI_Allgather(&own, sizeof own, MPI_BYTE, masks.data(), sizeof own, MPI_BYTE, node.handle());
  std::vector<std::vector<unsigned>> allowed(masks.size());
  for (std::size_t rank = 0; rank < masks.size(); ++rank) {
    for (unsigned processor = 0; processor < own.size(); ++processor) {
      if (masks[rank][processor]) allowed[rank].push_back(processor);
    }
  }
  return allowed;
}

/// Where each core starts among processors in the machine's order, and where the last one ends.
/// If that makes fewer than `least` pieces, each processor is one.
std::vector<std::size_t> piece_starts(const std::vector<Processor>& pool, std::size_t least) {
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < pool.size(); ++i) {
    if (i == 0 || pool[i].core != pool[i - 1].core) starts.push_back(i);
  }
  if (starts.size() < least) {
    starts.resize(pool.size());
    std::iota(starts.begin(), starts.end(), 0);
  }
  starts.push_back(pool.size());
  return starts;
}

}  // namespace

std::vector<std::vector<unsigned>> deal_processors(
    const Hardware& hardware, const std::vector<std::vector<unsigned>>& allowed) {
  using Ranks = std::vector<std::size_t>;
  std::map<unsigned, Ranks> claimants;
  for (std::size_t rank = 0; rank < allowed.size(); ++rank) {
    for (const unsigned processor : allowed[rank]) claimants[processor].push_back(rank);
  }
  std::map<Ranks, std::vector<unsigned>> pools;
  for (const auto& [processor, ranks] : claimants) pools[ranks].push_back(processor);

  // In runs, since neighbours in the machine's order share a cache. Those who have had the
  // least from other pools come first, where the longer runs are.
  std::vector<std::vector<unsigned>> dealt(allowed.size());
  for (const auto& [sharers, numbers] : pools) {
    Ranks ranks = sharers;
    std::ranges::stable_sort(ranks, {}, [&](std::size_t rank) { return dealt[rank].size(); });
    const std::vector<Processor> pool = hardware.among(numbers);
    const std::vector<std::size_t> starts = piece_starts(pool, ranks.size());
    std::size_t next = 0;
    for (std::int64_t i = 0; i < std::ssize(ranks); ++i) {
      const std::size_t end = starts[even_split(std::ssize(starts) - 1, std::ssize(ranks), i + 1)];
      for (; next < end; ++next) dealt[ranks[i]].push_back(pool[next].number);
    }
  }
  return dealt;
}

NodeShare NodeShare::among(const Communicator& ranks) {
  const Communicator node = ranks.node();
  const std::vector<std::vector<unsigned>> allowed = gather_allowed_processors(node);
  NodeShare share{.processors = deal_processors(Hardware::here(), allowed)[node.rank()],
                  .memory = default_max_memory() / node.size(),
                  .rank = static_cast<unsigned>(node.rank())};
  auto count = static_cast<unsigned>(share.processors.size());
  if (const std::optional<unsigned> quota = processor_quota()) {
    const std::int64_t part = even_split(*quota, node.size(), node.rank() + 1) -
                              even_split(*quota, node.size(), node.rank());
    count = std::min(count, static_cast<unsigned>(part));
  }
  int thread_level = MPI_THREAD_SINGLE;
  MPI_Query_thread(&thread_level);
  share.may_start_threads = thread_level >= MPI_THREAD_FUNNELED;
  share.threads = share.may_start_threads ? std::max(1U, count) : 1;
  share.processors_of_job = ranks.reduce(count, std::plus());
  if (share.processors.empty()) {
    const std::vector<unsigned>& own = allowed[node.rank()];
    share.processors = {own[node.rank() % own.size()]};
  }
  return share;
}

Options NodeShare::applied_to(Options options) const {
  if (options.threads() == 0 || !may_start_threads) options.set_threads(threads);
  if (options.max_memory() == 0) options.set_max_memory(memory);
  return options;
}

unsigned NodeShare::device_among(const std::vector<std::string>& names, unsigned first) const {
  std::vector<unsigned> alike;
  for (unsigned i = first; i < names.size(); ++i) {
    if (names[i] == names[first]) alike.push_back(i);
  }
  return alike.empty() ? first : alike[rank % alike.size()];  // The engine refuses a missing one.
}

}  // namespace tilelife::detail::mpi
