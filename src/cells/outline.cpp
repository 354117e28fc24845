#include "cells/outline.hpp"

#include "cells/pattern_state.hpp"

namespace tilelife::detail {

Size loose_size(const Pattern& pattern) noexcept {
  const Box box = PatternAccess::state(pattern).cells->extent().box_unless_empty().value_or(Box{});
  return {box.width, box.height};
}

std::optional<Size> drawn_size(const Pattern& pattern) noexcept {
  const std::optional<Frame>& frame = PatternAccess::state(pattern).frame;
  if (!frame || !frame->exact) return std::nullopt;
  return Size{frame->box.width, frame->box.height};
}

bool is_soup(const Pattern& pattern) noexcept {
  return PatternAccess::state(pattern).cells->is_soup();
}

}  // namespace tilelife::detail
