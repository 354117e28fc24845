// Bit strings and counts.

#include <gtest/gtest.h>

#include <random>

#include "base/bits.hpp"
#include "support/boards.hpp"

namespace tilelife::test {
namespace {

TEST(Bits, CopyingTouchesExactlyTheBitsAskedFor) {
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    const std::size_t to_bit = random() % 20;
    const std::size_t from_bit = random() % 20;
    const std::size_t count = 1 + random() % 200;
    // No larger than needed, so that AddressSanitizer sees a stray access.
    std::vector<std::uint8_t> from((from_bit + count + 7) / 8);
    std::vector<std::uint8_t> to((to_bit + count + 7) / 8);
    for (std::uint8_t& byte : from) byte = static_cast<std::uint8_t>(random());
    for (std::uint8_t& byte : to) byte = static_cast<std::uint8_t>(random());
    const std::vector<std::uint8_t> before = to;

    detail::copy_bits(to.data(), to_bit, from.data(), from_bit, count);
    for (std::size_t i = 0; i < 8 * to.size(); ++i) {
      const bool copied = i >= to_bit && i < to_bit + count;
      ASSERT_EQ(detail::test_bit(to.data(), i),
                copied ? detail::test_bit(from.data(), i - to_bit + from_bit)
                       : detail::test_bit(before.data(), i));
    }
  }
}

TEST(Count, IsExactPast64Bits) {
  EXPECT_EQ(to_string(Count(5, 1)), "18446744073709551621");
  EXPECT_LT(Count(~std::uint64_t{0}), Count(0, 1));
}

}  // namespace
}  // namespace tilelife::test
