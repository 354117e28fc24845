// Rules that list the counts of neighbours for birth and for survival.

#include <algorithm>
#include <array>
#include <bit>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "rule/notations.hpp"
#include "rule/totalistic.hpp"

namespace tilelife::detail {
namespace {

// Callahan's letters are ortho, meta and para, as on a benzene ring.
std::string_view hexagonal_letters(int count) noexcept {
  return count >= 2 && count <= 4 ? "omp" : "";
}

unsigned hexagonal_letter_index(unsigned cells) noexcept {
  using namespace around;
  unsigned ring = 0;
  for (const unsigned cell : {kNorth, kEast, kSouthEast, kSouth, kWest, kNorthWest}) {
    ring = 2 * ring + ((cells & cell) != 0 ? 1 : 0);
  }
  if (std::popcount(ring) > 3) ring ^= 0b111111U;
  const auto pairs_apart = [&](int steps) { return std::popcount(ring & (ring * 65 >> steps)); };
  if (std::popcount(ring) == 3) return 2 - pairs_apart(1);
  if (pairs_apart(3) != 0) return 2;
  return pairs_apart(2);
}

struct NeighbourSet {
  unsigned cells;
  std::string_view suffix;
  std::string_view name;
  std::string_view (*letters_of)(int count);
  unsigned (*letter_index)(unsigned cells);

  [[nodiscard]] unsigned every_letter(int count) const {
    return (1U << std::max<std::size_t>(1, letters_of(count).size())) - 1;
  }
};

constexpr NeighbourSet kMooreSet{around::kMoore, "", "Moore", hensel::letters_of,
                                 hensel::letter_index};
constexpr NeighbourSet kVonNeumannSet{around::kVonNeumann, "V", "von Neumann",
                                      [](int) { return std::string_view(); },
                                      [](unsigned) { return 0U; }};
constexpr NeighbourSet kHexagonalSet{around::kHexagonal, "H", "hexagonal", hexagonal_letters,
                                     hexagonal_letter_index};

/// A birth or survival list. For each count, a bit for each of its letters that is listed; a count
/// without letters has just bit 0.
using CountList = std::array<unsigned, 9>;

struct CountRule {
  CountList birth{};
  CountList survival{};

  [[nodiscard]] Rule over(const NeighbourSet& neighbours) const {
    return make_rule([&](unsigned cells) {
      const CountList& list = (cells & around::kCentre) != 0 ? survival : birth;
      const unsigned seen = cells & neighbours.cells;
      return (list[std::popcount(seen)] >> neighbours.letter_index(seen) & 1U) != 0;
    });
  }
};

constexpr std::string_view kDecimals = "0123456789";

class CountRuleParser {
 public:
  CountRuleParser(std::string_view text, std::string_view folded) : text_(text), rest_(folded) {}

  Rule parse() {
    take_suffix();
    const std::optional<std::string_view> states = take_states();
    if (neighbours_ == &kMooreSet) take_suffix();
    const bool birth_first = take('b');
    const bool labelled = birth_first || take('s');
    const CountList first = take_list();
    const bool separated = take('/') || take('_');
    if (!labelled && !separated) refuse_unknown_rule(text_);  // A bare number could be either list.
    take(birth_first ? 's' : 'b');
    const CountList second = take_list();
    if (!rest_.empty()) refuse_unknown_rule(text_);
    const CountRule lists = birth_first ? CountRule{first, second} : CountRule{second, first};
    return generations_rule(lists.over(*neighbours_),
                            states ? parse_state_count(*states, text_) : 2);
  }

 private:
  bool take(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void take_suffix() {
    if (!rest_.ends_with('v') && !rest_.ends_with('h')) return;
    neighbours_ = rest_.ends_with('v') ? &kVonNeumannSet : &kHexagonalSet;
    rest_.remove_suffix(1);
  }

  /// They come first in `g4b2s345`, and last in `345/2/4`, `B2S345/4` and `B2/S345/C4`.
  std::optional<std::string_view> take_states() {
    if (const std::size_t end = rest_.find_first_not_of(kDecimals, 1);
        rest_.starts_with('g') && end > 1 && end != std::string_view::npos) {
      const std::string_view digits = rest_.substr(1, end - 1);
      rest_.remove_prefix(end);
      take('/');
      return digits;
    }
    const std::size_t last = rest_.find_last_of("/_");
    if (last == std::string_view::npos) return std::nullopt;
    const std::string_view lists = rest_.substr(0, last);
    std::string_view digits = rest_.substr(last + 1);
    const bool labelled = digits.starts_with('c') || digits.starts_with('g');
    const auto has = [&](const char* marks) { return lists.find_first_of(marks) != lists.npos; };
    if (!labelled && !has("/_") && !(has("b") && has("s"))) return std::nullopt;
    rest_ = lists;
    return digits.substr(labelled ? 1 : 0);
  }

  CountList take_list() {
    CountList list{};
    while (!rest_.empty() && kDecimals.find(rest_[0]) != std::string_view::npos) {
      const int count = rest_[0] - '0';
      rest_.remove_prefix(1);
      if (count > std::popcount(neighbours_->cells)) {
        fail(ErrorKind::bad_input, "rule {} counts {} neighbours, but the {} neighbourhood has {}",
             quote(text_), count, neighbours_->name, std::popcount(neighbours_->cells));
      }
      const bool excluding = take('-');
      const unsigned letters = take_letters(count);
      list[count] |=
          excluding || letters == 0 ? neighbours_->every_letter(count) & ~letters : letters;
    }
    return list;
  }

  unsigned take_letters(int count) {
    const std::string_view known = neighbours_->letters_of(count);
    unsigned letters = 0;
    for (; !rest_.empty(); rest_.remove_prefix(1)) {
      const char letter = rest_[0];
      if (letter < 'a' || letter > 'z' || letter == 'b' || letter == 's') break;
      if (neighbours_ == &kVonNeumannSet) {
        fail(ErrorKind::unsupported,
             "{} is a non-totalistic {} rule, which tilelife runs only if it is written as a MAP",
             quote(text_), neighbours_->name);
      }
      if (known.find(letter) == std::string_view::npos) {
        fail(ErrorKind::bad_input, "rule {} has the letter {} after the count {}, which takes {}",
             quote(text_), letter, count, known.empty() ? "none" : known);
      }
      letters |= 1U << known.find(letter);
    }
    return letters;
  }

  std::string_view text_;
  std::string_view rest_;
  const NeighbourSet* neighbours_ = &kMooreSet;
};

std::string spell_counts(unsigned counts) {
  std::string digits;
  for (char digit = '0'; counts != 0; ++digit, counts >>= 1) {
    if ((counts & 1U) != 0) digits += digit;
  }
  return digits;
}

std::string spell_list(const CountList& list, const NeighbourSet& neighbours) {
  std::string text;
  for (int count = 0; count <= 8; ++count) {
    if (list[count] == 0) continue;
    text += static_cast<char>('0' + count);
    if (list[count] == neighbours.every_letter(count)) continue;
    std::string kept;
    std::string excluded = "-";
    const std::string_view letters = neighbours.letters_of(count);
    for (std::size_t i = 0; i < letters.size(); ++i) {
      ((list[count] >> i & 1U) != 0 ? kept : excluded) += letters[i];
    }
    text += excluded.size() < kept.size() ? excluded : kept;
  }
  return text;
}

std::optional<CountRule> as_isotropic(const Rule& rule, const NeighbourSet& neighbours) {
  CountRule lists;
  for (unsigned cells = 0; cells <= around::kAll; ++cells) {
    if (!rule.next_state(cells)) continue;
    CountList& list = (cells & around::kCentre) != 0 ? lists.survival : lists.birth;
    list[std::popcount(cells & neighbours.cells)] |= 1U << neighbours.letter_index(cells);
  }
  return lists.over(neighbours) == rule ? std::optional(lists) : std::nullopt;
}

}  // namespace

Rule parse_count_rule(std::string_view text) {
  return CountRuleParser(text, fold_spelling(text)).parse();
}

std::optional<CountSpelling> spell_count_rule(const Rule& table) {
  for (const NeighbourSet& neighbours : {kMooreSet, kVonNeumannSet, kHexagonalSet}) {
    if (const auto counts = as_totalistic(table, neighbours.cells)) {
      return {{spell_counts(counts->birth), spell_counts(counts->survival), neighbours.suffix}};
    }
  }
  for (const NeighbourSet& neighbours : {kMooreSet, kHexagonalSet}) {
    if (const auto lists = as_isotropic(table, neighbours)) {
      return {{spell_list(lists->birth, neighbours), spell_list(lists->survival, neighbours),
               neighbours.suffix}};
    }
  }
  return std::nullopt;
}

}  // namespace tilelife::detail
