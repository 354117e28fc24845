#include "io/pickle.hpp"

#include <sstream>

#include "base/fail.hpp"
#include "cells/pattern_state.hpp"
#include "io/files.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

constexpr std::string_view kMasksMark = "masks";

[[noreturn]] void refuse_pickle() { fail(ErrorKind::bad_input, "the pickled pattern is damaged"); }

std::string serialize_cells(const Pattern& pattern) {
  const PatternState& state = PatternAccess::state(pattern);
  std::ostringstream out;
  if (const std::optional<Frame>& frame = state.frame) {
    const auto [x, y, width, height] = frame->box;
    out << fmt::format("{} {} {} {} {:d} {:d}", x, y, width, height, frame->exact, frame->floats);
  }
  out << '\n';
  const RunIdentity run{state.rule, state.topology, state.generation, pattern.digest(),
                        perturbation_fields(state.perturbation)};
  save_stream(pattern, out, as_checkpoint({}, pattern, run, {}));
  return std::move(out).str();
}

Pattern deserialize_cells(const std::string& bytes) {
  std::istringstream in(bytes);
  std::string line;
  std::getline(in, line);
  const Contents contents = load_stream(in, {});
  Frame frame;
  auto& [x, y, width, height] = frame.box;
  std::istringstream numbers(line);
  const bool has_frame = !!(numbers >> x >> y >> width >> height >> frame.exact);
  numbers >> frame.floats;  // Older pickles lack it.
  if (!contents.checkpoint || has_frame == line.empty()) refuse_pickle();
  PatternState state = PatternAccess::state(contents.pattern);
  state.frame = has_frame ? std::optional(frame) : std::nullopt;
  return PatternAccess::make(std::move(state));
}

}  // namespace

std::string serialize(const Pattern& pattern) {
  const Perturbation perturbation = pattern.perturbation();
  if (!perturbation.has_fixed_cells()) return serialize_cells(pattern);
  const std::string dead =
      perturbation.lacks_keep_dead() ? "" : serialize_cells(perturbation.keep_dead());
  const std::string alive =
      perturbation.lacks_keep_alive() ? "" : serialize_cells(perturbation.keep_alive());
  return fmt::format("{} {} {}\n", kMasksMark, dead.size(), alive.size()) + dead + alive +
         serialize_cells(pattern);
}

Pattern deserialize(const std::string& bytes) {
  if (!bytes.starts_with(kMasksMark)) return deserialize_cells(bytes);
  std::string_view rest = std::string_view(bytes).substr(kMasksMark.size());
  const std::optional<std::uint64_t> dead_size = cut_number(rest);
  const std::optional<std::uint64_t> alive_size = cut_number(rest);
  if (!dead_size || !alive_size || Uint128{*dead_size} + *alive_size >= rest.size())
    refuse_pickle();
  const std::string dead(rest.substr(1, *dead_size));
  const std::string alive(rest.substr(1 + dead.size(), *alive_size));
  Pattern pattern = deserialize_cells(std::string(rest.substr(1 + dead.size() + alive.size())));
  Perturbation perturbation = pattern.perturbation();
  if (!dead.empty()) perturbation.set_keep_dead(deserialize_cells(dead));
  if (!alive.empty()) perturbation.set_keep_alive(deserialize_cells(alive));
  return pattern.set_perturbation(perturbation);
}

}  // namespace tilelife::detail
