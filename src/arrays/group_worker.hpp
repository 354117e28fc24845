#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/context.hpp"
#include "kernel/batch_kernels.hpp"
#include "kernel/noise_kernels.hpp"
#include "platform/buffer.hpp"
#include "tilelife/batch.hpp"

namespace tilelife::detail {

/// What a group of boards is stepped under, besides the context's rule.
struct GroupConditions {
  const GroupRules* own_rules = nullptr;
  const NoiseOdds* odds = nullptr;
  std::span<const std::uint64_t> noise_seeds;

  /// Masks in the layout of a group.
  const std::uint64_t* dead = nullptr;
  const std::uint64_t* alive = nullptr;
};

/// One thread's scratch for work on groups of boards in the layout of batch_kernels.hpp.
///
/// Only the rule works in that layout. For all else the boards are taken apart, by transposing
/// squares of bits, into a string of bits for each.
class GroupWorker {
 public:
  GroupWorker(const Context& context, const GroupLayout& layout);

  /// Errors: limit unless the cap allows `groups` groups, and a worker on each thread.
  static void require_room(const Context& context, Size board, Uint128 groups);

  /// Copy between the boards of a view and those of a group from number `first` on.
  void write(const ConstBatchView& boards, std::uint64_t* group, std::size_t first) noexcept;
  void read(const std::uint64_t* group, std::size_t first, const BatchView& boards) noexcept;

  void count(const std::uint64_t* group, std::span<std::uint64_t> populations) noexcept;

  void step(std::uint64_t* group, const GroupConditions& conditions, std::uint64_t generation,
            std::uint64_t generations) noexcept;

  /// Steps up to 64 boards that have no group to stay in.
  void step(const ConstBatchView& in, const BatchView& out, std::uint64_t generations) noexcept;

 private:
  /// A string of bits for each board, in which a row takes `row_bits`.
  struct Strings {
    [[nodiscard]] std::uint64_t* of(std::size_t board) const noexcept {
      return words + board * pitch;
    }

    std::uint64_t* words;
    std::size_t pitch;
    std::size_t row_bits;
  };

  [[nodiscard]] Strings strings(std::size_t which, std::size_t row_bits) const noexcept;
  [[nodiscard]] std::uint64_t* spare(std::size_t which) const noexcept;

  void take_apart(const std::uint64_t* group, const Strings& to) const noexcept;

  /// Spoils the strings.
  void put_together(const Strings& from, std::uint64_t* group) const noexcept;

  /// Returns the one of `group` and spare(0) that holds the result.
  std::uint64_t* advance(std::uint64_t* group, const GroupConditions& conditions,
                         std::uint64_t generation, std::uint64_t generations) noexcept;

  void add_noise(std::uint64_t* group, const GroupConditions& conditions,
                 std::uint64_t generation) noexcept;

  const Context& context_;
  const BatchKernels& kernels_;
  GroupLayout layout_;
  Buffer scratch_;  // Two groups, and then two sets of strings.
};

/// The workers of one caller's threads, which are made when they are first needed.
class GroupWorkers {
 public:
  GroupWorkers(const Context& context, const GroupLayout& layout) noexcept
      : context_(context), layout_(layout) {}

  /// Calls `work` for each group, on as many threads as `generations` of work on each pay for.
  void for_each(std::size_t groups, std::uint64_t generations,
                FunctionRef<void(GroupWorker& worker, std::size_t group)> work);

 private:
  const Context& context_;
  GroupLayout layout_;
  std::vector<std::optional<GroupWorker>> workers_;
};

/// `count` of the view's boards, from number `first` on.
template <class View>
View boards_of(const View& view, std::size_t first, std::size_t count) noexcept {
  const auto& board = view.first;
  auto* const bytes = static_cast<std::uint8_t*>(const_cast<void*>(+board.data()));
  return {{bytes + static_cast<std::ptrdiff_t>(first) * view.stride, board.type(), board.width(),
           board.height(), board.x_stride(), board.y_stride()},
          count,
          view.stride};
}

}  // namespace tilelife::detail
