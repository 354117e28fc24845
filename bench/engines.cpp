// Whole engines, through the public interface.

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "suite.hpp"

namespace tilelife::suite {
namespace {

std::string name_of(const std::string& kind, const Topology& board) {
  return fmt::format("{}/{}x{}/{}", kind, board.width(), board.height(),
                     to_string(board.boundary()));
}

Pattern soup_on(const Topology& board) {
  return Pattern::soup(board.width(), board.height(), 0.37).set_topology(board);
}

double updates(const Topology& board, std::uint64_t generations) {
  return static_cast<double>(board.width() * board.height() * generations);
}

void add_run(const std::string& kind, const Topology& board, std::uint64_t generations,
             const Options& options, const Rule& rule = {}) {
  add(name_of(kind, board), [=](benchmark::State& state) {
    Universe life(soup_on(board).set_rule(rule), options);
    time_cells(state, updates(board, generations), [&] { life.step(generations); });
  });
}

/// The most that two threads can give on this machine: a board each, and nothing shared.
void add_two_boards(const std::string& kind, const Topology& board, std::uint64_t generations,
                    const Options& options) {
  add(name_of(kind, board), [=](benchmark::State& state) {
    Universe first(soup_on(board), options);
    Universe second(soup_on(board), options);
    time_cells(state, 2 * updates(board, generations), [&] {
      const std::jthread other([&] { second.step(generations); });
      first.step(generations);
    });
  });
}

void add_packed_runs(const Topology& board, const std::string& isa) {
  // Several of the deepest passes, unless one alone takes seconds.
  const std::uint64_t cells = board.width() * board.height();
  const std::uint64_t generations =
      cells >> 32 != 0 ? 128 : std::max<std::uint64_t>(384, (1U << 31) / cells);
  const Options one_thread = Options().set_engine(Engine::packed).set_isa(isa).set_threads(1);
  add_run("packed/" + isa, board, generations, one_thread);
  add_run("two_threads/" + isa, board, generations, Options(one_thread).set_threads(2));
  add_two_boards("two_boards/" + isa, board, generations, one_thread);
  add_run("in_place/" + isa, board, generations, Options(one_thread).set_in_place(true));
  add_run("any_rule/" + isa, board, generations, one_thread, Rule("B3678/S34678"));
}

}  // namespace

void add_engine_benchmarks() {
  const std::vector<std::string> isas = available_isas();
  for (const std::string& isa : isas) {
    if (isa != isas.front() && isa != "avx2") continue;
    for (const auto [width, height] :
         {Size{64, 64}, Size{256, 256}, Size{1024, 1024}, Size{4096, 4096}, Size{5000, 3001},
          Size{16384, 16384}, Size{65536, 65536}}) {
      add_packed_runs({Boundary::dead, width, height}, isa);
      add_packed_runs({Boundary::torus, width, height}, isa);
    }
  }
  const Options one_thread = Options().set_threads(1);
  for (const std::uint64_t side : {1024, 4096, 16384}) {
    const Topology torus(Boundary::torus, side, side);
    add_run("bytes", torus, 1, Options(one_thread).set_engine(Engine::bytes));
  }
  add_run("reference", {Boundary::torus, 1024, 1024}, 1, Options().set_engine(Engine::reference));

  add("soup_and_summary/65536x65536", [](benchmark::State& state) {
    time_cells(state, 0x1p32, [] {
      const Universe life(Pattern::soup(65536, 65536, 0.37));
      benchmark::DoNotOptimize(std::tuple(life.population(), life.bounds(), life.digest()));
    });
  });
}

}  // namespace tilelife::suite
