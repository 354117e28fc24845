// Usage: print_gpu_kernel RULE unrolled|ptx
// Prints the program that the gpu engine gives to the driver of a large GPU, after its options.

#include <fmt/format.h>

#include <string_view>

#include "engine/gpu/step_source.hpp"

int main(int argc, char** argv) {
  using namespace tilelife::detail::gpu;
  if (argc != 3) return 2;
  const Dialect dialect = std::string_view(argv[2]) == "ptx" ? Dialect::ptx : Dialect::unrolled;
  fmt::print("// {}\n", kNvidiaOptions);
  fmt::print("{}", step_source(circuit_for(tilelife::Rule(argv[1]), kLongestSearch), 256, dialect));
}
