#include "tilelife/rule.hpp"

#include <algorithm>
#include <bit>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "core/totalistic.hpp"

namespace tilelife {
namespace {

using detail::fail;
using detail::quote;
using detail::Totalistic;

constexpr unsigned kCentre = 1U << 4;
constexpr std::string_view kExample = "write a rule as in B3/S23 or B36/S23";

constexpr std::array<std::uint64_t, 8> table_of(Totalistic rule) {
  std::array<std::uint64_t, 8> table{};
  for (unsigned cells = 0; cells < 512; ++cells) {
    const unsigned counts = (cells & kCentre) != 0 ? rule.survival : rule.birth;
    const std::uint64_t next = counts >> std::popcount(cells & ~kCentre) & 1U;
    table[cells / 64] |= next << cells % 64;
  }
  return table;
}

constexpr auto kLifeTable = table_of(detail::kLife);

bool consists_of(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

/// The family of a rule that is not B/S, or nothing.
std::string_view other_family(std::string_view folded) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  if (folded.starts_with("map")) return "a MAP rule";
  if (folded.size() > 1 && folded[0] == 'r' && is_digit(folded[1])) {
    return "a Larger than Life rule";
  }
  if (std::ranges::count(folded, '/') == 2) return "a Generations rule";
  if (std::ranges::none_of(folded, is_digit)) return {};
  if (consists_of(folded.substr(0, folded.size() - 1), "bs/012345678")) {
    if (folded.ends_with('v')) return "a von Neumann rule";
    if (folded.ends_with('h')) return "a hexagonal rule";
  }
  if (consists_of(folded, "bs/_-012345678aceijknqrtwyz") &&
      !consists_of(folded, "bs/_-012345678")) {
    return "an isotropic non-totalistic (Hensel) rule";
  }
  return {};
}

bool take(std::string_view& rest, char wanted) {
  if (!rest.starts_with(wanted)) return false;
  rest.remove_prefix(1);
  return true;
}

unsigned take_counts(std::string_view& rest) {
  unsigned counts = 0;
  for (; !rest.empty() && rest[0] >= '0' && rest[0] <= '8'; rest.remove_prefix(1)) {
    counts |= 1U << (rest[0] - '0');
  }
  return counts;
}

/// Reads as much of a B/S rule as `rest` starts with.
Totalistic take_rule(std::string_view& rest) {
  const bool birth_first = take(rest, 'b');
  const bool lettered = birth_first || take(rest, 's');
  const std::string_view start = rest;
  const unsigned first = take_counts(rest);
  const bool separated = take(rest, '/') || take(rest, '_');
  if (!lettered && !separated) {  // A bare number could be either list.
    rest = start;
    return {};
  }
  take(rest, birth_first ? 's' : 'b');
  const unsigned second = take_counts(rest);
  return birth_first ? Totalistic{first, second} : Totalistic{second, first};
}

Totalistic parse(std::string_view text) {
  const std::string folded = detail::fold_spelling(text);
  if (folded.empty()) fail(ErrorKind::bad_input, "the rule is empty; {}", kExample);
  if (folded == "life") return detail::kLife;

  std::string_view rest = folded;
  const Totalistic rule = take_rule(rest);
  if (rest.empty()) return rule;

  if (rest[0] == ':') {
    fail(ErrorKind::bad_input, "rule {} has a grid suffix, which belongs to the topology",
         quote(text));
  }
  if (const std::string_view family = other_family(folded); !family.empty()) {
    fail(ErrorKind::unsupported, "{} is {}, which tilelife does not run; {}", quote(text), family,
         kExample);
  }
  if (rest[0] == '9') {
    fail(ErrorKind::bad_input, "rule {} counts 9 neighbours, but a cell has 8", quote(text));
  }
  fail(ErrorKind::bad_input,
       "unknown rule {} (rule tables and other multi-state rules are not supported); {}",
       quote(text), kExample);
}

std::string digits_of(unsigned counts) {
  std::string digits;
  for (char digit = '0'; counts != 0; ++digit, counts >>= 1) {
    if ((counts & 1U) != 0) digits += digit;
  }
  return digits;
}

}  // namespace

Rule::Rule() noexcept : table_(kLifeTable) {}

Rule::Rule(std::string_view text) : table_(table_of(parse(text))) {}

std::string to_string(const Rule& rule) {
  const Totalistic counts = detail::totalistic(rule);
  return fmt::format("B{}/S{}", digits_of(counts.birth), digits_of(counts.survival));
}

Totalistic detail::totalistic(const Rule& rule) noexcept {
  Totalistic counts;
  for (unsigned n = 0; n <= 8; ++n) {
    const unsigned ones = (1U << n) - 1;
    const unsigned neighbours = (ones & 0x0FU) | (ones & 0xF0U) << 1;  // Around the centre's bit.
    if (rule.next_state(neighbours)) counts.birth |= 1U << n;
    if (rule.next_state(neighbours | kCentre)) counts.survival |= 1U << n;
  }
  return counts;
}

}  // namespace tilelife
