#include <cstdio>
#include <tilelife/tilelife.hpp>

int main() {
  std::vector<std::vector<int>> board = {{0, 1, 0}, {0, 0, 1}, {1, 1, 1}, {0, 0, 0}};
  try {
    static_cast<void>(tilelife::load("/"));
    return 1;
  } catch (const tilelife::Error&) {  // Its type must be known outside a shared library.
    tilelife::step_in_place(board, 1, {}, tilelife::Boundary::dead, {});
  }
  for (const std::vector<int>& row : board) std::printf("%d%d%d", row[0], row[1], row[2]);
}
