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
  unsigned states = 2;    ///< 7 under a History rule and 26 under a Super rule.
  bool replaced = false;  ///< Whether the settings replace the rule.

  /// Odd states are alive. All the others only mark dead cells, except the boundary state.
  /// Errors: unsupported for a state that the rule lacks, or for the boundary unless `replaced`.
  [[nodiscard]] bool is_alive(std::uint64_t state) const;
};

/// Whether `text` starts with the two characters `mark`, and then with a blank or a rule of counts.
bool is_rule_comment(std::string_view text, std::string_view mark);

/// Errors: those of Topology, and those of Rule unless the settings replace the rule.
RuleField parse_rule_field(std::string_view text, const FileSettings& settings);

/// The cell that files call (0, 0): the middle of a bounded board.
inline Point file_origin(const Topology& topology) noexcept {
  return {static_cast<std::int64_t>(topology.width() / 2),
          static_cast<std::int64_t>(topology.height() / 2)};
}

/// The pattern whose cells a file lists from that origin. Errors: bad_input if one is off the grid.
Pattern centred_cells_pattern(std::shared_ptr<const CellSet> cells, const RuleField& field);

inline bool has_b0(const Rule& rule) noexcept { return rule.next_state(0); }

/// Files list the cells that differ from the background, which B0 can bring to life, whereas a
/// bounded Pattern holds true states. This turns either into the other.
PatternState toggle_background(PatternState state, const MemoryCap& cap);

}  // namespace tilelife::detail
