// Stepping the caller's arrays on one thread, beside a plain copy of them.

#include <cstring>
#include <vector>

#include "suite.hpp"
#include "tilelife/tilelife.h"

namespace tilelife::suite {
namespace {

constexpr std::size_t kSide = 8192;
constexpr double kCells = kSide * kSide;

struct Arrays {
  Arrays() { Pattern::soup(kSide, kSide, 0.37).read({}, in); }

  std::vector<std::uint8_t> first = std::vector<std::uint8_t>(kSide * kSide);
  std::vector<std::uint8_t> second = first;
  CellView in{first.data(), kSide, kSide};
  CellView out{second.data(), kSide, kSide};
};

void add_stepping(std::uint64_t generations, bool in_place) {
  add("array/uint8/" + std::string(in_place ? "in_place/" : "") + std::to_string(generations),
      [=](benchmark::State& state) {
        const Arrays arrays;
        Stepper stepper({}, Boundary::dead, Options().set_threads(1));
        time_cells(state, kCells * static_cast<double>(generations), [&] {
          stepper.step(arrays.in, in_place ? arrays.in : arrays.out, generations);
        });
      });
}

/// What a call from C costs when there is next to nothing to do.
template <class T>
void add_small_calls(const std::string& name, tilelife_cell_type type) {
  const std::string prefix = "call/16x16/" + name + "/";
  for (const std::string form : {"step", "step_in_place", "stepper"}) {
    add(prefix + form, [=](benchmark::State& state) {
      std::vector<T> first(std::size_t{16} * 16);
      std::vector<T> second = first;
      Pattern::soup(16, 16, 0.37).read({}, CellView(first.data(), 16, 16));
      const tilelife_view in = tilelife_rows(first.data(), type, 16, 16);
      const tilelife_view out =
          form == "step_in_place" ? in : tilelife_rows(second.data(), type, 16, 16);
      tilelife_stepper* stepper = nullptr;
      tilelife_status status = form == "stepper" ? tilelife_stepper_create(&stepper, nullptr) : 0;
      time_cells(state, 16 * 16, [&] {
        status |= stepper != nullptr ? tilelife_stepper_step(stepper, in, out, 1)
                                     : tilelife_step(in, out, 1, nullptr);
      });
      tilelife_stepper_free(stepper);
      if (status != TILELIFE_OK) state.SkipWithError(tilelife_last_error());
    });
  }
}

}  // namespace

void add_array_benchmarks() {
  add_small_calls<std::uint8_t>("uint8", TILELIFE_INT8);
  add_small_calls<int>("int", TILELIFE_INT32);
  add_small_calls<double>("double", TILELIFE_FLOAT64);
  add("array/memcpy", [](benchmark::State& state) {
    const Arrays arrays;
    time_cells(state, kCells,
               [&] { std::memcpy(arrays.out.data(), arrays.in.data(), kSide * kSide); });
  });
  add("array/packed/64", [](benchmark::State& state) {
    Universe life(Pattern::soup(kSide, kSide, 0.37), Options().set_threads(1));
    time_cells(state, kCells * 64, [&] { life.step(64); });
  });
  for (const bool in_place : {false, true}) {
    add_stepping(1, in_place);
    add_stepping(64, in_place);
  }
  add("array/no_allocation", [](benchmark::State& state) {
    std::vector<std::vector<int>> board(1024, std::vector<int>(1024));
    for (const auto [x, y] : Pattern::soup(1024, 1024, 0.37).live_cells()) board[y][x] = 1;
    time_cells(state, 1024 * 1024, [&] { step_in_place(board); });
  });
}

}  // namespace tilelife::suite
