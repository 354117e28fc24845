// Life coupled to another field, in a time loop that the simulation owns. Live cells give off heat,
// the heat spreads and fades, and a cell that gets too hot dies.
//
// The cells stay in a Universe between steps, and the simulation reads and writes them as an array
// of their own. Adjacent elements let both the library and the compiler use vectors.
//
//     coupled_heat [ENGINE]

#include <iostream>
#include <tilelife/tilelife.hpp>
#include <vector>

namespace {

constexpr std::size_t kSide = 128;
constexpr double kDiffusivity = 0.2;
constexpr double kCooling = 0.05;
constexpr double kLethalHeat = 6;

using Field = std::vector<double>;

void exchange_heat(const Field& now, Field& next, Field& alive) {
  for (std::size_t y = 0; y < kSide; ++y) {
    const double* const above = &now[(y + kSide - 1) % kSide * kSide];
    const double* const row = &now[y * kSide];
    const double* const below = &now[(y + 1) % kSide * kSide];
    const auto update = [&](std::size_t west, std::size_t x, std::size_t east) {
      const double around = row[east] + row[west] + below[x] + above[x];
      next[y * kSide + x] =
          (1 - kCooling) * row[x] + kDiffusivity * (around - 4 * row[x]) + alive[y * kSide + x];
    };
    update(kSide - 1, 0, 1);
    for (std::size_t x = 1; x + 1 < kSide; ++x) update(x - 1, x, x + 1);
    update(kSide - 2, kSide - 1, 0);
  }
  for (std::size_t i = 0; i < alive.size(); ++i) {
    const double cell = alive[i];
    alive[i] = next[i] > kLethalHeat ? 0 : cell;
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const tilelife::Engine engine = tilelife::parse_engine(argc > 1 ? argv[1] : "auto");
  const tilelife::Topology torus(tilelife::Boundary::torus, kSide, kSide);
  tilelife::Universe life(tilelife::Pattern::soup(kSide, kSide, 0.37).set_topology(torus),
                          tilelife::Options().set_engine(engine));

  Field now(kSide * kSide);
  Field next = now;
  Field alive = now;
  const tilelife::CellView cells(alive.data(), kSide, kSide);

  for (int time = 1; time <= 200; ++time) {
    life.step();
    life.read({}, cells);
    exchange_heat(now, next, alive);
    life.write({}, cells);
    now.swap(next);
    if (time % 50 == 0) std::cout << "time " << time << ": " << life.population() << " cells\n";
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
