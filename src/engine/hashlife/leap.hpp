#pragma once

// One step of HashLife: a power of two of generations, however large.
//
// The result of a square is its middle half, as far ahead as its own cells decide that: a quarter
// of its side in generations, or the length of the leap if that is less. For four leaves the vector
// kernel finds it. A larger square is covered by nine overlapping ones of half its side. Their
// results join into four squares, whose results in turn, or just their middles if time is up, are
// the quarters of its own. Each result is remembered, so whatever recurs is computed once.
//
// Nearly all the time would go to waiting for memory, one look-up after another. So squares of one
// level go through each of those steps in batches, whose cache misses overlap.
//
// Threads never wait for each other. All start from the root; each puts off the squares that
// another has begun, and when only those are left, goes into them and takes what work it finds.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "cells/quadtree/node_store.hpp"
#include "engine/context.hpp"
#include "kernel/tiles/register_kernels.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {

inline constexpr std::size_t kMostSquaresAtOnce = 32;

/// What the threads of a leap share.
struct Leap {
  NodeStore& store;
  const RegisterKernels& kernels;
  RegisterRun leaf_run;  ///< For the result of four leaves.
  int log2_generations;
  unsigned phase;  ///< As in RuleSupplier.
  StopToken stop;
  bool is_shared;
  std::size_t squares_at_once;
  std::atomic<bool> is_over = false;  ///< Done, stopped, or out of room.

  // What the threads have done, added as each one leaves.
  std::atomic<std::uint64_t> squares_split = 0;
  std::atomic<std::uint64_t> leaves_made = 0;
  std::atomic<std::uint64_t> leaf_generations = 0;

  /// Asks the next thread that takes a batch to leave half.
  alignas(kCacheLine) std::atomic<bool> is_anyone_idle = false;

  /// The most squares that a thread can be in the middle of, under a root of this level.
  [[nodiscard]] std::size_t most_unfinished(int level) const noexcept {
    return (9 + 4) * squares_at_once * static_cast<std::size_t>(level);
  }
};

/// One thread's part in finding the root's result. Gives nothing if another finished first, the
/// store is full or a stop was requested. It then adds the squares that it was working on to
/// `unfinished`, which has room: a leap that still finds their results carries on from there.
std::optional<Ref> take_part(Leap& leap, unsigned worker, const Square& root,
                             std::vector<Ref>& unfinished) noexcept;

}  // namespace tilelife::detail
