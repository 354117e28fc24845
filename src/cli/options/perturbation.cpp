#include "cli/options/perturbation.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "cli/options/input.hpp"
#include "cli/options/values.hpp"
#include "cli/terminal/console.hpp"
#include "tilelife/io.hpp"

namespace tilelife::cli {
namespace {

double parse_probability(std::string_view text) {
  try {
    return parse_density(text);
  } catch (const Error&) {
    refuse("{} is not a probability between 0 and 1, such as 0.9, 90% or 1e-6",
           detail::quote(text));
  }
}

struct Probability {
  const char* name;
  Perturbation& (Perturbation::*set)(double);
  double without_noise;
};

constexpr std::array<Probability, 4> kProbabilities{{
    {"--birth-probability", &Perturbation::set_birth_probability, 1},
    {"--survival-probability", &Perturbation::set_survival_probability, 1},
    {"--update-probability", &Perturbation::set_update_probability, 1},
    {"--flip-probability", &Perturbation::set_flip_probability, 0},
}};

Perturbation with_noise_options(Perturbation noise, const Arguments& arguments) {
  const bool drops_own = arguments.has("--no-noise");
  for (const auto& [name, set, without_noise] : kProbabilities) {
    const std::optional<double> given = arguments.get(name, parse_probability);
    if (given || drops_own) (noise.*set)(given.value_or(without_noise));
  }
  const std::uint64_t own_seed = drops_own ? 0 : noise.noise_seed();
  return noise.set_noise_seed(arguments.get("--noise-seed", parse_count).value_or(own_seed));
}

[[noreturn]] void refuse_period_under_noise(std::string_view advice) {
  refuse(
      "--until-periodic cannot be used with noise, under which a board that repeats once need not "
      "repeat again{}",
      advice);
}

void read_fields(const Arguments& arguments, Perturbation& perturbation) {
  for (const std::string& text : arguments.all("--field")) {
    const std::size_t sign = text.find('=');
    try {
      load_field(text.substr(sign + 1), text.substr(0, sign), perturbation,
                 common_file_options(arguments));
    } catch (const Error& error) {
      throw Error(error.kind(), std::string("--field: ") + error.what());
    }
  }
}

}  // namespace

OptionGroup perturbation_option_group() {
  return {
      "Noise, fields and fixed cells, on a bounded board",
      {{"--birth-probability", "P", "The chance that a birth happens"},
       {"--survival-probability", "P", "The chance that a survival happens"},
       {"--update-probability", "P", "The chance that a cell takes its new state"},
       {"--flip-probability", "P", "The chance that a cell is then inverted"},
       {"--noise-seed", "S", "The seed of noise and of a rule's chance. Default: the file's, or 0"},
       {"--no-noise", "", "Drop the noise that the file holds"},
       {"--field", "NAME=FILE", "A matrix of probabilities that the rule uses; may be repeated"},
       {"--keep-dead", "FILE", "The live cells of this file mark cells that stay dead"},
       {"--keep-alive", "FILE", "The live cells of this file mark cells that stay alive"},
       {"--no-fixed-cells", "", "Free the cells that were fixed in the run that wrote the file"}}};
}

void check_perturbation_options(const Arguments& arguments) {
  const bool seeks_period = arguments.has("--until-periodic");
  if (with_noise_options({}, arguments).has_noise() && seeks_period) refuse_period_under_noise("");
  for (const char* const name : {"--keep-dead", "--keep-alive"}) {
    if (arguments.text(name) == "-") refuse("{} needs the name of a file", name);
  }
  for (const std::string& text : arguments.all("--field")) {
    if (const std::size_t sign = text.find('=');
        sign != 0 && sign != text.npos && sign + 1 != text.size())
      continue;
    refuse("--field: {} is not a name and a file, such as food=food.npy", quote(text));
  }
}

Perturbation read_perturbation(const Arguments& arguments, const Perturbation& own,
                               const Rule& rule) {
  check_perturbation_options(arguments);
  Perturbation result = with_noise_options(own, arguments);
  const auto is_given = [&](const Probability& option) { return arguments.has(option.name); };
  if (arguments.has("--noise-seed") && !result.has_noise() && !rule.has_chance() &&
      std::ranges::none_of(kProbabilities, is_given)) {
    refuse("--noise-seed needs a probability, such as --update-probability, or a rule with chance");
  }
  if (result.has_noise() && arguments.has("--until-periodic")) {
    refuse_period_under_noise("; --no-noise drops the noise that the file holds");
  }
  if (rule.has_chance() && arguments.has("--until-periodic")) {
    refuse_period_under_noise(", and this rule has chance");
  }
  read_fields(arguments, result);
  if (arguments.has("--no-fixed-cells")) result.set_keep_dead({}).set_keep_alive({});
  const auto load_mask = [&](const std::string& path) {
    return load(path, common_file_options(arguments));
  };
  const auto load_states = [&](const std::string& path) {
    return rule.states() == 2 ? load_mask(path)
                              : load(path, common_file_options(arguments).set_rule(rule));
  };
  if (const auto mask = arguments.get("--keep-dead", load_mask)) result.set_keep_dead(*mask);
  if (const auto mask = arguments.get("--keep-alive", load_states)) result.set_keep_alive(*mask);
  return result;
}

Pattern perturbed(Pattern input, const Arguments& arguments) {
  return input.set_perturbation(read_perturbation(arguments, input.perturbation(), input.rule()));
}

std::vector<std::string> field_files(const Arguments& arguments) {
  std::vector<std::string> files = arguments.all("--field");
  for (std::string& text : files) text.erase(0, text.find('=') + 1);
  return files;
}

void require_masks_and_fields(const Perturbation& perturbation, const Rule& rule) {
  for (const std::string& name : rule.fields()) {
    if (std::ranges::count(perturbation.fields(), name) != 0) continue;
    refuse("the rule needs the field {}; give it with --field {}=FILE", quote(name), name);
  }
  if (!perturbation.lacks_keep_dead() && !perturbation.lacks_keep_alive()) return;
  refuse(
      "the input comes from a run with fixed cells, which a file does not hold; give their mask "
      "again with {}, or free them with --no-fixed-cells",
      perturbation.lacks_keep_dead() ? "--keep-dead" : "--keep-alive");
}

}  // namespace tilelife::cli
