#pragma once

#include <array>
#include <cstdint>

#include "io/cell_builders.hpp"
#include "io/golly.hpp"
#include "io/text/scanner.hpp"

namespace tilelife::detail {

/// Decodes the `[count]tag` items of RLE and MCell files. An item may continue on the next line.
class RleBody {
 public:
  /// Only `b` and `o` are cells, for text that no header vouches for.
  explicit RleBody(CellCursor& cursor);

  /// Also `.`, the rule's states from `A` on, and in RLE a lone `p` to `y` for state 1.
  RleBody(CellCursor& cursor, const RuleField& rule, Format format);

  /// Reads up to the end of the line, and returns false if `!` came first.
  bool read_line(Scanner& in);

  /// Errors: bad_input if a count is still waiting for its tag.
  void finish(Scanner& in) const;

 private:
  enum Kind : std::uint8_t { kDead = 0, kAlive = 1, kDigit = 2, kPrefix, kState, kOther };

  void define(std::string_view characters, Kind kind);
  unsigned take_state(Scanner& in) const;
  void read_short_runs(Scanner& in);
  void read_short_runs_of_states(Scanner& in);
  void read_character(Scanner& in);

  std::array<Kind, 256> kinds_{};
  RuleField rule_;
  char first_prefix_ = 'p';
  CellCursor& cursor_;
  std::uint64_t count_ = 0;
};

}  // namespace tilelife::detail
