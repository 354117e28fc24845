// A study for programs: CSV and JSON.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/csv.hpp"
#include "bench/results.hpp"

namespace tilelife::detail {
namespace {

using Json = nlohmann::ordered_json;

template <class Value>
Json known_if(bool is_known, const Value& value) {
  return is_known ? Json(value) : Json();
}

template <class Value>
Json known_if(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json digest_of_row(const MeasuredRow& row, std::uint64_t digest) {
  return known_if(row.is_timed(), fmt::format("{:016x}", digest));
}

Json figures_of(const MeasuredRow& row, const BenchSettings& settings) {
  const auto timed = [&](auto value) { return known_if(row.is_timed(), value); };
  Json fields = {
      {"engine", row.name()},
      {"isa", known_if(!row.is_users(), row.isa)},
      {"width", row.size.width},
      {"height", row.size.height},
      {"tile_width", row.tile_size.width},
      {"tile_height", row.tile_size.height},
      {"threads", row.threads},
      {"threads_used", known_if(row.is_timed() && row.threads_used != 0, row.threads_used)},
      {"generations", timed(row.generations)},
      {"seconds", timed(row.seconds)},
      {"min_seconds", timed(row.min_seconds)},
      {"max_seconds", timed(row.max_seconds)},
      {"cell_updates_per_second", timed(row.cell_updates_per_second)},
      {"speedup", known_if(row.speedup)},
      {"efficiency", known_if(row.efficiency)},
      {"ceiling", row.ceiling},
      {"ceiling_share", known_if(row.has_shares(), row.ceiling_share)},
      {"bandwidth", row.bandwidth},
      {"bandwidth_share", known_if(row.bandwidth_share > 0, row.bandwidth_share)},
      {"digest", digest_of_row(row, row.digest)}};
  if (!settings.ranks.empty()) fields["ranks"] = row.ranks;
  if (settings.splits_engines) {
    fields["halo_depth"] = row.halo_depth;
    fields["halo_wait_share"] = row.halo_wait_share;
  }
  return fields;
}

Json details_of(const MeasuredRow& row, const BenchResults& results) {
  const verifier::UserKernel* const kernel = results.kernel_of(row);
  const bool has_tiles = row.tile_size_used != Size{};
  return {
      {"rule", to_string(row.rule)},
      {"pass_depth", row.pass_depth},
      {"tile_width_used", known_if(has_tiles, row.tile_size_used.width)},
      {"tile_height_used", known_if(has_tiles, row.tile_size_used.height)},
      {"pass_depth_used", known_if(row.pass_depth_used != 0, row.pass_depth_used)},
      {"timings", row.timings},
      {"comparable_digest", digest_of_row(row, row.comparable_digest)},
      {"library",
       kernel != nullptr ? known_if(kernel->is_in_library(), kernel->library.string()) : Json()},
      {"fault", known_if(!row.is_timed(), to_string(row.fault))},
      {"baseline_ratio", known_if(row.baseline_ratio)},
      {"exceeds_noise", known_if(row.exceeds_noise)},
      {"runs", known_if(row.is_timed(), row.runs)},
      {"serial_fraction", known_if(row.serial_fraction)},
      {"exceeds_ceiling", known_if(row.has_shares(), row.exceeds_ceiling())},
      {"command",
       kernel != nullptr ? known_if(kernel->is_program(), kernel->program.command) : Json()}};
}

/// What all the rows have in common. The rule and the pass depth are null if they are swept.
Json conditions_of(const BenchResults& results) {
  const BenchSettings& settings = results.settings;
  return {{"scaling", settings.weak ? "weak" : "strong"},
          {"rule", known_if(settings.rules.size() == 1, to_string(settings.rules.front()))},
          {"boundary", to_string(settings.boundary())},
          {"in_place", settings.engine_options.in_place()},
          {"pass_depth", known_if(settings.pass_depths.size() == 1, settings.pass_depths.front())},
          {"repeats", settings.repeats},
          {"pinning", describe_pinning(results)},
          {"processor", results.processor},
          {"processors", results.processors},
          {"compiler", results.compiler},
          {"version", results.version}};
}

Json circumstances_of(const BenchResults& results) {
  Json fields = {{"step", results.settings.step},
                 {"date", results.date},
                 {"host", results.host},
                 {"topology",
                  {{"sockets", results.topology.sockets},
                   {"numa_nodes", results.topology.numa_nodes},
                   {"cores", results.topology.cores},
                   {"hardware_threads", results.topology.hardware_threads},
                   {"l1", results.topology.caches[0]},
                   {"l2", results.topology.caches[1]},
                   {"l3", results.topology.caches[2]}}},
                 {"baseline", results.baseline ? Json(results.baseline->description) : Json()},
                 {"ok", find_failures(results).empty()},
                 {"warnings", find_warnings(results)},
                 {"cells", results.cells},
                 {"build_flags", results.build_flags},
                 {"openmp", results.openmp},
                 {"mpi_library", known_if(!results.mpi_library.empty(), results.mpi_library)},
                 {"nodes", known_if(results.nodes != 0, results.nodes)},
                 {"other_load", results.other_load},
                 {"modelled", Json::array({"ceiling_share", "bandwidth_share"})}};
  if (!results.device.empty()) fields["device"] = results.device;
  return fields;
}

/// A list or an object goes into one cell: `0.1 0.2`, `cores=2 l1=32768`, or `a warning | another`.
std::string flattened(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_structured()) return value.is_null() ? "" : value.dump();
  std::vector<std::string> parts;
  for (const auto& item : value.items()) {
    parts.push_back((value.is_object() ? item.key() + '=' : "") + flattened(item.value()));
  }
  const bool has_text = !value.empty() && value.front().is_string();
  return fmt::to_string(fmt::join(parts, has_text ? " | " : " "));
}

std::string csv_field(const Json& value) {
  return value.is_number() ? flattened(value) : csv_text(flattened(value));
}

}  // namespace

std::string format_csv(const BenchResults& results) {
  const Json conditions = conditions_of(results);
  const Json circumstances = circumstances_of(results);
  std::string text;
  for (const MeasuredRow& row : results.rows) {
    Json fields = figures_of(row, results.settings);
    for (const Json& more : {conditions, details_of(row, results), circumstances}) {
      fields.update(more);
    }
    std::vector<std::string> names;
    std::vector<std::string> values;
    for (const auto& field : fields.items()) {
      names.push_back(field.key());
      values.push_back(csv_field(field.value()));
    }
    if (text.empty()) text = csv_line(names);
    text += csv_line(values);
  }
  return text;
}

std::string format_json(const BenchResults& results) {
  Json json = conditions_of(results);
  json.update(circumstances_of(results));
  for (const MeasuredRow& row : results.rows) {
    Json fields = figures_of(row, results.settings);
    fields.update(details_of(row, results));
    json["rows"].push_back(std::move(fields));
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tilelife::detail
