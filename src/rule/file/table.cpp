// Golly's rule tables: settings, variables, and transitions with their symmetric images.

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "base/text.hpp"
#include "rule/file/sections.hpp"
#include "rule/file/transitions.hpp"

namespace tilelife::detail {
namespace {

/// The neighbours that a transition lists, which go clockwise from north unless there are two.
/// The diagram asks in that order too, which suits real tables better than the order of trees.
struct TableLayout {
  std::string_view name;
  Neighbourhood neighbourhood;
  std::size_t size;
  std::array<Offset, 8> cells;
};

constexpr std::array<TableLayout, 4> kTableLayouts{{
    {"vonNeumann", Neighbourhood::von_neumann, 4, {{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}}},
    {"Moore",
     Neighbourhood::moore,
     8,
     {{{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}}},
    {"hexagonal",
     Neighbourhood::hexagonal,
     6,
     {{{0, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 0}, {-1, -1}}}},
    {"oneDimensional", Neighbourhood::von_neumann, 2, {{{-1, 0}, {1, 0}}}},
}};

struct TableSymmetry {
  std::string_view name;
  std::string_view sizes;  ///< Of the layouts that have it.
  std::size_t turns;
  bool mirrored;
};

constexpr std::array<TableSymmetry, 12> kTableSymmetries{{
    {"none", "2468", 1, false},
    {"permute", "2468", 1, false},
    {"reflect", "2", 2, false},
    {"reflect_horizontal", "48", 1, true},
    {"rotate2", "6", 2, false},
    {"rotate3", "6", 3, false},
    {"rotate4", "48", 4, false},
    {"rotate4reflect", "48", 4, true},
    {"rotate6", "6", 6, false},
    {"rotate6reflect", "6", 6, true},
    {"rotate8", "8", 8, false},
    {"rotate8reflect", "8", 8, true},
}};

const TableLayout& find_layout(std::string_view name) {
  for (const TableLayout& layout : kTableLayouts) {
    if (fold_spelling(layout.name) == fold_spelling(name)) return layout;
  }
  fail(ErrorKind::unsupported,
       "a table's neighborhood is vonNeumann, Moore, hexagonal or oneDimensional, not {}",
       quote(name));
}

const TableSymmetry& find_symmetry(std::string_view name, const TableLayout& layout) {
  std::vector<std::string_view> known;
  for (const TableSymmetry& symmetry : kTableSymmetries) {
    if (symmetry.sizes.find(static_cast<char>('0' + layout.size)) == std::string::npos) continue;
    if (symmetry.name == fold_spelling(name)) return symmetry;
    known.push_back(symmetry.name);
  }
  fail(ErrorKind::bad_input, "the {} neighborhood has no symmetries {}; choose from {}",
       layout.name, quote(name), fmt::join(known, ", "));
}

/// Takes the next of the words that these marks separate, or nothing at the end.
std::string_view cut_token(std::string_view& rest, std::string_view marks) {
  std::string_view token;
  while (token.empty() && !rest.empty()) token = cut_until(rest, marks);
  return token;
}

/// Reads the variables and the transitions, once the settings are known.
class TableBody {
 public:
  TableBody(unsigned states, const TableLayout& layout, const TableSymmetry& symmetry)
      : layout_(layout),
        builder_({states, layout.neighbourhood}, std::span(layout.cells).first(layout.size)),
        transitions_(builder_, symmetry.name == "permute", effort_) {
    for (unsigned state = 0; state < states; ++state) {
      constants_.push_back(make_variable({static_cast<std::uint8_t>(state)}));
    }
    for (std::size_t turn = 0; turn < layout.size; turn += layout.size / symmetry.turns) {
      add_image(turn, false);
      if (symmetry.mirrored) add_image(turn, true);
    }
  }

  void read_variable(std::string_view line) {
    constexpr std::string_view kMarks = " \t={,}";
    const std::string name(cut_token(line, kMarks));
    std::vector<std::uint8_t> states;
    StateSet listed;
    for (std::string_view word; !(word = cut_token(line, kMarks)).empty();) {
      const Variable& part = find(word);
      effort_.work(part.states.size());
      for (const std::uint8_t state : part.states) {
        if (!listed.has(state)) states.push_back(state);
        listed.add(state);
      }
    }
    if (states.empty()) fail(ErrorKind::bad_input, "write a variable as in var a={{0,1}}");
    effort_.keep(192 + name.size() + states.size());
    const auto entry = variables_.insert_or_assign(name, make_variable(std::move(states))).first;
    entry->second.name = entry->first;
  }

  void read_transition(std::string_view line) {
    const std::vector<const Variable*> entries = entries_of(line);
    // A variable that comes twice is bound: it stands for each of its states in turn. Where images
    // of a transition disagree, that order decides, so it is Golly's: the first name runs fastest.
    std::vector<Binding> bound;
    for (const Variable* const entry : entries) {
      if (entry->states.size() > 1 && std::ranges::count(entries, entry) > 1 &&
          std::ranges::find(bound, entry, &Binding::variable) == bound.end()) {
        bound.push_back({entry});
      }
    }
    std::ranges::sort(bound, {}, [](const Binding& binding) { return binding.variable->name; });
    if (const Variable* const result = entries.back();
        result->states.size() > 1 && std::ranges::count(entries, result) == 1) {
      fail(ErrorKind::bad_input, "the next state {} is a variable that is not among the inputs",
           quote(result->name));
    }
    std::size_t rows = images_.size();
    for (const Binding binding : bound) rows *= binding.variable->states.size();
    effort_.keep(rows * Transitions::kBytesOfRow);
    do {
      add_images(entries, bound);
    } while (std::ranges::any_of(bound, &Binding::advance));
  }

  Rule finish() { return transitions_.finish(); }

 private:
  /// A state is a variable of one state, without a name.
  struct Variable {
    std::vector<std::uint8_t> states;
    Transitions::Set set = 0;
    std::string_view name;
  };

  struct Binding {
    /// Gives false when it starts again.
    bool advance() { return (index = (index + 1) % variable->states.size()) != 0; }

    const Variable* variable;
    std::size_t index = 0;
  };

  void add_image(std::size_t turn, bool mirrored) {
    std::vector<std::size_t>& image = images_.emplace_back();
    for (std::size_t place = 0; place < layout_.size; ++place) {
      image.push_back(1 + (turn + (mirrored ? layout_.size - place : place)) % layout_.size);
    }
  }

  Variable make_variable(std::vector<std::uint8_t> states) {
    StateSet set;
    for (const std::uint8_t state : states) set.add(state);
    return {std::move(states), transitions_.number_of(set)};
  }

  [[nodiscard]] const Variable& find(std::string_view word) const {
    if (const auto known = variables_.find(word); known != variables_.end()) return known->second;
    if (word[0] < '0' || word[0] > '9') {
      fail(ErrorKind::bad_input, "{} is neither a state nor a variable", quote(word));
    }
    return constants_[number_within(word, "a state", 0, builder_.states() - 1)];
  }

  /// The cell itself, its neighbours and its next state.
  [[nodiscard]] std::vector<const Variable*> entries_of(std::string_view line) const {
    const std::size_t wanted = layout_.size + 2;
    const bool has_no_commas = builder_.states() <= 10 &&
                               line.find(',') == std::string_view::npos &&
                               line.find_first_not_of("0123456789") >= wanted;
    std::vector<const Variable*> entries;
    while (!line.empty()) {
      std::string_view word = has_no_commas ? line.substr(0, 1) : cut_token(line, " \t,");
      if (has_no_commas) line.remove_prefix(1);
      // Golly ignores what follows, and some files have remarks there.
      const bool is_extra = entries.size() == wanted;
      if (word.empty() || (is_extra && !parse_number<unsigned>(word))) break;
      if (is_extra) {
        fail(ErrorKind::bad_input,
             "the transition has more than the {} entries of the {} neighborhood", wanted,
             layout_.name);
      }
      entries.push_back(&find(word));
    }
    if (entries.size() != wanted) {
      fail(ErrorKind::bad_input, "the transition has {} of the {} entries of the {} neighborhood",
           entries.size(), wanted, layout_.name);
    }
    return entries;
  }

  void add_images(std::span<const Variable* const> entries, std::span<const Binding> bound) {
    std::array<const Variable*, 10> now{};
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const auto binding = std::ranges::find(bound, entries[i], &Binding::variable);
      now[i] =
          binding == bound.end() ? entries[i] : &constants_[entries[i]->states[binding->index]];
    }
    std::array<Transitions::Set, 8> sets{};
    for (const std::vector<std::size_t>& image : images_) {
      for (std::size_t i = 0; i < image.size(); ++i) sets[i] = now[image[i]]->set;
      transitions_.add(now[0]->set, std::span(sets).first(image.size()),
                       now[entries.size() - 1]->states[0]);
    }
  }

  const TableLayout& layout_;
  TableEffort effort_;
  OrderedBuilder builder_;
  Transitions transitions_;
  std::vector<Variable> constants_;
  std::map<std::string, Variable, std::less<>> variables_;
  std::vector<std::vector<std::size_t>> images_;  // Which entry each neighbour must match.
};

class TableReader {
 public:
  Rule read(RuleLines& lines) {
    while (const auto line = lines.next()) {
      std::string_view rest = *line;
      if (fold_spelling(cut_until(rest)) == "var") {
        body().read_variable(rest);
      } else if (!read_setting(*line)) {
        body().read_transition(*line);
      }
    }
    return body().finish();
  }

 private:
  bool read_setting(std::string_view line) {
    if (line.find(':') == std::string_view::npos) return false;
    const std::string key = fold_spelling(cut_until(line, ":"));
    if (key == "n_states") {
      settle(states_, number_within(cut_until(line), key, 2, Rule::kMaxStates), key);
    } else if (key == "neighborhood" || key == "neighbourhood") {
      settle(layout_, &find_layout(line), key);
    } else if (key == "symmetries") {
      if (layout_ == nullptr)
        fail(ErrorKind::bad_input, "neighborhood must come before symmetries");
      settle(symmetry_, &find_symmetry(line, *layout_), key);
    } else {
      return false;
    }
    return true;
  }

  template <class T>
  static void settle(T& setting, T value, std::string_view key) {
    if (setting != T{} && setting != value) {
      fail(ErrorKind::bad_input, "the table has already given another {}", key);
    }
    setting = value;
  }

  TableBody& body() {
    if (states_ == 0 || layout_ == nullptr || symmetry_ == nullptr) {
      fail(ErrorKind::bad_input, "a table must start with n_states, neighborhood and symmetries");
    }
    return body_ ? *body_ : body_.emplace(states_, *layout_, *symmetry_);
  }

  unsigned states_ = 0;
  const TableLayout* layout_ = nullptr;
  const TableSymmetry* symmetry_ = nullptr;
  std::optional<TableBody> body_;
};

}  // namespace

Rule read_rule_table(RuleLines& lines) { return TableReader().read(lines); }

}  // namespace tilelife::detail
