// Life coupled to another field, in a time loop that the simulation owns. Live cells give off heat,
// the heat spreads and fades, and a cell that gets too hot dies. tilelife steps one member of the
// simulation's own structs, where it lies.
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

struct Site {
  double heat = 0;
  bool alive = false;
};

using Field = std::vector<Site>;

tilelife::CellView cells_of(Field& field) {
  return {&field[0].alive, kSide, kSide, sizeof(Site), kSide * sizeof(Site)};
}

void exchange_heat(const Field& now, Field& next) {
  const auto heat = [&](std::size_t x, std::size_t y) {
    return now[y % kSide * kSide + x % kSide].heat;
  };
  for (std::size_t y = 0; y < kSide; ++y) {
    for (std::size_t x = 0; x < kSide; ++x) {
      const double around =
          heat(x + 1, y) + heat(x + kSide - 1, y) + heat(x, y + 1) + heat(x, y + kSide - 1);
      Site& site = next[y * kSide + x];
      site.heat = (1 - kCooling) * heat(x, y) + kDiffusivity * (around - 4 * heat(x, y));
      if (site.alive) site.heat += 1;
      if (site.heat > kLethalHeat) site.alive = false;
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const tilelife::Engine engine = tilelife::parse_engine(argc > 1 ? argv[1] : "auto");
  tilelife::Stepper stepper({}, tilelife::Boundary::torus, tilelife::Options().set_engine(engine));

  Field now(kSide * kSide);
  Field next = now;
  tilelife::Pattern::soup(kSide, kSide, 0.37).read({}, cells_of(now));

  for (int time = 1; time <= 200; ++time) {
    stepper.step(cells_of(now), cells_of(next));
    exchange_heat(now, next);
    now.swap(next);
    if (time % 50 == 0) {
      std::cout << "time " << time << ": " << tilelife::Pattern(cells_of(now)).population()
                << " cells\n";
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
