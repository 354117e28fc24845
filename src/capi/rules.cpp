// Making a rule from a callback. C holds a rule as its text.

#include <algorithm>
#include <exception>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "capi/arguments.hpp"
#include "capi/status.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct tilelife_cell {
  const tilelife::Rule::Cell& cell;
  std::vector<tilelife::Rule::Chance> chances{};
  std::exception_ptr failure{};  // The first, which cannot be thrown through the callback.
};

namespace tilelife::detail::capi {
namespace {

template <class Action>
int answer_of(tilelife_cell* cell, const Action& action) noexcept {
  if (cell == nullptr || cell->failure) return 0;
  try {
    return static_cast<int>(action(cell->cell));
  } catch (...) {
    cell->failure = std::current_exception();
    return 0;
  }
}

Rule::Next call_rule_function(tilelife_rule_function function, void* context,
                              const Rule::Cell& asked) {
  tilelife_cell cell{asked};
  const int next = function(&cell, context);
  if (cell.failure) std::rethrow_exception(cell.failure);
  if (next == TILELIFE_CHANCES) return std::move(cell.chances);
  if (cell.chances.empty()) return next;
  throw std::runtime_error("it gave a chance, but then returned a state");
}

}  // namespace
}  // namespace tilelife::detail::capi

using namespace tilelife;
using namespace tilelife::detail;
using namespace tilelife::detail::capi;

int tilelife_cell_state(tilelife_cell* cell) { return tilelife_cell_at(cell, 0, 0); }

int tilelife_cell_at(tilelife_cell* cell, int dx, int dy) {
  return answer_of(cell, [=](const Rule::Cell& asked) { return asked.at(dx, dy); });
}

int tilelife_cell_count(tilelife_cell* cell, int state) {
  return tilelife_cell_count_any(cell, &state, 1);
}

int tilelife_cell_count_any(tilelife_cell* cell, const int* states, size_t length) {
  return answer_of(cell, [=](const Rule::Cell& asked) {
    if (length != 0) required(states, "states");
    return asked.count(std::vector<std::int64_t>(states, states + length));
  });
}

int tilelife_cell_x_odd(tilelife_cell* cell) {
  return answer_of(cell, std::mem_fn(&Rule::Cell::x_odd));
}

int tilelife_cell_y_odd(tilelife_cell* cell) {
  return answer_of(cell, std::mem_fn(&Rule::Cell::y_odd));
}

int tilelife_cell_generation_odd(tilelife_cell* cell) {
  return answer_of(cell, std::mem_fn(&Rule::Cell::generation_odd));
}

int tilelife_cell_chance(tilelife_cell* cell, int state, double probability) {
  return answer_of(cell, [=](const Rule::Cell& /*asked*/) {
    cell->chances.emplace_back(state, probability);
    return TILELIFE_CHANCES;
  });
}

int tilelife_cell_chance_field(tilelife_cell* cell, int state, const char* name) {
  return answer_of(cell, [=](const Rule::Cell& asked) {
    cell->chances.emplace_back(state, asked.field(required(name, "name")));
    return TILELIFE_CHANCES;
  });
}

tilelife_status tilelife_rule_create(char** rule, tilelife_rule_function function, void* context,
                                     int states, const char* neighbourhood, int radius) {
  return guarded([&] {
    *required(rule, "rule") = nullptr;
    required(function, "function");
    if (states < 0 || radius < 0) {
      fail(ErrorKind::bad_input, "the {} must not be negative", states < 0 ? "states" : "radius");
    }
    const std::string text = to_string(
        Rule([&](const Rule::Cell& cell) { return call_rule_function(function, context, cell); },
             static_cast<unsigned>(states),
             neighbourhood != nullptr ? parse_neighbourhood(neighbourhood) : Neighbourhood::moore,
             static_cast<unsigned>(radius)));
    *rule = new char[text.size() + 1];
    std::copy_n(text.c_str(), text.size() + 1, *rule);
  });
}

void tilelife_rule_free(char* rule) { delete[] rule; }

tilelife_status tilelife_save_rule(const char* rule, const char* path) {
  return guarded([&] { save_rule(stated_rule(required(rule, "rule")), required(path, "path")); });
}
