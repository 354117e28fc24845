#pragma once

// What the kinds of soak case share. Each case is made from its number alone.

#include <fmt/format.h>

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "support/boards.hpp"
#include "support/perturbations.hpp"
#include "support/rules.hpp"

namespace tilelife::test {

/// A Stepper on arrays of any type and layout, as a whole board or as a block of one.
void soak_an_array(std::uint64_t number);

void soak_a_batch(std::uint64_t number);

class SoakChoices {
 public:
  explicit SoakChoices(std::uint64_t number) : random_(number) {}

 protected:
  std::uint64_t between(std::uint64_t least, std::uint64_t most) {
    return least + random_() % (most - least + 1);
  }
  bool one_in(std::uint64_t count) { return random_() % count == 0; }

  template <class T>
  T one_of(const std::vector<T>& choices) {
    return choices[random_() % choices.size()];
  }

  /// Often beside the size of a tile, a word or a vector.
  std::uint64_t any_side(std::uint64_t most) {
    const std::uint64_t side =
        one_of<std::uint64_t>({8, 48, 64, 96, 128, 512, 1024}) + between(0, 2) - 1;
    return side <= most && one_in(2) ? side : between(1, most);
  }

  Options any_options_for(Engine engine) {
    Options options = one_in(2) ? Options() : without_shortcuts();
    options.set_engine(engine)
        .set_isa(one_of(available_isas()))
        .set_threads(one_of<unsigned>({1, 2, 3, 8}));
    if (one_in(2)) options.set_tile_size(one_of<unsigned>({0, 1, 5, 37, 64, 512}), between(0, 30));
    if (one_in(3)) options.set_pass_depth(static_cast<unsigned>(between(1, 20)));
    return options;
  }

  Rule any_counting_rule() { return rule_from_bits(static_cast<unsigned>(random_() >> 46)); }

  Rule any_table() {
    if (one_in(2)) return {};
    return one_in(2) ? any_counting_rule() : random_map(random_(), one_of<int>({6, 22, 86}));
  }

  /// A rule of states, chance or a wider radius, from a function or from one of Golly's notations.
  Rule any_diagram(unsigned largest_radius, bool keeps_space_empty) {
    if (one_in(6)) return any_generations();
    if (one_in(5)) return any_larger_than_life(between(1, largest_radius));
    RuleFunction function = any_rule_function(random_);
    function.keeps_space_empty = keeps_space_empty;
    function.has_chance &= !keeps_space_empty;
    function.radius = std::min(function.radius, largest_radius);
    return function.rule();
  }

  /// What the rule allows of noise, fields and fixed cells.
  Perturbation any_perturbation_for(const Rule& rule, Size size) {
    Perturbation perturbation = one_in(6) ? Perturbation() : any_perturbation(random_, size);
    if (rule.is_table()) return perturbation;
    Universe alive(random_states(size, rule, random_(), 0.05));
    alive.combine(Operation::and_not, perturbation.keep_dead());
    perturbation = random_fields(size, rule, random_()).set_keep_dead(perturbation.keep_dead());
    return one_in(2) ? perturbation.set_keep_alive(alive.snapshot()) : perturbation;
  }

  std::mt19937_64 random_;

 private:
  Rule any_generations() {
    const auto [suffix, neighbours] =
        one_of<std::pair<const char*, char>>({{"", '8'}, {"", '8'}, {"H", '6'}, {"V", '4'}});
    std::string text;
    for (const char least : {'0', '1'}) {
      for (char count = least; count <= neighbours; ++count) {
        if (one_in(3)) text += count;
      }
      text += '/';
    }
    return Rule(fmt::format("{}{}{}", text, one_of<int>({3, 4, 6, 25, 256}), suffix));
  }

  Rule any_larger_than_life(std::uint64_t radius) {
    const std::uint64_t most = 2 * radius * (radius + 1);  // The diamond has this many neighbours.
    const auto any_counts = [&] {
      const std::uint64_t least = between(1, most);
      return fmt::format("{}..{}", least, between(least, most));
    };
    const std::string survival = any_counts();
    const std::string birth = any_counts();
    const std::string shape = one_of<std::string>({"M", "M", "M", "N", "C", "H"});
    const std::uint64_t middle = between(0, 1);
    return Rule(fmt::format("R{},C{},M{},S{},B{},N{}", radius, one_of<int>({0, 0, 3, 9}), middle,
                            survival, birth, shape));
  }
};

}  // namespace tilelife::test
