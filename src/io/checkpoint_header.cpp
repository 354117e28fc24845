#include "io/checkpoint_header.hpp"

#define ZLIB_CONST  // As in gzip.cpp, which may be compiled in one batch with this.
#include <zlib.h>

#include "base/text.hpp"
#include "io/golly.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

constexpr std::string_view kCheckpointMark = "#C tilelife-checkpoint ";
constexpr std::uint64_t kCheckpointVersion = 3;
constexpr std::uint64_t kCheckpointVersionOfTables = 2;  // Earlier releases can read these.

/// The digest vouches for the cells, and this for the rest of the line.
std::string with_checksum(std::string_view fields) {
  return fmt::format("{} crc={:08x}", fields,
                     crc32_z(0, reinterpret_cast<const Bytef*>(fields.data()), fields.size()));
}

std::string_view header_field(std::string_view line, std::string_view key) {
  const std::string label = fmt::format(" {}=", key);
  const std::size_t found = line.find(label);
  if (found == std::string_view::npos) refuse_damaged_checkpoint("its header is incomplete");
  line.remove_prefix(found + label.size());
  return line.substr(0, line.find(' '));
}

std::uint64_t header_number(std::string_view line, std::string_view key, int base = 10) {
  if (const auto number = parse_number<std::uint64_t>(header_field(line, key), base))
    return *number;
  refuse_damaged_checkpoint("its header is garbled");
}

CheckpointHeader parse_checkpoint_comment(std::string_view line,
                                          const std::optional<StoredRule>& stored) {
  const std::uint64_t version = header_number(line, "version");
  if (version == 0 || version > kCheckpointVersion) {
    fail(ErrorKind::unsupported,
         "the checkpoint has version {}, and this release reads up to version {}; use a later "
         "release",
         version, kCheckpointVersion);
  }
  if (line != with_checksum(line.substr(0, line.rfind(' ')))) {
    refuse_damaged_checkpoint("its header does not match its checksum");
  }
  const std::string_view rule = header_field(line, "rule");
  const std::size_t grid = std::min(rule.find(':'), rule.size());
  // The perturbation's fields lie between the start's digest and the checksum.
  const std::string_view digest = header_field(line, "start-digest");
  const auto perturbation = static_cast<std::size_t>(digest.data() + digest.size() - line.data());
  return {.run = {.rule = labelled_rule(rule.substr(0, grid), stored),
                  .topology = Topology(rule.substr(grid)),
                  .start_generation = header_number(line, "start-generation"),
                  .start_digest = header_number(line, "start-digest", 16),
                  .perturbation =
                      std::string(line.substr(perturbation, line.rfind(' ') - perturbation))},
          .generation = header_number(line, "generation"),
          .digest = header_number(line, "digest", 16)};
}

std::string rule_and_grid(const RunIdentity& run) { return rule_field_of(run.rule, run.topology); }

[[noreturn]] void refuse_other_run(std::string_view difference) {
  fail(ErrorKind::bad_input,
       "the checkpoint is from a different run: {}; name another file, or remove this one to start "
       "afresh",
       difference);
}

}  // namespace

std::string checkpoint_comment(const CheckpointHeader& header) {
  return with_checksum(fmt::format(
             "{}version={} generation={} rule={} digest={:016x} start-generation={} "
             "start-digest={:016x}{}",
             kCheckpointMark,
             header.run.rule.is_table() ? kCheckpointVersionOfTables : kCheckpointVersion,
             header.generation, rule_and_grid(header.run), header.digest,
             header.run.start_generation, header.run.start_digest, header.run.perturbation)) +
         '\n' + StoredRule::comment(header.run.rule, header.run.topology);
}

std::optional<CheckpointHeader> find_checkpoint_header(std::string_view head,
                                                       const std::optional<StoredRule>& stored) {
  head = head.substr(0, kCheckpointHeadBytes);
  cut_line(head);
  for (std::string_view line = cut_line(head); line.starts_with('#'); line = cut_line(head)) {
    if (line.starts_with(kCheckpointMark)) return parse_checkpoint_comment(line, stored);
  }
  return std::nullopt;
}

void require_same_run(const std::optional<CheckpointHeader>& header, const RunIdentity& run) {
  if (!header) {
    fail(ErrorKind::bad_input,
         "the file is not a checkpoint; name another, or remove this one to start afresh");
  }
  const RunIdentity& saved = header->run;
  if (saved.rule != run.rule || saved.topology != run.topology) {
    if (rule_and_grid(saved) == rule_and_grid(run)) {
      refuse_other_run(fmt::format("its rule is another {}", run.rule.name()));
    }
    refuse_other_run(
        fmt::format("its rule and grid are {}, not {}", rule_and_grid(saved), rule_and_grid(run)));
  }
  if (saved.perturbation != run.perturbation) {
    const auto shown = [](const std::string& fields) { return fields.empty() ? " none" : fields; };
    refuse_other_run(
        fmt::format("its noise{} are{}, but this run's are{}",
                    run.rule.fields().empty() ? " and fixed cells" : ", fixed cells and fields",
                    shown(saved.perturbation), shown(run.perturbation)));
  }
  const bool same_start =
      saved.start_generation == run.start_generation && saved.start_digest == run.start_digest;
  if (!same_start && header->digest == run.start_digest && header->digest != saved.start_digest) {
    refuse_other_run(
        "it ended with the cells that this one starts from, so a finished run may have replaced "
        "its own input");
  }
  if (saved.start_generation != run.start_generation) {
    refuse_other_run(fmt::format("it started at generation {}, not {}", saved.start_generation,
                                 run.start_generation));
  }
  if (saved.start_digest != run.start_digest) refuse_other_run("it started from other cells");
}

void require_digest(const CheckpointHeader& header, std::uint64_t digest) {
  if (digest != header.digest) refuse_damaged_checkpoint("its cells do not match its digest");
}

void refuse_damaged_checkpoint(std::string_view symptom) {
  fail(ErrorKind::bad_input, "the checkpoint was cut short or altered: {}", symptom);
}

}  // namespace tilelife::detail
