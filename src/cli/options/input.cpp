#include "cli/options/input.hpp"

#include <iostream>

#include "cli/options/engine_options.hpp"
#include "cli/options/rule.hpp"
#include "cli/options/values.hpp"
#include "cli/terminal/console.hpp"

namespace tilelife::cli {
namespace {

/// What --rule, --size and --boundary ask for.
struct World {
  std::optional<Rule> rule;
  std::optional<Topology> grid;  ///< The suffix of --rule.
  std::optional<Size> size;
  std::optional<Boundary> boundary;
};

World world_of(const RuleAndGrid& given) {
  World world{.rule = given.rule, .grid = given.grid};
  if (!given.grid) return world;
  world.boundary = given.grid->boundary();
  if (given.grid->is_bounded()) world.size = {given.grid->width(), given.grid->height()};
  return world;
}

template <class T>
void merge(std::optional<T>& from_suffix, const std::optional<T>& given, std::string_view option) {
  if (!given) return;
  if (from_suffix && from_suffix != given) refuse("{} contradicts the grid in --rule", option);
  from_suffix = given;
}

World read_world(const Arguments& arguments) {
  const std::optional<RuleAndGrid> rule = read_rule(arguments);
  World world = rule ? world_of(*rule) : World{};
  merge(world.size, arguments.get("--size", parse_size), "--size");
  merge(world.boundary, arguments.get("--boundary", parse_boundary), "--boundary");
  return world;
}

}  // namespace

std::function<Pattern(std::uint64_t)> soup_maker(double density, const Arguments& arguments) {
  if (arguments.has("--from")) refuse("--from names a file's format, but --random reads no file");
  if (arguments.has("--alive")) refuse("--alive describes a file, but --random reads none");
  const World world = read_world(arguments);
  if (!world.size) refuse("--random needs --size");
  const Boundary boundary = world.boundary.value_or(Boundary::dead);
  return [density, boundary, size = *world.size, rule = world.rule.value_or(Rule()),
          grid = world.grid](std::uint64_t seed) {
    Pattern soup = Pattern::soup(size.width, size.height, density, seed).set_rule(rule);
    if (grid) return soup.set_topology(*grid);
    return soup.set_topology(
        boundary == Boundary::infinite ? Topology() : Topology(boundary, size.width, size.height));
  };
}

OptionGroup input_option_group() {
  return {
      "Input",
      {{"FILE", "", "A pattern in any format, or - for standard input"},
       {"--from", "F", "The file's format. Default: by its content"},
       {"--alive", "CHARS", "The file is a drawing, and these characters are its live cells"},
       {"--random", "D", "Instead of a file, a soup of this density over --size"},
       {"--seed", "S", "The soup's seed. Default: 0"},
       {"--rule", "R", "B36/S23, B3/S23:T64,48, WireWorld or a rule file. Default: the file's"},
       rule_path_option(),
       {"--size", "WxH", "Centre the pattern on a board of this size; N means NxN"},
       {"--boundary", "B", "dead, torus, klein, cross, sphere or infinite. Default: the file's"},
       {"--invert", "", "Swap alive and dead in the images read and written"}}};
}

Input read_input(const Arguments& arguments) {
  const std::optional<std::string> path = arguments.text("FILE");
  if (const std::optional<double> density = arguments.get("--random", parse_density)) {
    if (path) refuse("give either a file or --random, not both");
    const std::uint64_t seed = arguments.get("--seed", parse_count).value_or(0);
    return {.pattern = soup_maker(*density, arguments)(seed)};
  }
  if (arguments.has("--seed"))
    refuse("--seed needs --random; the seed of noise and chance is --noise-seed");
  if (!path) refuse("no input; give a file, - for standard input, or --random with --size");
  return read_file(*path, arguments);
}

FileOptions input_file_options(const Arguments& arguments) {
  FileOptions options = common_file_options(arguments);
  options.set_format(arguments.get("--from", parse_format).value_or(Format::automatic));
  options = arguments.get("--alive", [&](std::string_view text) { return options.set_alive(text); })
                .value_or(options);
  const World world = read_world(arguments);
  if (world.rule) options.set_rule(*world.rule);
  if (world.grid) options.centre_on(*world.grid);
  if (world.size) {
    if (world.grid && !world.grid->is_bounded()) refuse("--size contradicts the grid in --rule");
    options.set_size(world.size->width, world.size->height);
  }
  if (world.boundary) options.set_boundary(*world.boundary);
  return options;
}

Input read_file(const std::string& path, const Arguments& arguments) {
  FileOptions options = input_file_options(arguments);
  Input input;
  input.pattern = path == "-" ? load(std::cin, options.set_name("standard input"), &input.format)
                              : load(path, options, &input.format);
  input.only_cells = is_matrix(input.format) && input.pattern.generation() == 0 &&
                     input.pattern.perturbation().empty() &&
                     (input.pattern.rule().is_table() || arguments.has("--rule"));
  return input;
}

FileOptions common_file_options(const Arguments& arguments) {
  return FileOptions()
      .set_max_memory(read_max_memory(arguments))
      .set_inverted(arguments.has("--invert"))
      .set_rule_path(read_rule_path(arguments))
      .set_warning_handler(warn);
}

}  // namespace tilelife::cli
