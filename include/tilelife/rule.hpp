#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "tilelife/export.hpp"

namespace tilelife {

namespace detail {
class Diagram;
class Tracer;
struct RuleAccess;

template <class... T>
using IfStates = std::enable_if_t<((std::is_integral_v<T> || std::is_enum_v<T>)&&...), int>;
}  // namespace detail

/// The cells (dx, dy) around a cell that a rule with the radius r can see.
enum class Neighbourhood {
  moore,        ///< |dx| and |dy| are at most r.
  von_neumann,  ///< |dx| + |dy| is at most r.
  hexagonal,    ///< |dx|, |dy| and |dx - dy| are at most r, which leaves out NE and SW.
  circular,     ///< dx^2 + dy^2 is at most r^2 + r.
};

TILELIFE_API std::string to_string(Neighbourhood neighbourhood);

/// The inverse of to_string, in any letter case. Errors: bad_input, listing the names.
TILELIFE_API Neighbourhood parse_neighbourhood(std::string_view name);

/// The next state of a cell as a function of its neighbourhood, and perhaps of chance. Copies are
/// cheap, and a rule of two states that looks only at its 3x3 cells allocates nothing.
class TILELIFE_API Rule {
 public:
  static constexpr unsigned kMaxStates = 256;
  static constexpr unsigned kMaxRadius = 500;

  /// The limits of a rule's function: the neighbourhoods that it tells apart, and its different
  /// questions about one of them. A large radius allows four cases for each count, if that is more.
  static constexpr unsigned kMaxCases = 1 << 19;
  static constexpr unsigned kMaxQuestions = 64;

  /// A probability that varies over the board. Perturbation::set_field supplies it.
  struct Field {
    std::string name;
  };

  /// What a rule's function may ask. It is valid only during the call.
  /// Errors: bad_input for a state or a neighbour that the rule lacks; limit past kMaxQuestions.
  class TILELIFE_API Cell {
   public:
    Cell(const Cell&) = delete;
    Cell& operator=(const Cell&) = delete;

    [[nodiscard]] unsigned state() const { return at(0, 0); }

    /// The state of the cell dx to the right and dy down.
    [[nodiscard]] unsigned at(int dx, int dy) const;

    /// How many neighbours are in one of these states. The cell itself is not among them.
    [[nodiscard]] unsigned count(const std::vector<std::int64_t>& states) const;
    template <class... States, detail::IfStates<States...> = 0>
    [[nodiscard]] unsigned count(States... states) const {
      return count(std::vector<std::int64_t>{static_cast<std::int64_t>(states)...});
    }

    /// Of the cell's coordinates, and of the generation that the step starts from.
    [[nodiscard]] bool x_odd() const;
    [[nodiscard]] bool y_odd() const;
    [[nodiscard]] bool generation_odd() const;

    /// A name has up to 64 letters, digits and underscores.
    [[nodiscard]] Field field(std::string_view name) const;

   private:
    friend class detail::Tracer;
    explicit Cell(detail::Tracer& tracer) noexcept : tracer_(tracer) {}
    detail::Tracer& tracer_;
  };

  /// A state and its probability, which is a number or a field.
  struct Chance {
    template <class State, detail::IfStates<State> = 0>
    Chance(State next, double constant)
        : state(static_cast<std::int64_t>(next)), probability(constant) {}
    template <class State, detail::IfStates<State> = 0>
    Chance(State next, Field varying)
        : state(static_cast<std::int64_t>(next)), field(std::move(varying)) {}

    std::int64_t state;
    double probability = 0;
    Field field;  ///< It counts if it has a name.
  };

  /// What a rule's function returns: a state, or chances such as `{{kFire, 0.1}, {kEmpty, 0.2}}`.
  /// With the probability that is left, the cell keeps its state.
  struct Next {
    // NOLINTBEGIN(google-explicit-constructor)
    template <class State, detail::IfStates<State> = 0>
    Next(State state) : chances{Chance(state, 1.0)} {}
    Next(std::initializer_list<Chance> list) : chances(list) {}
    Next(std::vector<Chance> list) noexcept : chances(std::move(list)) {}
    // NOLINTEND(google-explicit-constructor)

    std::vector<Chance> chances;
  };

  using Function = std::function<Next(const Cell& cell)>;

  /// Conway's Life, B3/S23.
  Rule() noexcept;

  /// Parses a rule in any of these notations, in which letter case and spaces are free:
  ///
  /// - counts of neighbours: `B36/S23`, `b36s23`, `S23/B36`, `23/36` (survival first), `B2`, `Life`
  /// - the same over four neighbours or six: `B2/S013V`, `B2/S34H`
  /// - isotropic rules in letters: `B2-a/S12`, `B2o/S2m34H`
  /// - `MAP` and the table itself in base64, whose letter case does matter
  /// - Generations, which adds a number of states to any of those: `345/2/4`, `B2/S345/C4`
  /// - Larger than Life: `R5,C0,M1,S34..58,B34..45,NM`
  /// - whatever to_string gives
  ///
  /// It opens no file, so use load_rule for a rule table.
  /// Errors: bad_input for text that is no rule; unsupported, naming the family, for other rules.
  explicit Rule(std::string_view text);

  /// Calls `function` now, with every possible answer to the questions that it asks, and never
  /// again. A function that computes a rule of the kinds above gives that very rule.
  ///
  /// Errors, which show the neighbourhood: bad_input if the function throws a std::exception, which
  /// is nested, gives two results for the same answers, or returns a state out of range or
  /// probabilities that add up to more than 1; limit past kMaxCases.
  Rule(const Function& function, unsigned states,
       Neighbourhood neighbourhood = Neighbourhood::moore, unsigned radius = 1);

  /// Cells have the states from 0 to states() - 1, and all but those in state 0 count as alive.
  [[nodiscard]] unsigned states() const noexcept;

  /// The furthest that a cell looks along either axis.
  [[nodiscard]] unsigned radius() const noexcept;

  /// Whether it draws random numbers, which depend on Perturbation::noise_seed().
  [[nodiscard]] bool has_chance() const noexcept;

  /// The names of the fields that it needs, in alphabetical order.
  [[nodiscard]] std::vector<std::string> fields() const;

  /// A short text for people: the name in its rule file, its notation, or else a description such
  /// as `user rule with 3 states`.
  [[nodiscard]] std::string name() const;

  /// 0xRRGGBB for each state, or none. They come from a rule file, and a table keeps none.
  [[nodiscard]] std::vector<std::uint32_t> colours() const;

  /// Whether it has two states and depends only on its 3x3 cells, so that next_state() defines it.
  [[nodiscard]] bool is_table() const noexcept { return diagram_ == nullptr; }

  /// If is_table(), the next state for a neighbourhood whose nine bits are, from bit 8 down to bit
  /// 0, NW N NE  W centre E  SW S SE. Higher bits are ignored.
  [[nodiscard]] bool next_state(unsigned neighbourhood) const noexcept {
    return ((table_[neighbourhood / 64 % 8] >> (neighbourhood % 64)) & 1U) != 0;
  }

  /// Tables are equal when they compute the same, however they were spelled. Other rules are equal
  /// when they ask the same questions in the same order, with the same results. Names and colours
  /// do not count.
  friend bool operator==(const Rule& a, const Rule& b) noexcept {
    return a.table_ == b.table_ && (a.diagram_ == b.diagram_ || a.has_diagram_of(b));
  }
  friend bool operator!=(const Rule& a, const Rule& b) noexcept { return !(a == b); }

 private:
  friend struct detail::RuleAccess;
  [[nodiscard]] bool has_diagram_of(const Rule& other) const noexcept;

  std::array<std::uint64_t, 8> table_{};
  std::shared_ptr<const detail::Diagram> diagram_;
};

/// The canonical spelling: the first of the notations above that can say it, such as `B36/S23`.
/// Any other rule is spelled out in full, with its name and colours, as one long word. Rule(text)
/// reads either back. For a message, use Rule::name().
TILELIFE_API std::string to_string(const Rule& rule);

TILELIFE_API std::ostream& operator<<(std::ostream& out, const Rule& rule);

}  // namespace tilelife
