// tilelife info: what the program knows of itself and of this machine, and of a rule.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/options/command.hpp"
#include "cli/options/rule.hpp"
#include "cli/terminal/console.hpp"
#include "cli/terminal/json_object.hpp"
#include "tilelife/circuit.hpp"
#include "tilelife/machine.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::cli {
namespace {

constexpr unsigned kCacheLevels = 3;

std::string as_json(const std::optional<Rule>& rule) {
  JsonObject caches;
  for (unsigned level = 1; level <= kCacheLevels; ++level) {
    caches.add(fmt::format("l{}", level), cache_size(level));
  }
  JsonObject json;
  json.add("version", version())
      .add("compiler", compiler())
      .add("processor", processor_name())
      .add("isas", available_isas())
      .add("threads", available_threads())
      .add("sockets", socket_count())
      .add("numa_nodes", numa_node_count())
      .add("cores", core_count())
      .add("caches", caches)
      .add("max_memory", default_max_memory())
      .add("devices", available_devices());
  if (rule) {
    json.add("rule", rule->name())
        .add("states", rule->states())
        .add("radius", rule->radius())
        .add("chance", rule->has_chance())
        .add("fields", rule->fields());
  }
  if (rule && rule->is_table()) {
    json.add("two_input_gates", gates_per_cell(*rule, 2))
        .add("three_input_gates", gates_per_cell(*rule, 3));
  }
  return json.line();
}

std::string as_text(const std::optional<Rule>& rule) {
  std::string text = "tilelife " + version();
  const auto add = [&](std::string_view label, const auto& value) {
    text += fmt::format("\n{:<18}{}", label, value);
  };
  add("compiler", compiler());
  add("processor", processor_name());
  const std::vector<std::string> isas = available_isas();
  add("instruction sets",
      fmt::format("{}{}", fmt::join(isas, " "),
                  isas.size() == 1 ? " (this build has no vector kernel for the processor)" : ""));
  if (core_count() != 0) {
    add("sockets", socket_count());
    add("NUMA nodes", numa_node_count());
    add("cores", core_count());
  }
  add("threads", available_threads());
  for (unsigned level = 1; level <= kCacheLevels; ++level) {
    const std::uint64_t bytes = cache_size(level);
    if (bytes != 0) add(fmt::format("L{} cache", level), describe_bytes(bytes));
  }
  add("memory cap", describe_bytes(default_max_memory()));
  const std::vector<std::string> devices = available_devices();
  if (devices.empty()) add("devices", "none");
  for (std::size_t i = 0; i < devices.size(); ++i) add(fmt::format("device {}", i), devices[i]);
  if (!rule) return text;
  add("rule", rule->name());
  if (rule->is_table()) {
    add("gates a cell", fmt::format("{} with two inputs, or {} with three",
                                    gates_per_cell(*rule, 2), gates_per_cell(*rule, 3)));
    return text;
  }
  add("states", rule->states());
  add("radius", rule->radius());
  add("chance", rule->has_chance() ? "yes" : "no");
  if (!rule->fields().empty()) add("fields", fmt::format("{}", fmt::join(rule->fields(), " ")));
  return text;
}

ExitStatus info(const Arguments& arguments) {
  // As for `run`, it may have a grid, which makes no difference here.
  const std::optional<RuleAndGrid> given = read_rule(arguments);
  const std::optional<Rule> rule = given ? std::optional(given->rule) : std::nullopt;
  print(arguments.has("--json") ? as_json(rule) : as_text(rule) + '\n');
  return kSuccess;
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .summary = "Show the version, processor, instruction sets, caches, threads and devices",
          .groups = {{"Options",
                      {{"--rule", "R", "Also describe this rule, such as the gates in its circuit"},
                       rule_path_option(),
                       {"--json", "", "Print one JSON object"}}}},
          .examples = {"tilelife info", "tilelife info --json", "tilelife info --rule B2-a/S12"},
          .run = info};
}

}  // namespace tilelife::cli
