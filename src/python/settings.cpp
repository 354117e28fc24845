// Grids, engine options and perturbations.

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "base/option_table.hpp"
#include "base/suggestion.hpp"
#include "cells/for_languages.hpp"
#include "engine/engine_table.hpp"
#include "python/bindings.hpp"
#include "python/buffers.hpp"
#include "tilelife/error.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife::python {
namespace {

using OptionTexts = std::map<std::string, std::string, std::less<>>;

Options options_from(const OptionTexts& texts) {
  Options options;
  for (const detail::OptionRow& row : detail::option_table()) {
    try {
      if (const auto text = texts.find(row.key); text != texts.end())
        row.set(options, text->second);
    } catch (const Error& error) {
      throw Error(error.kind(), std::string(row.key) + ": " + error.what());
    }
  }
  return options;
}

OptionTexts texts_of(const Options& options) {
  OptionTexts texts;
  for (const detail::OptionRow& row : detail::option_table()) {
    if (!row.is_default(options)) texts.emplace(row.key, row.get(options));
  }
  return texts;
}

std::vector<std::pair<std::string_view, std::string_view>> option_helps() {
  std::vector<std::pair<std::string_view, std::string_view>> helps;
  for (const detail::OptionRow& row : detail::option_table()) helps.emplace_back(row.key, row.help);
  return helps;
}

/// A mask that is not given stays as it is in `base`.
Perturbation amended(Perturbation base, double birth, double survival, double update, double flip,
                     std::uint64_t seed, const std::optional<Pattern>& dead,
                     const std::optional<Pattern>& alive) {
  if (dead) base.set_keep_dead(*dead);
  if (alive) base.set_keep_alive(*alive);
  return base.set_birth_probability(birth)
      .set_survival_probability(survival)
      .set_update_probability(update)
      .set_flip_probability(flip)
      .set_noise_seed(seed);
}

auto noise_of(const Perturbation& self) {
  return std::tuple(self.birth_probability(), self.survival_probability(),
                    self.update_probability(), self.flip_probability(), self.noise_seed());
}

/// Each mask, unless none was set, and whether it is lacking.
auto masks_of(const Perturbation& self) {
  const auto unless_unset = [](const Pattern& mask) {
    return mask.topology().is_bounded() || mask.bounds() ? std::optional(mask) : std::nullopt;
  };
  return std::pair(std::pair(unless_unset(self.keep_dead()), self.lacks_keep_dead()),
                   std::pair(unless_unset(self.keep_alive()), self.lacks_keep_alive()));
}

}  // namespace

void bind_settings(nb::module_& module) {
  nb::class_<Topology>(module, "Topology")
      .def(nb::init<std::string_view>())
      .def("__init__",
           [](Topology* self, std::string_view boundary, Sides size) {
             new (self) Topology(parse_boundary(boundary), size[0], size[1]);
           })
      .def("suffix", [](const Topology& self) { return to_string(self); })
      .def("boundary", [](const Topology& self) { return to_string(self.boundary()); })
      .def("size", [](const Topology& self) { return std::pair(self.width(), self.height()); });
  module.def("boundary_name",
             [](std::string_view name) { return to_string(parse_boundary(name)); });
  nb::class_<Options>(module, "Options")
      .def("__init__",
           [](Options* self, const OptionTexts& texts) { new (self) Options(options_from(texts)); })
      .def("texts", texts_of)
      .def("packs",
           [](const Options& self) { return detail::engine_info(self.engine()).has_packed_core; });
  module.def("option_helps", option_helps);
  module.def("suggestion", [](std::string_view typed, const std::vector<std::string_view>& names) {
    return detail::suggestion(typed, names);
  });
  nb::class_<Perturbation>(module, "Perturbation")
      .def(nb::init<>())
      .def("amended", amended)
      .def("noise", noise_of)
      .def("masks", masks_of)
      .def("equals", [](const Perturbation& a, const Perturbation& b) { return a == b; })
      .def("fields", &Perturbation::fields)
      .def("field_size",
           [](const Perturbation& self, std::string_view name) {
             return std::pair(self.field_size(name).width, self.field_size(name).height);
           })
      .def("read_field",
           [](const Perturbation& self, std::string_view name, nb::handle array) {
             const LentArray out(array, "out", LentArray::kWrite);
             work_on(out.cells(), [&] { self.read_field(name, out.view()); });
           })
      .def("with_field",
           [](Perturbation copy, std::string_view name, nb::handle array) {
             const LentArray field(array, "a field", LentArray::kRead);
             return work_on(field.cells(), [&] { return copy.set_field(name, field.view()); });
           })
      .def("sharing_field",
           [](Perturbation copy, std::string_view new_name, const Perturbation& from,
              std::string_view name) {
             detail::share_field(copy, new_name, from, name);
             return copy;
           })
      .def("for_rule",
           [](Perturbation copy, const Rule& rule) {
             for (const std::string& name : copy.fields()) {
               if (std::ranges::count(rule.fields(), name) == 0) copy.set_field(name, {});
             }
             return copy;
           })
      .def("keeping_fields", detail::keeping_fields)
      .def("has_noise", &Perturbation::has_noise)
      .def("empty", &Perturbation::empty);
}

}  // namespace tilelife::python
