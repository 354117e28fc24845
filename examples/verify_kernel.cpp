// Verifies two bit-packed kernels. One forgets that neighbours cross from word to word, which no
// board up to 64 cells wide can show. In a GoogleTest test each check would be one line:
//
//     EXPECT_TRUE(tilelife::verify(step<true>));

#include <cstdint>
#include <iostream>
#include <tilelife/tilelife.hpp>
#include <vector>

namespace {

using Word = std::uint64_t;

/// Counts to four in each of 64 columns at once.
struct Counter {
  void add(Word bits) {
    fours |= twos & ones & bits;
    twos ^= ones & bits;
    ones ^= bits;
  }

  Word ones = 0;
  Word twos = 0;
  Word fours = 0;
};

template <bool Carries>
Word next_word(const Word* centre, std::size_t pitch) {
  Counter neighbours;
  for (const Word* word : {centre - pitch, centre, centre + pitch}) {
    neighbours.add(word[0] << 1 | (Carries ? word[-1] >> 63 : 0));
    neighbours.add(word[0] >> 1 | word[1] << 63);
    if (word != centre) neighbours.add(word[0]);
  }
  return neighbours.twos & ~neighbours.fours & (neighbours.ones | *centre);
}

template <bool Carries>
void step(tilelife::ConstCellView in, tilelife::CellView out) {
  const std::size_t width = in.width();
  const std::size_t cells = width * in.height();
  const std::size_t pitch = (width + 63) / 64 + 2;  // A dead word on each side.
  std::vector<Word> words(pitch * (in.height() + 2));
  const auto word_of = [&](std::size_t i) {
    return &words[(i / width + 1) * pitch + i % width / 64 + 1];
  };

  const auto* const from = static_cast<const std::uint8_t*>(in.data());
  auto* const to = static_cast<std::uint8_t*>(out.data());
  for (std::size_t i = 0; i < cells; ++i) *word_of(i) |= Word{from[i]} << i % width % 64;
  Word next = 0;
  for (std::size_t i = 0; i < cells; ++i, next >>= 1) {
    if (i % width % 64 == 0) next = next_word<Carries>(word_of(i), pitch);
    to[i] = next & 1U;
  }
}

}  // namespace

int main() {
  const tilelife::Verdict broken = tilelife::verify(step<false>);
  std::cout << "Without the carry:\n\n" << broken;
  const tilelife::Verdict mended = tilelife::verify(step<true>);
  std::cout << "\nWith it:\n\n" << mended;
  return !broken && mended ? 0 : 1;
}
