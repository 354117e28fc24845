// Patterns and universes.

#include <array>
#include <functional>
#include <optional>
#include <tuple>
#include <utility>

#include "cells/commonest_states.hpp"
#include "cells/for_languages.hpp"
#include "cells/outline.hpp"
#include "io/pickle.hpp"
#include "python/bindings.hpp"
#include "python/buffers.hpp"
#include "python/shared_universe.hpp"

namespace tilelife::python {
namespace {

double cells_in(const Pattern& pattern) {
  const Size size = detail::loose_size(pattern);
  return padded_cells(size.width, size.height);
}

/// Calls action(cells) for something that takes no work.
template <class Action>
auto ask(const Pattern& pattern, const Action& action) {
  return action(pattern);
}
template <class Action>
auto ask(SharedUniverse& universe, const Action& action) {
  return universe.with_lock(0, action);
}

/// Calls action(cells), which may touch them all, and `more` others.
template <class Action>
auto measure(const Pattern& pattern, double more, const Action& action) {
  return cells_in(pattern) + more <= kBriefWork ? action(pattern) : with_cells(pattern, action);
}
template <class Action>
auto measure(SharedUniverse& universe, double more, const Action& action) {
  return universe.with_lock(universe.cells() + more, action);
}

auto box_fields(const Box& box) { return std::tuple(box.x, box.y, box.width, box.height); }

/// What patterns and universes have in common.
template <class Cells>
nb::class_<Cells> bind_common(nb::module_& module, const char* name) {
  nb::class_<Cells> type(module, name);
  const auto property = [&](const char* method, auto action) {
    type.def(method, [action](Cells& self) { return ask(self, action); });
  };
  const auto measured = [&](const char* method, auto action) {
    type.def(method, [action](Cells& self) { return measure(self, 0, action); });
  };
  property("generation", [](const auto& cells) { return cells.generation(); });
  property("rule", [](const auto& cells) { return cells.rule(); });
  property("topology", [](const auto& cells) { return to_string(cells.topology()); });
  property("boundary", [](const auto& cells) { return to_string(cells.topology().boundary()); });
  property("perturbation", [](const auto& cells) { return cells.perturbation(); });
  property("size", [](const auto& cells) {
    return std::pair(cells.topology().width(), cells.topology().height());
  });
  measured("digest", [](const auto& cells) { return cells.digest(); });
  measured("population", [](const auto& cells) { return cells.population(); });
  measured("state_counts", [](const auto& cells) { return cells.state_counts(); });
  measured("bounds", [](const auto& cells) { return box_fields(cells.bounds().value_or(Box{})); });
  type.def("live_cells", [](Cells& self) {
    return bytes_of(measure(self, 0, [](const auto& cells) { return cells.live_cells(); }));
  });
  type.def("read", [](Cells& self, std::int64_t x, std::int64_t y, nb::handle array) {
    const LentArray out(array, "out", LentArray::kWrite);
    measure(self, out.cells(), [&](const auto& cells) {
      out.require_room_for(cells.rule());
      cells.read({x, y}, out.view());
    });
  });
  return type;
}

void bind_pattern(nb::module_& module) {
  bind_common<Pattern>(module, "Pattern")
      .def(nb::init<>())
      .def_static("soup", &Pattern::soup)
      .def_static("deserialize",
                  [](const nb::bytes& bytes) {
                    const std::string data(view_of(bytes));
                    const GilReleased released;
                    return detail::deserialize(data);
                  })
      .def("serialize",
           [](const Pattern& self) {
             const std::string data = with_cells(self, detail::serialize);
             return nb::bytes(data.data(), data.size());
           })
      .def("equals",
           [](const Pattern& a, const Pattern& b) {
             return measure(a, cells_in(b), [&](const Pattern& cells) { return cells == b; });
           })
      .def("densities",
           [](const Pattern& self, std::int64_t x, std::int64_t y, int log2_scale,
              nb::handle array) {
             const LentArray out(array, "out", LentArray::kWrite);
             with_cells(self, [&](const Pattern& cells) {
               cells.densities({x, y}, log2_scale, out.view());
             });
           })
      .def("commonest_states",
           [](const Pattern& self, std::int64_t column, std::int64_t row, int log2_scale,
              Sides size) {
             return bytes_of(with_cells(self, [&](const Pattern& cells) {
               return detail::commonest_states(cells, log2_scale, column, row, {size[0], size[1]});
             }));
           })
      .def("drawn_size",
           [](const Pattern& self) {
             const Size size = detail::drawn_size(self).value_or(Size{});
             return std::pair(size.width, size.height);
           })
      .def("with_rule", [](Pattern copy, const Rule& rule) { return copy.set_rule(rule); })
      .def("with_generation",
           [](Pattern copy, std::uint64_t generation) { return copy.set_generation(generation); })
      .def("with_perturbation",
           [](Pattern copy, const Perturbation& given) { return copy.set_perturbation(given); })
      .def(
          "centred_on", [](Pattern copy, const Topology& board) { return copy.centre_on(board); },
          WithoutGil());
  module.def("pattern_of", [](nb::handle array, const std::optional<Rule>& rule) {
    const LentArray cells(array, "the array", LentArray::kRead);
    return work_on(cells.cells(), [&] {
      return rule ? Pattern(cells.view(), *rule) : detail::pattern_with_any_states(cells.view());
    });
  });
  module.def("pattern_without_rule", [](nb::handle array) {
    const LentArray cells(array, "the array", LentArray::kRead);
    return work_on(cells.cells(), [&] { return Pattern(cells.view()); });
  });
}

/// A soup's cells are computed as they are visited, which may take minutes.
bool is_large_soup(const Pattern& pattern) {
  return detail::is_soup(pattern) && cells_in(pattern) > 0x1p28;
}

Count distance_to(SharedUniverse& universe, const Pattern& other) {
  if (!is_large_soup(other)) {
    return measure(universe, cells_in(other),
                   [&](const Universe& life) { return life.distance(other); });
  }
  Count distance;
  run_until_done([&](const std::atomic<bool>* stop) {
    distance = universe.with_lock_and_no_gil([&](const Universe& life) {
      return life.distance(detail::watched(other, throw_on(stop)));
    });
    return true;
  });
  return distance;
}

void combine_with(SharedUniverse& universe, int number, const Pattern& other,
                  std::optional<std::pair<std::int64_t, std::int64_t>> by) {
  const auto operation = static_cast<Operation>(number);
  const auto offset = by ? std::optional(Point{by->first, by->second}) : std::nullopt;
  if (!is_large_soup(other)) {
    return measure(universe, cells_in(other),
                   [&](Universe& life) { life.combine(operation, other, offset); });
  }
  run_until_done([&](const std::atomic<bool>* stop) {
    universe.with_lock_and_no_gil([&](Universe& life) {
      Universe combined = life.copy();  // So that Ctrl-C changes nothing.
      combined.combine(operation, detail::watched(other, throw_on(stop)), offset);
      life = std::move(combined);
    });
    return true;
  });
}

/// Each array is None, or has a row of 64-bit integers for each row of the series.
void record(SharedUniverse& universe, std::uint64_t every, std::size_t rows, unsigned states,
            const nb::list& arrays) {
  std::array<std::optional<LentArray>, 5> lent;
  const auto data = [&](std::size_t i) {
    const nb::object array = arrays[i];
    return array.is_none() ? nullptr
                           : lent[i].emplace(array, "a column", LentArray::kWrite).view().data();
  };
  const auto counts = [&](std::size_t i) { return static_cast<std::uint64_t*>(data(i)); };
  universe.record(every,
                  {rows, counts(0), counts(1), counts(2), static_cast<Box*>(data(3)), counts(4)},
                  states);
}

/// The arrays may be None.
void accumulate(SharedUniverse& universe, nb::handle count, nb::handle occupancy,
                nb::handle flips) {
  std::uint64_t left = count_of("generations", count);
  std::array<std::optional<LentArray>, 2> lent;
  std::array<std::optional<CellView>, 2> views;
  if (!occupancy.is_none())
    views[0] = lent[0].emplace(occupancy, "occupancy", LentArray::kWrite).view();
  if (!flips.is_none()) views[1] = lent[1].emplace(flips, "flips", LentArray::kWrite).view();
  if (const double updates = universe.cells() * static_cast<double>(left);
      updates <= kUpdatesUnheard) {
    return universe.with_lock(universe.cells() + updates,
                              [&](Universe& life) { life.accumulate(left, views[0], views[1]); });
  }
  run_until_done([&](const std::atomic<bool>* stop) {
    left -= universe.with_lock_and_no_gil(
        [&](Universe& life) { return life.accumulate(left, views[0], views[1], stop); });
    return left == 0;
  });
}

void bind_universe(nb::module_& module) {
  using Self = SharedUniverse;
  bind_common<Self>(module, "Universe")
      .def(nb::init<const Pattern&, const Options&>())
      .def(
          "step", [](Self& self, nb::handle count) { self.step(count_of("generations", count)); },
          nb::arg().none())
      .def(
          "get",
          [](Self& self, nb::handle x, nb::handle y) {
            const Point cell = point_of(x, y);
            const auto [state, states] = ask(self, [&](const Universe& life) {
              return std::pair(life.get(cell), life.rule().states());
            });
            return states == 2 ? nb::cast(state != 0) : nb::cast(state);
          },
          nb::arg().none(), nb::arg().none())
      .def(
          "set",
          [](Self& self, nb::handle x, nb::handle y, double state) {
            const Point cell = point_of(x, y);
            self.with_lock([&](Universe& life) { life.write(cell, ConstCellView(&state, 1, 1)); });
          },
          nb::arg().none(), nb::arg().none(), nb::arg())
      .def(
          "write",
          [](Self& self, nb::handle x, nb::handle y, nb::handle array) {
            const Point origin = point_of(x, y);
            const LentArray cells(array, "the array", LentArray::kRead);
            self.with_lock([&](Universe& life) { life.write(origin, cells.view()); });
          },
          nb::arg().none(), nb::arg().none(), nb::arg())
      .def("record", record)
      .def("accumulate", accumulate, nb::arg().none(), nb::arg().none(), nb::arg().none())
      .def("set_perturbation",
           [](Self& self, const Perturbation& perturbation) {
             self.with_lock([&](Universe& life) {
               life.set_perturbation(
                   detail::keeping_fields(perturbation, life.perturbation(), life.rule()));
             });
           })
      .def("set_field",
           [](Self& self, std::string_view name, nb::handle array) {
             const LentArray field(array, "a field", LentArray::kRead);
             self.with_lock([&](Universe& life) { life.set_field(name, field.view()); });
           })
      .def("set_rule",
           [](Self& self, const Rule& rule) {
             self.with_lock([&](Universe& life) { life.set_rule(rule); });
           })
      .def("set_generation",
           [](Self& self, std::uint64_t generation) {
             self.with_lock([&](Universe& life) { life.set_generation(generation); });
           })
      .def("combine", combine_with)
      .def("distance", distance_to)
      .def("distance_to_universe",
           [](Self& self, Self& other) {
             return self.with_both_locks(
                 other, [](const Universe& a, const Universe& b) { return a.distance(b); });
           })
      .def("count_blocks",
           [](Self& self, std::int64_t x, std::int64_t y, std::uint64_t side, nb::handle array) {
             const LentArray out(array, "out", LentArray::kWrite);
             measure(self, out.cells(), [&](const Universe& life) {
               life.count_blocks({x, y}, side, out.view());
             });
           })
      .def("count_neighbours",
           [](Self& self, std::int64_t x, std::int64_t y, nb::handle array) {
             const LentArray out(array, "out", LentArray::kWrite);
             self.with_lock([&](const Universe& life) {
               life.count_neighbours({x, y}, out.view());
             });
           })
      .def("snapshot", [](Self& self) { return self.with_lock(std::mem_fn(&Universe::snapshot)); })
      .def("options", [](Self& self) { return ask(self, std::mem_fn(&Universe::options)); })
      .def("engine",
           [](Self& self) { return to_string(ask(self, std::mem_fn(&Universe::engine))); })
      .def("device", [](Self& self) { return ask(self, std::mem_fn(&Universe::device)); })
      .def("threads", [](Self& self) { return ask(self, std::mem_fn(&Universe::threads)); });
}

}  // namespace

void bind_cells(nb::module_& module) {
  bind_pattern(module);
  bind_universe(module);
}

}  // namespace tilelife::python
