#include "io/golly.hpp"

#include <utility>

#include "base/memory_cap.hpp"
#include "base/text.hpp"
#include "cells/queries.hpp"
#include "io/cell_walks.hpp"
#include "io/rule_search.hpp"
#include "io/text/tokens.hpp"
#include "rule/notations.hpp"
#include "rule/rule_table.hpp"

namespace tilelife::detail {

namespace {

/// Takes `History` or `Super` from the end of the name, and returns the states that it stands for.
unsigned cut_marking_suffix(std::string_view& name) {
  for (const auto& [suffix, states] :
       {std::pair<std::string_view, unsigned>{"history", 7}, {"super", 26}}) {
    if (!fold_spelling(name).ends_with(suffix)) continue;
    name.remove_suffix(suffix.size());
    return states;
  }
  return 2;
}

template <class Find>
std::optional<Rule> if_found(const Find& find) {
  try {
    return find();
  } catch (const Error&) {
    return std::nullopt;
  }
}

RuleField named_rule(std::string_view name, const std::optional<Rule>& stored,
                     const FileSettings& settings) {
  std::string_view base = name;
  const unsigned states = stored ? 2 : cut_marking_suffix(base);
  const auto own_rule = [&] { return stored ? *stored : seek_rule(name, settings); };
  if (settings.rule) {
    RuleField field = RuleField::given(settings);
    if (!field.rule.is_table()) return field;
    field.states = states;
    // To a table, all states but 0 are alive, whereas its own files may have B for a dead cell.
    const std::optional<Rule> own = states == 2 ? if_found(own_rule) : std::nullopt;
    return own && own->states() > 2 ? RuleField::of(*own) : field;
  }
  const auto table = states != 2 ? if_found([&] { return Rule(base); }) : std::nullopt;
  if (!table || !table->is_table()) return RuleField::of(own_rule());
  // An installed Golly is not asked, so that a History file means the same on every machine.
  const std::optional<Rule> supplied = find_users_rule(name, settings);
  return supplied ? RuleField::of(*supplied) : RuleField{.rule = *table, .states = states};
}

}  // namespace

RuleField RuleField::given(const FileSettings& settings) {
  RuleField field = of(settings.rule.value_or(Rule()));
  field.replaced = settings.rule.has_value();
  return field;
}

unsigned RuleField::state_of(std::uint64_t state) const {
  constexpr std::uint64_t kBoundaryState = 6;
  if (state >= states) {
    fail(rule.is_table() ? ErrorKind::unsupported : ErrorKind::bad_input,
         "a cell has state {}, but the rule's states are 0 to {}", state, states - 1);
  }
  if (!rule.is_table()) return static_cast<unsigned>(state);
  if (state == kBoundaryState && !replaced) {
    fail(ErrorKind::unsupported,
         "a cell has the boundary state F, which kills the cells that touch it, and no two-state "
         "rule does that; name the rule to run (--rule), such as LifeHistory for all seven states, "
         "or B3/S23 to read it as a dead cell");
  }
  return state % 2;
}

bool is_rule_comment(std::string_view text, std::string_view mark) {
  if (text.size() <= mark.size() || !text.starts_with(mark)) return false;
  text.remove_prefix(mark.size());
  if (is_blank(text[0])) return true;
  if (starts_with_word(text, "b") || starts_with_word(text, "s")) text.remove_prefix(1);
  return !text.empty() && (is_digit(text[0]) || text[0] == '/');
}

RuleField parse_rule_field(std::string_view text, const FileSettings& settings) {
  const std::size_t colon = std::min(text.find(':'), text.size());
  const std::string_view name = trim(text.substr(0, colon));
  const std::optional<StoredRule>& stored = settings.stored_rule;
  const bool is_stored = stored && stored->label == name;
  RuleField field =
      named_rule(name, is_stored ? std::optional(stored->rule) : std::nullopt, settings);
  if (!field.replaced && has_b0(field.rule) && is_larger_than_life(fold_spelling(name))) {
    fail(ErrorKind::unsupported,
         "{} is the rule {}, but Golly lists the cells of the two differently; write the file as a "
         "matrix",
         quote(name), to_string(field.rule));
  }
  field.topology = Topology(trim(text.substr(colon)));
  if (!is_stored) field.topology = golly_grid(name, field.topology);
  return field;
}

std::string rule_field_of(const Rule& rule, const Topology& topology) {
  return rule_label(rule) + to_string(topology);
}

Pattern centred_cells_pattern(std::shared_ptr<const CellSet> cells, const RuleField& field) {
  const Point origin = file_origin(field.topology);
  cells = move_cells(std::move(cells), origin.x, origin.y);
  require_on_board(*cells, field.topology);
  return PatternAccess::make({.cells = cells, .rule = field.rule, .topology = field.topology});
}

PatternState toggle_background(PatternState state, const MemoryCap& cap) {
  if (has_b0(state.rule) && has_live_background(state.rule, state.generation) &&
      state.topology.is_bounded()) {
    state.cells = invert_cells(std::move(state.cells), cells_of(state.topology), cap);
  }
  return state;
}

}  // namespace tilelife::detail
