// Bit strings, counts, and the names and values of options.

#include <gtest/gtest.h>

#include <array>
#include <map>
#include <random>

#include "base/bits.hpp"
#include "base/option_table.hpp"
#include "base/suggestion.hpp"
#include "base/values.hpp"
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

TEST(Values, AreReadAsPeopleWriteThem) {
  EXPECT_EQ(detail::parse_count(" 2.5E3"), 2500U);
  EXPECT_EQ(detail::parse_bytes("8G"), std::uint64_t{8} << 30);
  EXPECT_EQ(detail::parse_bytes("1.5 kiB"), 1536U);
  EXPECT_EQ(detail::parse_size("2^10 X 1_000"), (Size{1024, 1000}));
  EXPECT_EQ(detail::parse_real("25%"), 0.25);
  for (const char* const text : {"", "-1", "1.5", "2^64", "1 2", "8Q"}) {
    EXPECT_THROW(detail::parse_count(text), Error) << text;
  }
  for (const char* const text : {"G", "-1G", "0.1", "nan", "inf", "2^24T"}) {
    EXPECT_THROW(detail::parse_bytes(text), Error) << text;
  }
}

TEST(OptionTable, EachRowSetsItsOwnMember) {
  const std::map<std::string_view, std::string> texts{
      {"engine", "bytes"}, {"threads", "3"},       {"isa", "scalar"},   {"tile_size", "64x8"},
      {"device", "2"},     {"in_place", "true"},   {"max_memory", "9"}, {"pass_depth", "5"},
      {"pinned", "true"},  {"placement", "spread"}};
  ASSERT_EQ(detail::option_table().size(), texts.size());
  Options options;
  for (const detail::OptionRow& row : detail::option_table()) {
    EXPECT_TRUE(row.is_default(options)) << row.key;
    row.set(options, texts.at(row.key));
    EXPECT_EQ(row.get(options), texts.at(row.key));
  }
  EXPECT_EQ(std::tuple(options.engine(), options.threads(), options.isa(), options.tile_width(),
                       options.tile_height(), options.device()),
            std::tuple(Engine::bytes, 3U, "scalar", 64U, 8U, 2U));
  EXPECT_EQ(std::tuple(options.in_place(), options.max_memory(), options.pass_depth(),
                       options.pinned(), options.placement()),
            std::tuple(true, 9U, 5U, true, Placement::spread));
}

TEST(Suggestion, NamesWhatWasNearlyTyped) {
  constexpr std::array<std::string_view, 4> kNames{"threads", "max_memory", "isa", "torus"};
  for (const auto& [typed, meant] : std::map<std::string, std::string>{{"thread", "threads"},
                                                                       {"tours", "torus"},
                                                                       {"Max-Memory", "max_memory"},
                                                                       {"memory", "max_memory"}}) {
    EXPECT_EQ(detail::suggestion(typed, kNames), " (did you mean '" + meant + "'?)");
  }
  for (const char* const typed : {"", "s", "wrap", "frobnicate"}) {
    EXPECT_EQ(detail::suggestion(typed, kNames), "");
  }
}

}  // namespace
}  // namespace tilelife::test
