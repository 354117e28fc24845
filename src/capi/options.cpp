// Options by key. Those of the engines come from the table that all languages share.

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

#include "base/option_table.hpp"
#include "base/text.hpp"
#include "base/values.hpp"
#include "capi/arguments.hpp"
#include "capi/status.hpp"
#include "cells/for_languages.hpp"
#include "topology/edges.hpp"

namespace tilelife::detail::capi {
namespace {

/// An option's text as a `T`.
template <class T>
T read_value(std::string_view text) {
  if constexpr (std::is_same_v<T, bool>) {
    return parse_flag(text);
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(parse_between(text, 0, std::numeric_limits<T>::max()));
  } else {
    return T(parse_real(text));
  }
}

template <class Part, class T>
void pass_on(Part& part, Part& (Part::*setter)(T), std::string_view text) {
  (part.*setter)(read_value<T>(text));
}

template <class Part>
void pass_on(Part& part, Part& (Part::*setter)(std::uint64_t, std::uint64_t),
             std::string_view text) {
  const Size size = parse_sides(text);
  (part.*setter)(size.width, size.height);
}

using All = tilelife_options;
using Text = std::string_view;

/// For a key that one setter takes as it is.
template <auto Part, auto Setter>
void set(All& to, Text /*key*/, Text text) {
  pass_on(to.*Part, Setter, text);
}

template <auto Setter>
void set_noise(All& to, Text key, Text text) {
  to.perturbation_keys[key] = [value = std::string(text)](Perturbation& perturbation) {
    pass_on(perturbation, Setter, value);
  };
  static_cast<void>(to.perturbation());  // It checks the value.
}

/// A rule may end in a grid, as in a file.
void set_rule_and_grid(All& to, Text /*key*/, Text text) {
  const std::size_t colon = text.find(':');
  to.rule = stated_rule(text.substr(0, colon), to.file);
  if (colon != Text::npos) to.topology.emplace(text.substr(colon));
}

/// Colons separate the folders, as in PATH.
void set_rule_folders(All& to, Text /*key*/, Text text) {
  std::vector<std::filesystem::path> folders;
  std::istringstream list{std::string(text)};
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  to.file.set_rule_path(folders);
}

struct Key {
  std::string_view name;
  void (*set)(All& to, Text key, Text text);
};

// clang-format off
constexpr auto kKeys = std::to_array<Key>({
  {"rule", set_rule_and_grid},
  {"rule_path", set_rule_folders},
  {"boundary", [](All& to, Text, Text text) { to.boundary = parse_boundary(text); }},
  {"size", [](All& to, Text, Text text) { to.size = parse_size(text); }},
  {"topology", [](All& to, Text, Text text) { to.topology.emplace(text); }},
  {"generation", [](All& to, Text, Text text) {
     to.generation = parse_between(text, 0, kMaxGeneration);
   }},

  {"birth_probability", set_noise<&Perturbation::set_birth_probability>},
  {"survival_probability", set_noise<&Perturbation::set_survival_probability>},
  {"update_probability", set_noise<&Perturbation::set_update_probability>},
  {"flip_probability", set_noise<&Perturbation::set_flip_probability>},
  {"noise_seed", set_noise<&Perturbation::set_noise_seed>},

  {"format", [](All& to, Text, Text text) { to.file.set_format(parse_format(text)); }},
  {"alive", [](All& to, Text, Text text) { to.file.set_alive(text); }},
  {"inverted", set<&All::file, &FileOptions::set_inverted>},
  {"compressed", set<&All::file, &FileOptions::set_compressed>},

  {"seed", set<&All::verify, &VerifyOptions::set_seed>},
  {"min_size", set<&All::verify, &VerifyOptions::set_min_size>},
  {"max_size", set<&All::verify, &VerifyOptions::set_max_size>},
  {"size_multiple", set<&All::verify, &VerifyOptions::set_size_multiple>},
  {"square", set<&All::verify, &VerifyOptions::set_square>},
  {"max_generations", set<&All::verify, &VerifyOptions::set_max_generations>},
  {"repeats", set<&All::verify, &VerifyOptions::set_repeats>},
  {"shrinking", set<&All::verify, &VerifyOptions::set_shrinking>},
  {"isolated", set<&All::verify, &VerifyOptions::set_isolated>},
  {"timeout", set<&All::verify, &VerifyOptions::set_timeout>},
});
// clang-format on

void set_option(tilelife_options& options, std::string_view name, std::string_view text) {
  std::vector<std::string_view> names;
  std::ranges::transform(kKeys, std::back_inserter(names), &Key::name);
  std::ranges::transform(option_table(), std::back_inserter(names), &OptionRow::key);
  const std::size_t index = find_name(name, names, "option");
  tilelife_options changed = options;
  try {
    if (index < kKeys.size()) {
      kKeys[index].set(changed, names[index], text);
    } else {
      option_table()[index - kKeys.size()].set(changed.engine, text);
      changed.file.set_max_memory(changed.engine.max_memory());
    }
  } catch (const Error& error) {
    fail(error.kind(), "the option {}: {}", names[index], error.what());
  }
  options = changed;
}

}  // namespace

const tilelife_options& or_defaults(const tilelife_options* options) noexcept {
  static const tilelife_options defaults;
  return options != nullptr ? *options : defaults;
}

Rule stated_rule(std::string_view text, const FileOptions& options) {
  const bool is_path = fold_spelling(text).ends_with(".rule");
  return is_path ? load_rule(text, options) : find_rule(text, options);
}

CellView view_for_states(const tilelife_view& view, unsigned states) {
  if (states > 2 && view.type >= 0 && (view.type & kLogical) != 0) {
    fail(ErrorKind::bad_input, "an array of logicals cannot hold the rule's {} states", states);
  }
  return cell_view(view);
}

}  // namespace tilelife::detail::capi

using namespace tilelife;
using namespace tilelife::detail;
using namespace tilelife::detail::capi;

Perturbation tilelife_options::perturbation(Perturbation own) const {
  for (const auto& [key, change] : perturbation_keys) change(own);
  for (const std::string& name : fields.fields()) share_field(own, name, fields, name);
  return own;
}

std::optional<Topology> tilelife_options::grid() const {
  if (!topology) {
    if (!size) return std::nullopt;
    return Topology(boundary.value_or(Boundary::dead), size->width, size->height);
  }
  if (boundary && *boundary != topology->boundary()) {
    fail(ErrorKind::bad_input, "the boundary {} contradicts the topology {}", to_string(*boundary),
         quote(to_string(*topology)));
  }
  if (size && *size != Size{topology->width(), topology->height()}) {
    fail(ErrorKind::bad_input, "the size {}x{} contradicts the topology {}", size->width,
         size->height, quote(to_string(*topology)));
  }
  return topology;
}

FileOptions tilelife_options::reading() const {
  FileOptions options = file;
  if (rule) options.set_rule(*rule);
  if (topology) return options.centre_on(grid().value_or(*topology));
  if (size) options.set_size(size->width, size->height);
  if (boundary) options.set_boundary(*boundary);
  return options;
}

Boundary tilelife_options::array_boundary() const {
  const std::optional<Topology> board = grid();
  if (!board) return boundary.value_or(Boundary::dead);
  if (!board->is_bounded() || is_twisted(*board)) {
    fail(ErrorKind::bad_input, "an array cannot lie on the grid {}; use a universe",
         quote(to_string(*board)));
  }
  return board->boundary();
}

tilelife_status tilelife_options_create(tilelife_options** options) {
  return create(options, "options", [] { return tilelife_options(); });
}

tilelife_status tilelife_options_copy(tilelife_options** copy, const tilelife_options* options) {
  return create(copy, "copy", [&] { return or_defaults(options); });
}

void tilelife_options_free(tilelife_options* options) { delete options; }

tilelife_status tilelife_options_set(tilelife_options* options, const char* key,
                                     const char* value) {
  return guarded([&] {
    set_option(*required(options, "options"), required(key, "key"), required(value, "value"));
  });
}

tilelife_status tilelife_options_set_int(tilelife_options* options, const char* key,
                                         int64_t value) {
  return guarded([&] {
    set_option(*required(options, "options"), required(key, "key"), std::to_string(value));
  });
}

tilelife_status tilelife_options_set_mask(tilelife_options* options, const char* key,
                                          tilelife_view mask) {
  return guarded([&] {
    constexpr std::array<std::string_view, 2> kMasks{"keep_dead", "keep_alive"};
    const std::size_t index = find_name(required(key, "key"), kMasks, "mask");
    const auto setter = index == 0 ? &Perturbation::set_keep_dead : &Perturbation::set_keep_alive;
    Pattern cells;
    if (const CellView view = cell_view(mask); !view.empty()) {
      cells = index == 0 ? Pattern(view, Rule()) : pattern_with_any_states(view);
    }
    required(options, "options")->perturbation_keys[kMasks[index]] =
        [=](Perturbation& perturbation) { (perturbation.*setter)(cells); };
  });
}

tilelife_status tilelife_options_set_field(tilelife_options* options, const char* name,
                                           tilelife_view probabilities) {
  return guarded([&] {
    required(options, "options")
        ->fields.set_field(required(name, "name"), cell_view(probabilities));
  });
}

tilelife_status tilelife_options_on_warning(tilelife_options* options,
                                            void (*handler)(const char* message, void* context),
                                            void* context) {
  return guarded([&] {
    required(options, "options")->file.set_warning_handler([=](const std::string& message) {
      if (handler != nullptr) handler(message.c_str(), context);
    });
  });
}
