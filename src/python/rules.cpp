// Rules, and making one from a Python function.

#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "cells/for_languages.hpp"
#include "cells/state_colours.hpp"
#include "python/kernel.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::python {
namespace {

/// Python may keep it for ever, but it answers only during its own call.
class LentCell {
 public:
  explicit LentCell(const Rule::Cell& cell) noexcept : cell_(&cell) {}

  [[nodiscard]] const Rule::Cell& get() const {
    if (thread_ == std::this_thread::get_id() && cell_ != nullptr) return *cell_;
    throw Error(ErrorKind::bad_input,
                "a cell answers only during the call of the rule's function that it was given to");
  }

  void take_back() noexcept { cell_ = nullptr; }

 private:
  const Rule::Cell* cell_;
  std::thread::id thread_ = std::this_thread::get_id();
};

std::string shown(nb::handle value) {
  constexpr std::size_t kLongest = 60;
  const std::string text =
      nb::cast<std::string>(nb::module_::import_("builtins").attr("ascii")(value));
  return text.size() <= kLongest ? text : text.substr(0, kLongest) + "...";
}

/// `expected` says what it should have been.
int small_integer(nb::handle value, const char* expected) {
  nb::object number = nb::borrow(value);
  // NumPy's booleans are no integers.
  if (PyLong_Check(value.ptr()) == 0 && nb::hasattr(value, "item")) number = value.attr("item")();
  int result = 0;
  if (PyIndex_Check(number.ptr()) != 0 && nb::try_cast(nb::int_(number), result)) return result;
  throw nb::type_error((std::string(expected) + ", not " + shown(value)).c_str());
}

Rule::Chance chance_from(nb::handle state, nb::handle probability) {
  const int next = small_integer(state, "the keys of its dict must be states");
  if (nb::isinstance<Rule::Field>(probability)) return {next, nb::cast<Rule::Field>(probability)};
  const double number = PyFloat_AsDouble(probability.ptr());
  if (PyErr_Occurred() == nullptr) return {next, number};
  PyErr_Clear();
  throw nb::type_error(
      ("a probability must be a number or a field, not " + shown(probability)).c_str());
}

Rule::Next next_from(nb::handle result) {
  if (PyLong_Check(result.ptr()) != 0 || !nb::hasattr(result, "items")) {
    return small_integer(result, "it must return a state or a dict of states and probabilities");
  }
  std::vector<Rule::Chance> chances;
  for (const nb::handle item : result.attr("items")()) {
    chances.push_back(chance_from(nb::object(item[0]), nb::object(item[1])));
  }
  return chances;
}

nb::object call_with_cell(const nb::callable& function, const Rule::Cell& cell) {
  const nb::object lent = nb::cast(LentCell(cell));
  struct Loan {
    ~Loan() { cell.take_back(); }
    LentCell& cell;
  } const loan{nb::cast<LentCell&>(lent)};
  return call_python(function, nb::make_tuple(lent));
}

/// An Exception of the function is described. Others, such as Ctrl-C, get out as they are.
Rule traced_rule(const nb::callable& function, unsigned states, std::string_view neighbourhood,
                 unsigned radius) {
  const auto ask = [&](const Rule::Cell& cell) {
    if (PyErr_CheckSignals() != 0) throw Interruption{nb::python_error()};
    try {
      return next_from(call_with_cell(function, cell));
    } catch (const nb::python_error& error) {
      if (!error.matches(PyExc_Exception)) throw Interruption{error};
      throw std::runtime_error(nb::cast<std::string>(
          nb::str("{}: {}").format(error.type().attr("__name__"), error.value())));
    }
  };
  try {
    return {ask, states, parse_neighbourhood(neighbourhood), radius};
  } catch (const Interruption& interruption) {
    throw interruption.error;
  }
}

void bind_cell(nb::module_& module) {
  nb::class_<Rule::Field> field(module, "Field", "A probability that varies over the board.");
  for (const char* use : {"__bool__", "__float__", "__eq__", "__ne__", "__lt__", "__le__", "__gt__",
                          "__ge__", "__add__", "__radd__", "__sub__", "__rsub__", "__mul__",
                          "__rmul__", "__truediv__", "__rtruediv__", "__pow__", "__rpow__"}) {
    field.def(use, [](const Rule::Field& /*self*/, const nb::args& /*others*/) {
      throw nb::type_error(
          "a field can only be returned as a probability; compute with its array instead");
    });
  }
  field.def("__repr__", [](const Rule::Field& self) { return "cell.field('" + self.name + "')"; });

  nb::class_<LentCell> cell(module, "Cell", "What a rule's function may ask, during its call.");
  for (const char* use : {"__bool__", "__eq__", "__ne__"}) {
    cell.def(use, [](const LentCell& /*self*/, const nb::args& /*others*/) {
      throw nb::type_error("a cell is not its state; use cell.state");
    });
  }
  cell.def_prop_ro("state", [](const LentCell& self) { return self.get().state(); })
      .def_prop_ro("x_odd", [](const LentCell& self) { return self.get().x_odd(); })
      .def_prop_ro("y_odd", [](const LentCell& self) { return self.get().y_odd(); })
      .def_prop_ro(
          "generation_odd", [](const LentCell& self) { return self.get().generation_odd(); },
          "Of the generation that the step starts from.")
      .def(
          "at",
          [](const LentCell& self, nb::handle dx, nb::handle dy) {
            constexpr const char* kExpected = "an offset must be a small integer";
            return self.get().at(small_integer(dx, kExpected), small_integer(dy, kExpected));
          },
          nb::arg("dx"), nb::arg("dy"), "The state of the cell dx to the right and dy down.")
      .def(
          "count",
          [](const LentCell& self, const nb::args& given) {
            std::vector<std::int64_t> states;
            for (const nb::handle state : given) {
              states.push_back(small_integer(state, "each argument of count must be a state"));
            }
            return self.get().count(states);
          },
          "How many neighbours are in one of these states. The cell itself is not among them.")
      .def(
          "field",
          [](const LentCell& self, std::string_view name) { return self.get().field(name); },
          nb::arg("name"), "A probability that Universe.set_field supplies for each cell.");
}

}  // namespace

void bind_rules(nb::module_& module) {
  bind_cell(module);
  nb::class_<Rule>(module, "Rule")
      .def("text", [](const Rule& self) { return to_string(self); })
      .def("name", &Rule::name)
      .def("states", &Rule::states)
      .def("radius", &Rule::radius)
      .def("has_chance", &Rule::has_chance)
      .def("fields", &Rule::fields)
      .def("colours",
           [](const Rule& self) { return detail::state_colours(self, /*inverted=*/false); })
      .def("is_table", &Rule::is_table)
      .def("asks_if_generation_is_odd", detail::asks_if_generation_is_odd);
  module.def("trace", traced_rule);
}

}  // namespace tilelife::python
