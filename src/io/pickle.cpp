#include "io/pickle.hpp"

#include <cstring>
#include <sstream>
#include <vector>

#include "base/fail.hpp"
#include "cells/fixed_cells.hpp"
#include "cells/pattern_state.hpp"
#include "io/files.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

constexpr std::string_view kMasksMark = "masks";
constexpr std::string_view kFieldMark = "field ";

[[noreturn]] void refuse_pickle() { fail(ErrorKind::bad_input, "the pickled pattern is damaged"); }

std::string serialize_cells(const Pattern& pattern) {
  const PatternState& state = PatternAccess::state(pattern);
  std::ostringstream out;
  if (const std::optional<Frame>& frame = state.frame) {
    const auto [x, y, width, height] = frame->box;
    out << fmt::format("{} {} {} {} {:d} {:d}", x, y, width, height, frame->exact, frame->floats);
  }
  out << '\n';
  RunIdentity run{state.rule, state.topology, state.generation, pattern.digest(),
                  perturbation_fields(state.perturbation, state.rule)};
  // A checkpoint leaves out a seed that its run does not use, but a later rule may.
  const std::uint64_t seed = state.perturbation.noise_seed();
  if (seed != 0 && !state.perturbation.has_noise() && !state.rule.has_chance()) {
    run.perturbation += fmt::format(" noise-seed={}", seed);
  }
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

std::string serialize_with_masks(const Pattern& pattern) {
  const Perturbation perturbation = pattern.perturbation();
  if (!perturbation.has_fixed_cells()) return serialize_cells(pattern);
  const std::string dead =
      perturbation.lacks_keep_dead() ? "" : serialize_cells(perturbation.keep_dead());
  const std::string alive =
      perturbation.lacks_keep_alive() ? "" : serialize_cells(perturbation.keep_alive());
  return fmt::format("{} {} {}\n", kMasksMark, dead.size(), alive.size()) + dead + alive +
         serialize_cells(pattern);
}

Pattern deserialize_with_masks(const std::string& bytes) {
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

std::string serialize_field(const Perturbation& perturbation, const std::string& name) {
  const auto [width, height] = perturbation.field_size(name);
  std::vector<float> values(width * height);
  perturbation.read_field(name, CellView(values.data(), width, height));
  return fmt::format("{}{} {} {}\n", kFieldMark, name, width, height)
      .append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
}

/// Takes a field, without its mark, from the front of `rest`.
void cut_field(std::string_view& rest, Perturbation& fields) {
  const std::string_view name = rest.substr(0, rest.find(' '));
  rest.remove_prefix(name.size());
  const std::uint64_t width = cut_number(rest).value_or(0);
  const std::uint64_t height = cut_number(rest).value_or(0);
  const Uint128 count = Uint128{width} * height;
  if (count == 0 || count >= rest.size() / sizeof(float)) refuse_pickle();
  std::vector<float> values(width * height);
  std::memcpy(values.data(), rest.data() + 1, values.size() * sizeof(float));
  rest.remove_prefix(1 + values.size() * sizeof(float));
  fields.set_field(name, ConstCellView(values.data(), width, height));
}

}  // namespace

std::string serialize(const Pattern& pattern) {
  std::string fields;
  for (const std::string& name : pattern.perturbation().fields()) {
    fields += serialize_field(pattern.perturbation(), name);
  }
  return fields + serialize_with_masks(pattern);
}

Pattern deserialize(const std::string& bytes) {
  if (!bytes.starts_with(kFieldMark)) return deserialize_with_masks(bytes);
  std::string_view rest = bytes;
  Perturbation fields;
  while (rest.starts_with(kFieldMark)) cut_field(rest = rest.substr(kFieldMark.size()), fields);
  Pattern pattern = deserialize_with_masks(std::string(rest));
  Perturbation perturbation = pattern.perturbation();
  PerturbationAccess::edit_fields(perturbation) = PerturbationAccess::fields(fields);
  return pattern.set_perturbation(perturbation);
}

}  // namespace tilelife::detail
