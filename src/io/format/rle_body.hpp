#pragma once

#include <array>
#include <cstdint>

#include "io/cell_builders.hpp"
#include "io/scanner.hpp"

namespace tilelife::detail {

/// Decodes the `[count]tag` items of RLE and MCell files. An item may continue on the next line.
class RleBody {
 public:
  enum class Alphabet {
    bare,       ///< Only `b` and `o`, where no header vouches that the text is RLE.
    two_state,  ///< Also `.`, `A`, and a lone `p` to `y`.
    history,    ///< LifeHistory's `A` to `F`, of which every other one is alive.
  };

  RleBody(Alphabet alphabet, CellCursor& cursor);

  /// Reads up to the end of the line, and returns false if `!` came first.
  bool read_line(Scanner& in);

  /// Errors: bad_input if a count is still waiting for its tag.
  void finish(Scanner& in) const;

 private:
  enum Kind : std::uint8_t { kDead = 0, kAlive = 1, kDigit = 2, kLonePrefix, kOther };

  void read_short_runs(Scanner& in);
  void read_character(Scanner& in);

  std::array<Kind, 256> kinds_{};
  CellCursor& cursor_;
  std::uint64_t count_ = 0;
};

}  // namespace tilelife::detail
