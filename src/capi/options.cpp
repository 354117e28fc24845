// Options by key. Names of engines, formats and the like go to the library's own parsers.

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <string>

#include "capi/arguments.hpp"
#include "capi/status.hpp"
#include "core/text.hpp"

namespace tilelife::detail::capi {
namespace {

/// An option's text, and the ways to read it.
class Value {
 public:
  explicit Value(std::string_view text) : text_(text), folded_(fold_spelling(text)) {}

  [[nodiscard]] std::string_view text() const noexcept { return text_; }
  [[nodiscard]] std::string_view name() const noexcept { return folded_; }

  template <class T>
  [[nodiscard]] T whole() const {
    if (const std::optional<T> number = parse<T>(folded_)) return *number;
    fail(ErrorKind::bad_input, "{} is not a whole number from 0 to {}", quote(text_),
         std::numeric_limits<T>::max());
  }

  [[nodiscard]] double real() const {
    if (const std::optional<double> number = parse<double>(folded_)) return *number;
    fail(ErrorKind::bad_input, "{} is not a number", quote(text_));
  }

  [[nodiscard]] bool flag() const {
    constexpr std::array<std::string_view, 4> kFlags{"0", "1", "false", "true"};
    return find_name(text_, kFlags, "truth value") % 2 != 0;
  }

  [[nodiscard]] Size size() const {
    const std::size_t cross = name().find('x');
    const auto width = parse<std::uint64_t>(name().substr(0, cross));
    const auto height =
        cross == std::string_view::npos ? width : parse<std::uint64_t>(name().substr(cross + 1));
    if (width && height) return {*width, *height};
    fail(ErrorKind::bad_input, "{} is not a size such as 640x480 or 1024", quote(text_));
  }

 private:
  template <class T>
  static std::optional<T> parse(std::string_view digits) noexcept {
    T number{};
    const char* const end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, number);
    return error == std::errc{} && stop == end ? std::optional(number) : std::nullopt;
  }

  std::string_view text_;
  std::string folded_;
};

template <class Target>
void set_size(Target& target, Target& (Target::*setter)(std::uint64_t, std::uint64_t),
              const Value& value) {
  const Size size = value.size();
  (target.*setter)(size.width, size.height);
}

using All = tilelife_options;

struct Key {
  std::string_view name;
  void (*set)(All& to, const Value& value);
};

// clang-format off
constexpr auto kKeys = std::to_array<Key>({
  {"rule", [](All& to, const Value& value) { to.file.set_rule(to.rule.emplace(value.text())); }},
  {"boundary", [](All& to, const Value& value) {
     to.file.set_boundary(to.boundary.emplace(parse_boundary(value.text())));
   }},
  {"size", [](All& to, const Value& value) {
     set_size(to.file, &FileOptions::set_size, value);
     to.size = value.size();
   }},
  {"topology", [](All& to, const Value& value) { to.file.centre_on(Topology(value.text())); }},
  {"max_memory", [](All& to, const Value& value) {
     to.engine.set_max_memory(value.whole<std::uint64_t>());
     to.file.set_max_memory(to.engine.max_memory());
   }},

  {"engine", [](All& to, const Value& value) { to.engine.set_engine(parse_engine(value.text())); }},
  {"threads", [](All& to, const Value& value) { to.engine.set_threads(value.whole<unsigned>()); }},
  {"pinned", [](All& to, const Value& value) { to.engine.set_pinned(value.flag()); }},
  {"isa", [](All& to, const Value& value) { to.engine.set_isa(value.name()); }},
  {"in_place", [](All& to, const Value& value) { to.engine.set_in_place(value.flag()); }},
  {"tile_size", [](All& to, const Value& value) {
     set_size(to.engine, &Options::set_tile_size, value);
   }},
  {"pass_depth", [](All& to, const Value& value) {
     to.engine.set_pass_depth(value.whole<unsigned>());
   }},

  {"format", [](All& to, const Value& value) { to.file.set_format(parse_format(value.text())); }},
  {"alive", [](All& to, const Value& value) { to.file.set_alive(value.text()); }},
  {"inverted", [](All& to, const Value& value) { to.file.set_inverted(value.flag()); }},
  {"compressed", [](All& to, const Value& value) { to.file.set_compressed(value.flag()); }},

  {"seed", [](All& to, const Value& value) { to.verify.set_seed(value.whole<std::uint64_t>()); }},
  {"min_size", [](All& to, const Value& value) {
     set_size(to.verify, &VerifyOptions::set_min_size, value);
   }},
  {"max_size", [](All& to, const Value& value) {
     set_size(to.verify, &VerifyOptions::set_max_size, value);
   }},
  {"size_multiple", [](All& to, const Value& value) {
     set_size(to.verify, &VerifyOptions::set_size_multiple, value);
   }},
  {"square", [](All& to, const Value& value) { to.verify.set_square(value.flag()); }},
  {"max_generations", [](All& to, const Value& value) {
     to.verify.set_max_generations(value.whole<std::uint64_t>());
   }},
  {"repeats", [](All& to, const Value& value) {
     to.verify.set_repeats(value.whole<std::uint64_t>());
   }},
  {"shrinking", [](All& to, const Value& value) { to.verify.set_shrinking(value.flag()); }},
  {"isolated", [](All& to, const Value& value) { to.verify.set_isolated(value.flag()); }},
  {"timeout", [](All& to, const Value& value) {
     to.verify.set_timeout(std::chrono::duration<double>(value.real()));
   }},
});
// clang-format on

void set_option(tilelife_options& options, std::string_view name, std::string_view text) {
  std::array<std::string_view, kKeys.size()> names;
  std::ranges::transform(kKeys, names.begin(), &Key::name);
  const Key& key = kKeys[find_name(name, names, "option")];
  tilelife_options changed = options;
  try {
    key.set(changed, Value(text));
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

tilelife_status tilelife_options_on_warning(tilelife_options* options,
                                            void (*handler)(const char* message, void* context),
                                            void* context) {
  return guarded([&] {
    required(options, "options")->file.set_warning_handler([=](const std::string& message) {
      if (handler != nullptr) handler(message.c_str(), context);
    });
  });
}
