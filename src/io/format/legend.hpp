#pragma once

// What the characters of a drawing mean, judged from its start.

#include <cstddef>
#include <string>
#include <string_view>

namespace tilelife::detail {

struct Legend {
  std::string alive;
  std::string dead;
  std::size_t gap = 0;     ///< The blanks between cells, as in `. * .`.
  std::size_t indent = 0;  ///< The dead blanks that all rows start with.

  [[nodiscard]] bool blanks_are_dead() const noexcept { return dead.starts_with(' '); }

  /// `line` starts after any blanks, and may run on past its end.
  [[nodiscard]] bool is_comment(std::string_view line) const;
};

/// Whether the rows of `text` are drawn in at most two symbols, other than 0 and 1, or else in the
/// `alive` ones that the user named and one more.
bool could_be_drawn(std::string_view text, std::string_view alive);

/// `alive` is what the user said, if anything. Text that is no drawing gets Plaintext's legend.
/// Errors: bad_input if the drawing is ambiguous.
Legend find_legend(std::string_view text, std::string_view alive);

}  // namespace tilelife::detail
