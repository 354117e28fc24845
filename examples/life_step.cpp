// A kernel in a shared library, with the C signature that the verifier calls:
//
//     c++ -O2 -shared -fPIC life_step.cpp -o liblife_step.so
//     tilelife verify --lib liblife_step.so

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

extern "C" void life_step(const std::uint8_t* in, std::uint8_t* out, std::size_t width,
                          std::size_t height, std::uint64_t generations) {
  const std::size_t pitch = width + 2;
  std::vector<std::uint8_t> padded(pitch * (height + 2));  // The rim stays dead.
  std::copy_n(in, width * height, out);
  for (; generations > 0; --generations) {
    for (std::size_t y = 0; y < height; ++y) {
      std::copy_n(out + y * width, width, &padded[(y + 1) * pitch + 1]);
    }
    for (std::size_t y = 0; y < height; ++y) {
      for (std::size_t x = 0; x < width; ++x) {
        int block = 0;  // The cell and its neighbours.
        for (std::size_t i = 0; i < 9; ++i) block += padded[(y + i / 3) * pitch + x + i % 3];
        std::uint8_t& cell = out[y * width + x];
        cell = block == 3 || (block == 4 && cell != 0) ? 1 : 0;
      }
    }
  }
}
