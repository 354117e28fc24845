// tilelife info: what the program knows of itself and of this machine.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/options/command.hpp"
#include "cli/terminal/console.hpp"
#include "cli/terminal/json_object.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::cli {
namespace {

constexpr unsigned kCacheLevels = 3;

std::string as_json() {
  JsonObject caches;
  for (unsigned level = 1; level <= kCacheLevels; ++level) {
    caches.add(fmt::format("l{}", level), cache_size(level));
  }
  return JsonObject()
      .add("version", version())
      .add("compiler", compiler())
      .add("processor", processor_name())
      .add("isas", available_isas())
      .add("threads", available_threads())
      .add("caches", caches)
      .add("max_memory", default_max_memory())
      .line();
}

std::string as_text() {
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
  add("threads", available_threads());
  for (unsigned level = 1; level <= kCacheLevels; ++level) {
    const std::uint64_t bytes = cache_size(level);
    if (bytes != 0) add(fmt::format("L{} cache", level), describe_bytes(bytes));
  }
  add("memory cap", describe_bytes(default_max_memory()));
  return text;
}

ExitStatus info(const Arguments& arguments) {
  print(arguments.has("--json") ? as_json() : as_text() + '\n');
  return kSuccess;
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .summary = "Show the version, processor, instruction sets, caches and threads",
          .groups = {{"Options", {{"--json", "", "Print one JSON object"}}}},
          .examples = {"tilelife info", "tilelife info --json"},
          .run = info};
}

}  // namespace tilelife::cli
