#include "io/perturbation_comment.hpp"

#include "cells/fixed_cells.hpp"
#include "io/formats.hpp"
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

PerturbationComment parse_comment_fields(std::string_view fields) {
  PerturbationComment comment;
  Perturbation noise;
  MaskDigests masks;
  for (fields = trim_front(fields); !fields.empty(); fields = trim_front(fields)) {
    const std::string field = fold_spelling(fields.substr(0, fields.find_first_of(" \t")));
    fields.remove_prefix(std::min(fields.find_first_of(" \t"), fields.size()));
    const std::string_view key = std::string_view(field).substr(0, field.find('='));
    const auto value = std::string_view(field).substr(std::min(key.size() + 1, field.size()));
    const auto real = [&] { return field_value<double>(key, value); };
    const auto whole = [&](int base) { return field_value<std::uint64_t>(key, value, base); };
    if (key == "version") {
      require_known_version(whole(10));
    } else if (key == "generation") {
      comment.generation = whole(10);
    } else if (key == "rule") {
      const std::size_t grid = std::min(value.find(':'), value.size());
      comment.rule = Rule(value.substr(0, grid));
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
    } else {
      fail(ErrorKind::bad_input, "the comment that holds the noise has the unknown field {}",
           quote(key));
    }
  }
  comment.perturbation = PerturbationAccess::lacking(noise, masks);
  return comment;
}

}  // namespace

std::string perturbation_fields(const Perturbation& perturbation) {
  std::string fields;
  if (perturbation.has_noise()) {
    fields = fmt::format(" birth={} survival={} update={} flip={} noise-seed={}",
                         perturbation.birth_probability(), perturbation.survival_probability(),
                         perturbation.update_probability(), perturbation.flip_probability(),
                         perturbation.noise_seed());
  }
  if (const MaskDigests masks = PerturbationAccess::digests(perturbation); masks != MaskDigests{}) {
    fields += fmt::format(" keep-dead={:016x} keep-alive={:016x}", masks.dead, masks.alive);
  }
  return fields;
}

Perturbation parse_perturbation_fields(std::string_view fields) {
  return parse_comment_fields(fields).perturbation;
}

std::optional<PerturbationComment> PerturbationComment::of(const Pattern& pattern, Format format) {
  const FormatInfo& info = format_info(format);
  if (pattern.perturbation().empty() || !has_place_for_comment(format)) return std::nullopt;
  if (info.matrix && !pattern.topology().is_bounded()) return std::nullopt;
  PerturbationComment comment{.perturbation = pattern.perturbation()};
  if (!info.has_generation) comment.generation = pattern.generation();
  if (!info.has_rule) {
    comment.rule = pattern.rule();
    comment.topology = pattern.topology();
  }
  return comment;
}

std::optional<PerturbationComment> PerturbationComment::find(std::string_view head, Format format) {
  if (!has_place_for_comment(format)) return std::nullopt;
  for (std::string_view line = cut_line(head); !line.empty(); line = cut_line(head)) {
    if (cut_word(line, "#")) {
      cut_word(line, "c");
      if (cut_word(line, kPerturbationMark)) return parse_comment_fields(line);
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
  if (rule && topology) text += fmt::format(" rule={}{}", to_string(*rule), to_string(*topology));
  return text + perturbation_fields(perturbation) + '\n';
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
