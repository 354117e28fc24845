#include "cli/options/input.hpp"

#include <iostream>

#include "cli/options/engine_options.hpp"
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

World parse_rule_and_grid(std::string_view text) {
  const std::size_t colon = text.find(':');
  World world{.rule = Rule(text.substr(0, colon))};
  if (colon == std::string_view::npos) return world;
  const Topology grid(text.substr(colon));
  world.grid = grid;
  world.boundary = grid.boundary();
  if (grid.is_bounded()) world.size = {grid.width(), grid.height()};
  return world;
}

template <class T>
void merge(std::optional<T>& from_suffix, const std::optional<T>& given, std::string_view option) {
  if (!given) return;
  if (from_suffix && from_suffix != given) refuse("{} contradicts the grid in --rule", option);
  from_suffix = given;
}

World read_world(const Arguments& arguments) {
  World world = arguments.get("--rule", parse_rule_and_grid).value_or(World{});
  merge(world.size, arguments.get("--size", parse_size), "--size");
  merge(world.boundary, arguments.get("--boundary", parse_boundary), "--boundary");
  return world;
}

}  // namespace

Pattern make_soup(double density, std::uint64_t seed, const Arguments& arguments) {
  if (arguments.has("--from")) refuse("--from names a file's format, but --random reads no file");
  if (arguments.has("--alive")) refuse("--alive describes a file, but --random reads none");
  const World world = read_world(arguments);
  if (!world.size) refuse("--random needs --size");
  const auto [width, height] = *world.size;
  const Boundary boundary = world.boundary.value_or(Boundary::dead);
  Pattern soup = Pattern::soup(width, height, density, seed);
  soup.set_rule(world.rule.value_or(Rule()));
  if (world.grid) return soup.set_topology(*world.grid);
  return soup.set_topology(boundary == Boundary::infinite ? Topology()
                                                          : Topology(boundary, width, height));
}

OptionGroup input_option_group() {
  return {
      "Input",
      {{"FILE", "", "A pattern in any format, or - for standard input"},
       {"--from", "F", "The file's format. Default: by its content"},
       {"--alive", "CHARS", "The file is a drawing, and these characters are its live cells"},
       {"--random", "D", "Instead of a file, a soup of this density over --size"},
       {"--seed", "S", "The soup's seed. Default: 0"},
       {"--rule", "R", "Such as B36/S23, B2-a/S12 or B3/S23:T64,48. Default: the file's"},
       {"--size", "WxH", "Centre the pattern on a board of this size; N means NxN"},
       {"--boundary", "B", "dead, torus, klein, cross, sphere or infinite. Default: the file's"},
       {"--invert", "", "Swap alive and dead in the images read and written"}}};
}

Input read_input(const Arguments& arguments) {
  const std::optional<std::string> path = arguments.text("FILE");
  if (const std::optional<double> density = arguments.get("--random", parse_density)) {
    if (path) refuse("give either a file or --random, not both");
    const std::uint64_t seed = arguments.get("--seed", parse_count).value_or(0);
    return {.pattern = make_soup(*density, seed, arguments)};
  }
  if (arguments.has("--seed")) refuse("--seed needs --random");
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
                     input.pattern.perturbation().empty();
  return input;
}

FileOptions common_file_options(const Arguments& arguments) {
  return FileOptions()
      .set_max_memory(read_max_memory(arguments))
      .set_inverted(arguments.has("--invert"))
      .set_warning_handler(warn);
}

}  // namespace tilelife::cli
