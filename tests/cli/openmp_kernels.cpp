// A library of kernels as users write them, most with one bug. All have dead edges.

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <vector>

// Declared here because clang-tidy has no omp.h.
extern "C" int omp_get_max_threads();
extern "C" int omp_get_num_threads();
extern "C" int omp_get_thread_num();

namespace {

using Cell = std::uint8_t;

/// Rows `top` to `bottom` of the next generation. It sees the rows from `first` to `end`.
void step_rows(const Cell* in, Cell* out, std::int64_t width, std::int64_t top, std::int64_t bottom,
               std::int64_t first, std::int64_t end) {
  std::vector<int> sums(static_cast<std::size_t>(width) + 2);
  int* const column = sums.data() + 1;
  for (std::int64_t y = top; y < bottom; ++y) {
    std::fill_n(column, width, 0);
    for (std::int64_t row = std::max(y - 1, first); row < std::min(y + 2, end); ++row) {
      for (std::int64_t x = 0; x < width; ++x) column[x] += in[row * width + x] == 1 ? 1 : 0;
    }
    for (std::int64_t x = 0; x < width; ++x) {
      const int nine = column[x - 1] + column[x] + column[x + 1];
      out[y * width + x] = nine == 3 || (nine == 4 && in[y * width + x] != 0) ? 1 : 0;
    }
  }
}

enum class Bug { none, no_halo_when_large, drops_remainder, counts_rows_beyond };

void step_in_bands(Bug bug, const Cell* in, Cell* out, std::size_t columns, std::size_t rows,
                   std::uint64_t generations) {
  const auto width = static_cast<std::int64_t>(columns);
  const auto height = static_cast<std::int64_t>(rows);
  std::vector<Cell> earlier;
  for (std::uint64_t done = 0; done < generations; ++done) {
    if (done != 0) earlier.assign(out, out + width * height);
    const Cell* const from = done == 0 ? in : earlier.data();
    const std::int64_t beyond = bug == Bug::counts_rows_beyond && done == 0 ? 1 : 0;
#pragma omp parallel if (bug != Bug::no_halo_when_large || width * height >= 262144)
    {
      const std::int64_t band = omp_get_thread_num();
      const std::int64_t bands = omp_get_num_threads();
      const std::int64_t shared = bug == Bug::drops_remainder ? height / bands * bands : height;
      const std::int64_t top = shared * band / bands;
      const std::int64_t bottom = shared * (band + 1) / bands;
      const bool has_halo = bug != Bug::no_halo_when_large;
      step_rows(from, out, width, top, bottom, has_halo ? -beyond : top,
                has_halo ? height + beyond : bottom);
    }
  }
}

}  // namespace

#define KERNEL(name)                                                                     \
  extern "C" void name(const Cell* in, Cell* out, std::size_t width, std::size_t height, \
                       std::uint64_t generations)

KERNEL(life_step) { step_in_bands(Bug::none, in, out, width, height, generations); }

KERNEL(no_halo_when_large) {
  step_in_bands(Bug::no_halo_when_large, in, out, width, height, generations);
}

KERNEL(drops_remainder) {
  step_in_bands(Bug::drops_remainder, in, out, width, height, generations);
}

KERNEL(counts_rows_beyond) {
  step_in_bands(Bug::counts_rows_beyond, in, out, width, height, generations);
}

KERNEL(discards_the_row_below) {
  for (std::size_t x = 0; x < width; ++x) {
    [[maybe_unused]] const volatile Cell unused = in[height * width + x];
  }
  life_step(in, out, width, height, generations);
}

KERNEL(crashes_on_two_threads) {
  if (omp_get_max_threads() == 2) std::raise(SIGSEGV);
  life_step(in, out, width, height, generations);
}

KERNEL(hangs_on_two_threads) {
  if (omp_get_max_threads() == 2) pause();
  life_step(in, out, width, height, generations);
}

extern "C" void on_bits(const std::uint64_t* in, std::uint64_t* out, std::size_t width,
                        std::size_t height, std::uint64_t generations) {
  const std::size_t words = (width + 63) / 64;
  const auto word_of = [&](std::size_t i) { return i / width * words + i % width / 64; };
  std::vector<Cell> cells(width * height);
  std::vector<Cell> next(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = in[word_of(i)] >> i % width % 64 & 1U;
  life_step(cells.data(), next.data(), width, height, generations);
  std::fill_n(out, words * height, ~std::uint64_t{0});  // The bits past the width stay set.
  for (std::size_t i = 0; i < next.size(); ++i) {
    if (next[i] == 0) out[word_of(i)] ^= std::uint64_t{1} << i % width % 64;
  }
}

struct KeptBoard {
  std::vector<Cell> cells;
  std::size_t width;
  std::size_t height;
};

extern "C" KeptBoard* kept_setup(const Cell* cells, std::size_t width, std::size_t height) {
  return new KeptBoard{{cells, cells + width * height}, width, height};
}

extern "C" void kept_advance(KeptBoard* board, std::uint64_t generations) {
  const std::vector<Cell> before = board->cells;
  life_step(before.data(), board->cells.data(), board->width, board->height, generations);
}

extern "C" void kept_read(KeptBoard* board, Cell* cells) { std::ranges::copy(board->cells, cells); }

extern "C" void kept_free(KeptBoard* board) { delete board; }
