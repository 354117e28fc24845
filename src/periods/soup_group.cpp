#include "periods/soup_group.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>

#include "cells/pattern_state.hpp"
#include "engine/context.hpp"
#include "kernel/batch_kernels.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {
namespace {

constexpr std::uint64_t kGroupLag = 6;

/// The last seven generations of a group.
class GroupHistory {
 public:
  GroupHistory(const Pattern& model, const Options& options)
      : context_(model.rule(), model.topology(), options),
        layout_(model.topology().width(), model.topology().height(), context_.torus,
                context_.kernels.lanes),
        groups_(8 * layout_.words * (kGroupLag + 1)) {}

  void place(const Pattern& soup, std::size_t board) const {
    for_each_word(*PatternAccess::state(soup).cells, [&](Point first, std::uint64_t word) {
      for (; word != 0; word &= word - 1) {
        row(0, static_cast<std::size_t>(first.y))[first.x + std::countr_zero(word)] |=
            std::uint64_t{1} << board;
      }
    });
  }

  void step_to(std::uint64_t age) const noexcept {
    context_.kernels.batch->step_group(layout_, group(age - 1), group(age), context_.kernel_rule,
                                       nullptr);
  }

  /// Those of `boards` that are as they were `lag` generations before.
  [[nodiscard]] std::uint64_t repeating(std::uint64_t boards, std::uint64_t age,
                                        std::uint64_t lag) const noexcept {
    for (std::size_t y = 0; y < layout_.height && boards != 0; ++y) {
      const std::uint64_t* const now = row(age, y);
      const std::uint64_t* const then = row(age - lag, y);
      std::uint64_t changed = 0;
      for (std::size_t x = 0; x < layout_.width; ++x) changed |= now[x] ^ then[x];
      boards &= ~changed;
    }
    return boards;
  }

  [[nodiscard]] std::uint64_t population(std::uint64_t age, int board) const noexcept {
    std::uint64_t count = 0;
    for (std::size_t y = 0; y < layout_.height; ++y) {
      const std::uint64_t* const cells = row(age, y);
      for (std::size_t x = 0; x < layout_.width; ++x) count += cells[x] >> board & 1;
    }
    return count;
  }

 private:
  [[nodiscard]] std::uint64_t* group(std::uint64_t age) const noexcept {
    return reinterpret_cast<std::uint64_t*>(groups_.data()) + age % (kGroupLag + 1) * layout_.words;
  }
  [[nodiscard]] std::uint64_t* row(std::uint64_t age, std::size_t y) const noexcept {
    return group(age) + layout_.origin + y * layout_.pitch;
  }

  Context context_;
  GroupLayout layout_;
  Buffer groups_;
};

}  // namespace

bool suits_soup_group(const Pattern& soup, const Options& options) {
  constexpr std::uint64_t kLongestSide = 64;  // Beyond it, the history outgrows the cache.
  constexpr std::uint64_t kLeastMemory = 1 << 20;
  const Topology board = soup.topology();
  // The general circuit for other rules is slower than the compiled one that a universe gets.
  return options.engine() == Engine::automatic && options.max_memory() >= kLeastMemory &&
         board.is_bounded() && !is_twisted(board) &&
         std::max(board.width(), board.height()) <= kLongestSide &&
         as_totalistic(soup.rule(), around::kMoore);
}

std::vector<std::optional<SoupEnd>> settle_soup_group(std::span<const Pattern> soups,
                                                      std::uint64_t max_generations,
                                                      const Options& options,
                                                      const std::atomic<bool>* stop) {
  std::vector<std::optional<SoupEnd>> ends(soups.size());
  if (soups.empty() || !suits_soup_group(soups.front(), options)) return ends;
  const Pattern& model = soups.front();
  const GroupHistory history(model, options);
  std::uint64_t running = 0;
  for (std::size_t i = 0; i < soups.size(); ++i) {
    if (soups[i].rule() != model.rule() || soups[i].topology() != model.topology() ||
        max_generations > kMaxGeneration - soups[i].generation()) {
      continue;
    }
    history.place(soups[i], i);
    running |= std::uint64_t{1} << i;
  }

  // Soups of other periods never end here, so the group gives up once none has ended for a while.
  const std::uint64_t patience = 64 + model.topology().width() * model.topology().height() / 8;
  const StopToken token(stop);
  for (std::uint64_t age = 1, last_end = patience;
       running != 0 && age <= std::min(max_generations, last_end + patience) && !token.requested();
       ++age) {
    history.step_to(age);
    if (age < kGroupLag) continue;
    std::uint64_t ended = history.repeating(running, age, kGroupLag);
    if (ended == 0) continue;
    running &= ~ended;
    last_end = std::max(last_end, age);
    for (const std::uint64_t period : {1, 2, 3, 6}) {
      std::uint64_t boards = history.repeating(ended, age, period);
      for (ended &= ~boards; boards != 0; boards &= boards - 1) {
        const int board = std::countr_zero(boards);
        const std::uint64_t from = soups[board].generation() + age - kGroupLag;
        ends[board] = SoupEnd{.cycle = Cycle{.from = from, .period = period},
                              .population = history.population(age, board),
                              .settled_from = from};
      }
    }
  }
  return ends;
}

}  // namespace tilelife::detail
