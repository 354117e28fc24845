#include "io/perturbation_comment.hpp"

#include "cells/fixed_cells.hpp"
#include "io/formats.hpp"
#include "io/golly.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

constexpr std::string_view kPerturbationMark = "tilelife-perturbation";
constexpr std::uint64_t kPerturbationVersion = 1;

bool has_place_for_comment(Format format) {
  return format_info(format).has_rule || format_info(format).image;
}

template <class Number, class... Base>
Number field_value(std::string_view key, std::string_view text, Base... base) {
  if (const std::optional<Number> number = parse_number<Number>(text, base...)) return *number;
  fail(ErrorKind::bad_input, "the noise's {} is {}, which is no number", key, quote(text));
}

void require_known_version(std::uint64_t version) {
  if (version <= kPerturbationVersion) return;
  fail(ErrorKind::unsupported,
       "the comment that holds the noise has version {}, and this release reads up to version {}; "
       "use a later release",
       version, kPerturbationVersion);
}

PerturbationComment parse_comment_fields(std::string_view fields,
                                         const std::optional<StoredRule>& stored) {
  PerturbationComment comment;
  Perturbation noise;
  MaskDigests masks;
  for (fields = trim_front(fields); !fields.empty(); fields = trim_front(fields)) {
    const std::string_view field = fields.substr(0, fields.find_first_of(" \t"));
    fields.remove_prefix(field.size());
    const std::string key = fold_spelling(field.substr(0, field.find('=')));
    const std::string_view value = field.substr(std::min(key.size() + 1, field.size()));
    const auto real = [&] { return field_value<double>(key, value); };
    const auto whole = [&](int base) { return field_value<std::uint64_t>(key, value, base); };
    if (key == "version") {
      require_known_version(whole(10));
    } else if (key == "generation") {
      comment.generation = whole(10);
    } else if (key == "rule") {
      const std::size_t grid = std::min(value.find(':'), value.size());
      comment.rule = labelled_rule(value.substr(0, grid), stored);
      comment.topology = Topology(value.substr(grid));
    } else if (key == "birth") {
      noise.set_birth_probability(real());
    } else if (key == "survival") {
      noise.set_survival_probability(real());
    } else if (key == "update") {
      noise.set_update_probability(real());
    } else if (key == "flip") {
      noise.set_flip_probability(real());
    } else if (key == "noise-seed") {
      noise.set_noise_seed(whole(10));
    } else if (key == "keep-dead" || key == "keep-alive") {
      (key == "keep-dead" ? masks.dead : masks.alive) = whole(16);
    } else if (key != "fields") {
      fail(ErrorKind::bad_input, "the comment that holds the noise has the unknown field {}",
           quote(key));
    }
  }
  comment.perturbation = PerturbationAccess::lacking(noise, masks);
  return comment;
}

std::uint64_t digest_of_fields(const Fields& fields) {
  std::uint64_t digest = 0;
  const auto add = [&](std::uint64_t word) {
    digest = (digest ^ digest >> 29 ^ word) * 0xBF58476D1CE4E5B9 + 1;
  };
  for (const auto& [name, field] : fields) {
    for (const char c : name) add(static_cast<unsigned char>(c));
    const auto [width, height] = field->size();
    for (std::int64_t y = 0; std::cmp_less(y, height); ++y) {
      for (std::size_t digit = 0; digit < Field::kDigits; ++digit) {
        std::ranges::for_each(
            std::span(field->row(y) + digit * field->pitch(), ceil_div(width, 64)), add);
      }
    }
  }
  return digest;
}

std::string noise_and_masks(const Perturbation& perturbation, bool has_chance) {
  std::string fields;
  if (perturbation.has_noise()) {
    fields = fmt::format(" birth={} survival={} update={} flip={}",
                         perturbation.birth_probability(), perturbation.survival_probability(),
                         perturbation.update_probability(), perturbation.flip_probability());
  }
  if (perturbation.has_noise() || has_chance) {
    fields += fmt::format(" noise-seed={}", perturbation.noise_seed());
  }
  if (const MaskDigests masks = PerturbationAccess::digests(perturbation); masks != MaskDigests{}) {
    fields += fmt::format(" keep-dead={:016x} keep-alive={:016x}", masks.dead, masks.alive);
  }
  return fields;
}

}  // namespace

std::string perturbation_fields(const Perturbation& perturbation, const Rule& rule) {
  const Fields& fields = PerturbationAccess::fields(perturbation);
  return noise_and_masks(perturbation, rule.has_chance()) +
         (fields.empty() ? "" : fmt::format(" fields={:016x}", digest_of_fields(fields)));
}

Perturbation parse_perturbation_fields(std::string_view fields) {
  return parse_comment_fields(fields, {}).perturbation;
}

std::optional<PerturbationComment> PerturbationComment::of(const Pattern& pattern, Format format) {
  const FormatInfo& info = format_info(format);
  const Rule rule = pattern.rule();
  const bool is_needed =
      !pattern.perturbation().empty() || rule.has_chance() || (info.image && !rule.is_table());
  if (!is_needed || !has_place_for_comment(format)) return std::nullopt;
  if (info.matrix && !pattern.topology().is_bounded()) return std::nullopt;
  PerturbationComment comment{.perturbation = pattern.perturbation(),
                              .has_chance = rule.has_chance()};
  if (!info.has_generation) comment.generation = pattern.generation();
  if (!info.has_rule) {
    comment.rule = rule;
    comment.topology = pattern.topology();
  }
  return comment;
}

std::optional<PerturbationComment> PerturbationComment::find(
    std::string_view head, Format format, const std::optional<StoredRule>& stored) {
  if (!has_place_for_comment(format)) return std::nullopt;
  for (std::string_view line = cut_line(head); !line.empty(); line = cut_line(head)) {
    if (cut_word(line, "#")) {
      cut_word(line, "c");
      if (cut_word(line, kPerturbationMark)) return parse_comment_fields(line, stored);
    } else if (format == Format::rle ? line.ends_with('!') && is_bare_rle(line)
                                     : is_digit(line[0])) {
      break;  // What follows belongs to another pattern, or is no text.
    }
  }
  return std::nullopt;
}

std::string PerturbationComment::line() const {
  std::string text = fmt::format("#C {} version={}", kPerturbationMark, kPerturbationVersion);
  if (generation) text += fmt::format(" generation={}", *generation);
  if (rule && topology) text += " rule=" + rule_field_of(*rule, *topology);
  text += noise_and_masks(perturbation, has_chance) + '\n';
  return rule && topology ? text + StoredRule::comment(*rule, *topology) : text;
}

void PerturbationComment::apply_to(Pattern& pattern) const {
  pattern.set_perturbation(perturbation);
  if (generation) pattern.set_generation(*generation);
  if (!rule || !topology) return;
  if (cells_of(*topology) != cells_of(pattern.topology())) {
    fail(ErrorKind::bad_input,
         "the board is {}x{}, but the comment that holds its noise is for the grid {}; correct or "
         "delete the comment",
         pattern.topology().width(), pattern.topology().height(), quote(to_string(*topology)));
  }
  pattern.set_rule(*rule).set_topology(*topology);
}

}  // namespace tilelife::detail
