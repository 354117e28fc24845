// Options by key. Names of engines, formats and the like go to the library's own parsers.

#include <algorithm>
#include <array>
#include <limits>
#include <string>

#include "base/text.hpp"
#include "capi/arguments.hpp"
#include "capi/status.hpp"

namespace tilelife::detail::capi {
namespace {

/// An option's text as a `T`.
template <class T>
T read_value(std::string_view text) {
  const std::string folded = fold_spelling(text);
  if constexpr (std::is_same_v<T, bool>) {
    constexpr std::array<std::string_view, 4> kFlags{"0", "1", "false", "true"};
    return find_name(text, kFlags, "truth value") % 2 != 0;
  } else if constexpr (std::is_integral_v<T>) {
    if (const std::optional<T> number = parse_number<T>(folded)) return *number;
    fail(ErrorKind::bad_input, "{} is not a whole number from 0 to {}", quote(text),
         std::numeric_limits<T>::max());
  } else if constexpr (std::is_same_v<T, Size>) {
    const std::size_t cross = folded.find('x');
    const auto width = parse_number<std::uint64_t>(folded.substr(0, cross));
    const auto height = parse_number<std::uint64_t>(folded.substr(cross + 1));  // Or all of it.
    if (width && height) return {*width, *height};
    fail(ErrorKind::bad_input, "{} is not a size such as 640x480 or 1024", quote(text));
  } else {
    if (const std::optional<double> number = parse_number<double>(folded)) return T(*number);
    fail(ErrorKind::bad_input, "{} is not a number", quote(text));
  }
}

template <class Part, class T>
void pass_on(Part& part, Part& (Part::*setter)(T), std::string_view text) {
  (part.*setter)(read_value<T>(text));
}

template <class Part>
void pass_on(Part& part, Part& (Part::*setter)(std::uint64_t, std::uint64_t),
             std::string_view text) {
  const auto size = read_value<Size>(text);
  (part.*setter)(size.width, size.height);
}

using All = tilelife_options;
using Text = std::string_view;

/// For a key that one setter takes as it is.
template <auto Part, auto Setter>
void set(All& to, Text text) {
  pass_on(to.*Part, Setter, text);
}

struct Key {
  std::string_view name;
  void (*set)(All& to, Text text);
};

// clang-format off
constexpr auto kKeys = std::to_array<Key>({
  {"rule", [](All& to, Text text) { to.file.set_rule(to.rule.emplace(text)); }},
  {"boundary", [](All& to, Text text) {
     to.file.set_boundary(to.boundary.emplace(parse_boundary(text)));
   }},
  {"size", [](All& to, Text text) {
     pass_on(to.file, &FileOptions::set_size, text);
     to.size = read_value<Size>(text);
   }},
  {"topology", [](All& to, Text text) { to.file.centre_on(Topology(text)); }},
  {"max_memory", [](All& to, Text text) {
     pass_on(to.engine, &Options::set_max_memory, text);
     to.file.set_max_memory(to.engine.max_memory());
   }},

  {"engine", [](All& to, Text text) { to.engine.set_engine(parse_engine(text)); }},
  {"threads", set<&All::engine, &Options::set_threads>},
  {"pinned", set<&All::engine, &Options::set_pinned>},
  {"placement", [](All& to, Text text) { to.engine.set_placement(parse_placement(text)); }},
  {"isa", [](All& to, Text text) { to.engine.set_isa(fold_spelling(text)); }},
  {"device", set<&All::engine, &Options::set_device>},
  {"in_place", set<&All::engine, &Options::set_in_place>},
  {"tile_size", set<&All::engine, &Options::set_tile_size>},
  {"pass_depth", set<&All::engine, &Options::set_pass_depth>},

  {"birth_probability", set<&All::perturbation, &Perturbation::set_birth_probability>},
  {"survival_probability", set<&All::perturbation, &Perturbation::set_survival_probability>},
  {"update_probability", set<&All::perturbation, &Perturbation::set_update_probability>},
  {"flip_probability", set<&All::perturbation, &Perturbation::set_flip_probability>},
  {"noise_seed", set<&All::perturbation, &Perturbation::set_noise_seed>},

  {"format", [](All& to, Text text) { to.file.set_format(parse_format(text)); }},
  {"alive", [](All& to, Text text) { to.file.set_alive(text); }},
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
  std::array<std::string_view, kKeys.size()> names;
  std::ranges::transform(kKeys, names.begin(), &Key::name);
  const Key& key = kKeys[find_name(name, names, "option")];
  tilelife_options changed = options;
  try {
    key.set(changed, text);
  } catch (const Error& error) {
    fail(error.kind(), "the option {}: {}", key.name, error.what());
  }
  options = changed;
}

}  // namespace

const tilelife_options& or_defaults(const tilelife_options* options) noexcept {
  static const tilelife_options defaults;
  return options != nullptr ? *options : defaults;
}

}  // namespace tilelife::detail::capi

using namespace tilelife;
using namespace tilelife::detail;
using namespace tilelife::detail::capi;

tilelife_status tilelife_options_create(tilelife_options** options) {
  return create(options, "options", [] { return tilelife_options(); });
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
    Perturbation& perturbation = required(options, "options")->perturbation;
    const bool is_dead = find_name(required(key, "key"), kMasks, "mask") == 0;
    const Pattern cells = cell_view(mask).empty() ? Pattern() : Pattern(cell_view(mask));
    is_dead ? perturbation.set_keep_dead(cells) : perturbation.set_keep_alive(cells);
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
