#include "fuzz/targets.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <string>

#include "bench/baseline.hpp"
#include "io/pbm_header.hpp"
#include "io/strings.hpp"
#include "rule/diagram/spelling.hpp"
#include "rule/rule_file.hpp"
#include "tilelife/error.hpp"

namespace tilelife::test {
namespace {

/// Small, so that the limits are met often and no input takes long.
constexpr std::uint64_t kFuzzCap = 256 << 10;

void require(bool holds, std::string_view what) {
  if (!holds) throw std::logic_error(std::string(what));
}

void require_printable(std::string message) {
  constexpr std::string_view kBlock = "\u2588";  // A cell of a drawing.
  for (std::size_t at = 0; (at = message.find(kBlock)) != message.npos;)
    message.replace(at, kBlock.size(), "#");
  const auto is_printable = [](char c) { return c >= ' ' && c <= '~'; };
  require(!message.empty() && std::all_of(message.begin(), message.end(), is_printable),
          "a message is empty, or could drive a terminal");
}

/// What `parse` gives, or nothing if it refuses in the proper way.
template <class Parse>
auto attempt(const Parse& parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Error& error) {
    require_printable(error.what());
    return std::nullopt;
  }
}

/// Whatever is accepted must be a sound pattern, which then survives being written and read.
bool check_file(std::string_view bytes, FileOptions options) {
  options.set_max_memory(kFuzzCap).set_warning_handler(require_printable);
  Format format = Format::automatic;
  const std::optional<Pattern> pattern =
      attempt([&] { return load_string(bytes, options, &format); });
  if (!pattern) return false;

  const FileOptions roomy = FileOptions().set_max_memory(std::uint64_t{1} << 30);
  const Format keeper = format == Format::mc ? Format::mc : Format::rle;
  const Pattern back = load_string(save_string(*pattern, keeper, roomy), roomy);
  require(back.digest() == pattern->digest() && back.population() == pattern->population() &&
              back.bounds() == pattern->bounds(),
          "the cells changed on being written and read");
  require(back.rule() == pattern->rule() && back.topology() == pattern->topology() &&
              back.generation() == pattern->generation() &&
              back.perturbation() == pattern->perturbation(),
          "the rule, grid, generation or noise changed on being written and read");
  return true;
}

template <Format kFormat>
bool check_reader(std::string_view bytes) {
  return check_file(bytes, FileOptions().set_format(kFormat));
}

/// Matrices are read in another way under a rule with more states.
bool check_states(std::string_view bytes) {
  static const std::array kRules{Rule("/2/3"), Rule("/2/30")};
  return check_file(bytes, FileOptions().set_rule(kRules[bytes.size() % 2]));
}

bool check_netpbm(std::string_view bytes) {
  std::string_view rows = bytes;
  (void)attempt([&] { return detail::cut_pbm_header(rows); });
  require(bytes.ends_with(rows), "what follows a PBM header is not the rest of the file");
  const bool grey = bytes.starts_with("P5");
  return check_file(bytes, FileOptions()
                               .set_format(grey ? Format::pgm : Format::pbm)
                               .set_inverted(bytes.size() % 2 == 1));
}

/// Mends the header's checksum, which would otherwise turn away every change to its fields.
bool check_checkpoint(std::string_view bytes) {
  constexpr std::string_view kLabel = " crc=";
  std::string file(bytes);
  const std::size_t start = file.find("#C tilelife-checkpoint ");
  if (const std::size_t end = file.find(kLabel, start); end != std::string::npos) {
    const uLong sum = crc32_z(0, reinterpret_cast<const Bytef*>(&file[start]), end - start);
    file.replace(end + kLabel.size(), 8, fmt::format("{:08x}", sum));
  }
  return check_file(file, {});
}

template <class Value>
bool check_spelling(std::string_view text) {
  const std::optional<Value> value = attempt([&] { return Value(text); });
  if (!value) return false;
  const std::string spelling = to_string(*value);
  require(Value(spelling) == *value && to_string(Value(spelling)) == spelling,
          "the canonical spelling means something else");
  return true;
}

bool check_rule_file(std::string_view text) {
  const std::optional<Rule> rule = attempt([&] { return detail::parse_rule_file(text); });
  if (!rule) return false;
  require_printable(rule->name());
  const Rule back = detail::parse_rule_file(detail::spell_rule_file(*rule));
  require(back == *rule && back.colours() == rule->colours(),
          "the rule changed on being written and read");
  return true;
}

bool check_rule_table(std::string_view text) {
  return check_rule_file("@TABLE\n" + std::string(text));
}

bool check_rule_tree(std::string_view text) {
  return check_rule_file("@TREE\n" + std::string(text));
}

/// Packs the record, since zlib's checksum would otherwise turn away every change to it.
bool check_diagram(std::string_view record) {
  return check_spelling<Rule>(detail::spell_diagram_record(record));
}

/// The text between the tags comes from the file, and may say anything.
bool has_nan_in_a_tag(std::string_view svg) {
  for (auto at = svg.find("nan", 1); at != std::string_view::npos; at = svg.find("nan", at + 1)) {
    const bool begins_a_word = svg[at - 1] < 'a' || svg[at - 1] > 'z';
    if (begins_a_word && svg[svg.find_last_of("<>", at)] == '<') return true;
  }
  return false;
}

/// What is accepted must make a chart and a table, as the baseline of a study with the same rows.
bool check_baseline(std::string_view bytes) {
  static const detail::BenchSettings kSettings = detail::BenchSettings::resolve({});
  detail::BenchResults study{.settings = kSettings};
  try {
    study.baseline = detail::parse_baseline(std::string(bytes), study);
  } catch (const Error&) {
    return false;
  }
  if (study.baseline->rows.empty()) return false;  // A study refuses it.
  study.rows = study.baseline->rows;
  study.processors = study.baseline->processors;
  detail::compare_with_baseline(*study.baseline, study.rows, 0);
  require(!has_nan_in_a_tag(detail::format_svg(study)),
          "the chart has a coordinate that is no number");
  require(detail::format_table(study).find('\x1b') == std::string::npos,
          "the table could drive a terminal");
  return true;
}

constexpr std::array kFuzzTargets{
    FuzzTarget{"auto", check_reader<Format::automatic>},  // Also gzip, decoding and titles.
    FuzzTarget{"states", check_states},
    FuzzTarget{"json", check_reader<Format::json>},
    FuzzTarget{"rows", check_reader<Format::text>},
    FuzzTarget{"netpbm", check_netpbm},
    FuzzTarget{"npy", check_reader<Format::npy>},
    FuzzTarget{"rle", check_reader<Format::rle>},
    FuzzTarget{"cells", check_reader<Format::cells>},
    FuzzTarget{"life105", check_reader<Format::life105>},
    FuzzTarget{"life106", check_reader<Format::life106>},
    FuzzTarget{"mcell", check_reader<Format::mcell>},
    FuzzTarget{"mc", check_reader<Format::mc>},
    FuzzTarget{"apgcode", check_reader<Format::apgcode>},
    FuzzTarget{"dblife", check_reader<Format::dblife>},
    FuzzTarget{"checkpoint", check_checkpoint},
    FuzzTarget{"baseline", check_baseline},
    FuzzTarget{"rule", check_spelling<Rule>},  // Every notation of one line.
    FuzzTarget{"rulefile", check_rule_file},
    FuzzTarget{"table", check_rule_table},
    FuzzTarget{"tree", check_rule_tree},
    FuzzTarget{"diagram", check_diagram},
    FuzzTarget{"grid", check_spelling<Topology>},
};

}  // namespace

std::span<const FuzzTarget> fuzz_targets() { return kFuzzTargets; }

}  // namespace tilelife::test
