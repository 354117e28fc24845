// tilelife info: what the program knows of itself and of this machine.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "command.hpp"
#include "console.hpp"
#include "json_object.hpp"
#include "tilelife/machine.hpp"
#include "values.hpp"

namespace tilelife::cli {
namespace {

constexpr unsigned kCacheLevels = 3;

std::string as_json() {
  JsonObject caches;
  for (unsigned level = 1; level <= kCacheLevels; ++level) {
    caches.add_count(fmt::format("l{}", level), cache_size(level));
  }
  return JsonObject()
      .add_string("version", version())
      .add_string("compiler", compiler())
      .add_string("processor", processor_name())
      .add_strings("isas", available_isas())
      .add_count("threads", available_threads())
      .add_object("caches", caches)
      .add_count("max_memory", default_max_memory())
      .text();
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
  print((arguments.has("--json") ? as_json() : as_text()) + '\n');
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
