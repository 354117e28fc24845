#include "cli/options/perturbation.hpp"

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

}  // namespace

OptionGroup perturbation_option_group() {
  return {"Noise and fixed cells, on a bounded board",
          {{"--birth-probability", "P", "The chance that a birth happens"},
           {"--survival-probability", "P", "The chance that a survival happens"},
           {"--update-probability", "P", "The chance that a cell takes its new state"},
           {"--flip-probability", "P", "The chance that a cell is then inverted"},
           {"--noise-seed", "S", "The seed of the noise, apart from --seed. Default: 0"},
           {"--keep-dead", "FILE", "The live cells of this file mark cells that stay dead"},
           {"--keep-alive", "FILE", "The live cells of this file mark cells that stay alive"}}};
}

Perturbation read_noise(const Arguments& arguments) {
  bool has_probability = false;
  const auto probability = [&](const char* name, double otherwise) {
    has_probability |= arguments.has(name);
    return arguments.get(name, parse_probability).value_or(otherwise);
  };
  Perturbation noise;
  noise.set_birth_probability(probability("--birth-probability", 1))
      .set_survival_probability(probability("--survival-probability", 1))
      .set_update_probability(probability("--update-probability", 1))
      .set_flip_probability(probability("--flip-probability", 0))
      .set_noise_seed(arguments.get("--noise-seed", parse_count).value_or(0));
  if (arguments.has("--noise-seed") && !has_probability) {
    refuse("--noise-seed needs a probability, such as --update-probability");
  }
  const bool seeks_period = arguments.has("--until-periodic");
  if (seeks_period && noise.has_noise()) {
    refuse(
        "--until-periodic cannot be used with noise, under which a board that repeats once need "
        "not repeat again");
  }
  for (const char* const name : {"--keep-dead", "--keep-alive"}) {
    if (arguments.text(name) == "-") refuse("{} needs the name of a file", name);
    if (seeks_period && arguments.has(name)) {
      refuse("--until-periodic cannot be used with {}: the search replays the rule alone", name);
    }
  }
  return noise;
}

Perturbation with_fixed_cells(Perturbation noise, const Arguments& arguments,
                              const Topology& board) {
  const auto load_mask = [&](const std::string& path) {
    if (!board.is_bounded()) refuse("fixed cells need a bounded board; give the board a size");
    Pattern mask = load(path, common_file_options(arguments));
    return mask.topology().is_bounded() ? mask : mask.centre_on(board);
  };
  return noise.set_keep_dead(arguments.get("--keep-dead", load_mask).value_or(Pattern()))
      .set_keep_alive(arguments.get("--keep-alive", load_mask).value_or(Pattern()));
}

}  // namespace tilelife::cli
