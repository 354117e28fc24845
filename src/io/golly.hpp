#pragma once

// Golly's conventions, which all pattern formats share.

#include <string_view>

#include "base/memory_cap.hpp"
#include "cells/pattern_state.hpp"
#include "io/settings.hpp"

namespace tilelife::detail {

/// What a file says as its rule, such as `B36/S23:T64,48`.
struct RuleField {
  Rule rule;
  Topology topology;
  unsigned states = 2;    ///< In the file: also 7 under a History rule, and 26 under a Super rule.
  bool replaced = false;  ///< Whether the settings replace the rule.

  [[nodiscard]] static RuleField of(const Rule& rule) {
    return {.rule = rule, .states = rule.states()};
  }

  /// Of a file that states no rule.
  [[nodiscard]] static RuleField given(const FileSettings& settings);

  /// The state that one of the file's stands for. Under a table, odd states are alive, and all the
  /// others only mark dead cells, except the boundary state.
  /// Errors: for a state that the rule lacks; unsupported for the boundary unless `replaced`.
  [[nodiscard]] unsigned state_of(std::uint64_t state) const;
};

/// Whether `text` starts with the two characters `mark`, and then with a blank or a rule of counts.
bool is_rule_comment(std::string_view text, std::string_view mark);

/// Errors: those of Topology, and those of find_rule unless the settings replace the rule.
RuleField parse_rule_field(std::string_view text, const FileSettings& settings);

/// The inverse, such as `WireWorld:T64,48`.
std::string rule_field_of(const Rule& rule, const Topology& topology);

/// The cell that files call (0, 0): the middle of a bounded board.
inline Point file_origin(const Topology& topology) noexcept {
  return {static_cast<std::int64_t>(topology.width() / 2),
          static_cast<std::int64_t>(topology.height() / 2)};
}

/// The pattern whose cells a file lists from that origin. Errors: bad_input if one is off the grid.
Pattern centred_cells_pattern(std::shared_ptr<const CellSet> cells, const RuleField& field);

inline bool has_b0(const Rule& rule) noexcept { return rule.is_table() && rule.next_state(0); }

/// Files list the cells that differ from the background, which B0 can bring to life, whereas a
/// bounded Pattern holds true states. This turns either into the other.
PatternState toggle_background(PatternState state, const MemoryCap& cap);

}  // namespace tilelife::detail
