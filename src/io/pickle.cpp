#include "io/pickle.hpp"

#include <sstream>

#include "base/fail.hpp"
#include "base/memory_cap.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "io/files.hpp"

namespace tilelife::detail {

std::string serialize(const Pattern& pattern) {
  const PatternState& state = PatternAccess::state(pattern);
  if (state.cells->as_quadtree() == nullptr) require_expandable(*state.cells, MemoryCap());
  std::ostringstream out;
  if (const std::optional<Frame>& frame = state.frame) {
    const auto [x, y, width, height] = frame->box;
    out << fmt::format("{} {} {} {} {:d}", x, y, width, height, frame->exact);
  }
  out << '\n';
  const RunIdentity run{state.rule, state.topology, state.generation, pattern.digest()};
  save_stream(pattern, out, as_checkpoint({}, pattern, run, {}));
  return std::move(out).str();
}

Pattern deserialize(const std::string& bytes) {
  std::istringstream in(bytes);
  std::string line;
  std::getline(in, line);
  const Contents contents = load_stream(in, {});
  Frame frame;
  auto& [x, y, width, height] = frame.box;
  const bool has_frame = !!(std::istringstream(line) >> x >> y >> width >> height >> frame.exact);
  if (!contents.checkpoint || has_frame == line.empty()) {
    fail(ErrorKind::bad_input, "the pickled pattern is damaged");
  }
  PatternState state = PatternAccess::state(contents.pattern);
  state.frame = has_frame ? std::optional(frame) : std::nullopt;
  return PatternAccess::make(std::move(state));
}

}  // namespace tilelife::detail
