#include "io/format/rle_body.hpp"

#include <algorithm>
#include <utility>

#include "io/text/tokens.hpp"

namespace tilelife::detail {

RleBody::RleBody(CellCursor& cursor) : cursor_(cursor) {
  kinds_.fill(kOther);
  define("0123456789", kDigit);
  define("bB", kDead);
  define("oO", kAlive);
}

RleBody::RleBody(CellCursor& cursor, const RuleField& rule, Format format) : RleBody(cursor) {
  constexpr std::string_view kHigherStates = "BCDEFGHIJKLMNOPQRSTUVWX";
  rule_ = rule;
  define(".", kDead);
  define("A", kAlive);
  if (rule.states > 2 || !rule.rule.is_table()) define(kHigherStates, kState);
  if (format != Format::mcell) {
    define("pqrstuvwxy", kPrefix);
  } else if (rule.states == 2) {
    define(kHigherStates, kAlive);  // MCell colours live cells by their age.
  } else {
    first_prefix_ = 'a';
    define("abcdefghij", kPrefix);
  }
}

void RleBody::define(std::string_view characters, Kind kind) {
  for (const char c : characters) kinds_[static_cast<unsigned char>(c)] = kind;
}

// `A` to `X` are the states from 1 to 24, and each prefix in turn adds 24 more.
unsigned RleBody::take_state(Scanner& in) const {
  const std::string_view text = in.ahead(2).substr(0, 2);
  const bool has_prefix = text[0] >= 'a';
  const char letter = has_prefix ? text.back() : text[0];
  if (letter < 'A' || letter > 'X') {
    if (rule_.states > 2) in.refuse_next("a state, such as 'A'");
    in.skip(1);
    return 1;
  }
  if (rule_.states == 2 && rule_.rule.is_table()) {
    fail(ErrorKind::bad_input, "{} is a state of a multi-state rule", quote(text));
  }
  const unsigned state =
      rule_.state_of((has_prefix ? 24 * (text[0] - first_prefix_ + 1) : 0) + letter - 'A' + 1);
  in.skip(has_prefix ? 2 : 1);
  return state;
}

// Gathers runs until they would overflow a word. In a soup, whether a digit, `b` or `o` comes next
// is a coin toss, so the three are told apart with masks; the only branch is the way out.
void RleBody::read_short_runs(Scanner& in) {
  if (count_ >= 64) return;
  if (rule_.rule.states() > 2) return read_short_runs_of_states(in);
  const std::string_view text = in.ahead();
  std::uint64_t count = count_;
  std::uint64_t bits = 0;
  std::uint64_t filled = 0;
  std::size_t used = 0;
  for (; used < text.size(); ++used) {
    const auto c = static_cast<unsigned char>(text[used]);
    const std::uint64_t kind = kinds_[c];
    const std::uint64_t if_digit = 0 - (kind >> 1);
    const std::uint64_t if_alive = 0 - (kind & 1);
    const std::uint64_t run = (count + (count == 0 ? 1 : 0)) & ~if_digit;
    const std::uint64_t next_count = (count * 10 + (c & 0x0FU)) & if_digit;
    if (kind > kDigit || ((filled + run) | next_count) >= 64) break;
    bits |= (((std::uint64_t{1} << run) - 1) & if_alive) << filled;
    filled += run;
    count = next_count;
  }
  count_ = count;
  cursor_.add_bits(bits, filled);
  in.skip(used);
}

void RleBody::read_short_runs_of_states(Scanner& in) {
  const std::string_view text = in.ahead();
  const std::size_t planes = planes_for(rule_.states);
  StateWord word;
  std::uint64_t filled = 0;
  std::size_t used = 0;
  for (; used < text.size() && count_ < 64; ++used) {
    const auto c = static_cast<unsigned char>(text[used]);
    const Kind kind = kinds_[c];
    if (kind == kDigit) {
      count_ = count_ * 10 + (c & 0x0FU);
      continue;
    }
    const unsigned state = kind == kState ? c - 'A' + 1U : unsigned{kind};
    const std::uint64_t run = std::max<std::uint64_t>(count_, 1);
    if (kind == kPrefix || kind == kOther || state >= rule_.states || filled + run >= 64) break;
    for (std::size_t i = 0; i < planes; ++i) {
      word.planes[i] |= (low_bits(run) << filled) * (state >> i & 1);
    }
    filled += run;
    count_ = 0;
  }
  cursor_.add_states(word, filled);
  in.skip(used);
}

void RleBody::read_character(Scanner& in) {
  const int c = in.peek();
  const Kind kind = kinds_[static_cast<unsigned char>(c)];
  const auto take_count = [&] { return std::max<std::uint64_t>(std::exchange(count_, 0), 1); };
  if (kind == kDigit) {
    const Uint128 count = Uint128{count_} * 10 + static_cast<unsigned>(c - '0');
    if (count > kMaxCoordinate) fail(ErrorKind::limit, "a run's count is past the limit of 2^62");
    count_ = static_cast<std::uint64_t>(count);
  } else if (kind == kPrefix || kind == kState) {
    return cursor_.add_run(take_state(in), take_count());
  } else if (kind != kOther) {
    cursor_.add_run(kind, take_count());
  } else if (c == '$') {
    cursor_.next_row(take_count());
  } else if (!is_blank(c)) {
    in.refuse_next(rule_.rule.states() > 2 ? "an RLE count, '.', a state such as 'A', '$' or '!'"
                                           : "an RLE count, 'b', 'o', '$' or '!'");
  }
  in.skip(1);
}

bool RleBody::read_line(Scanner& in) {
  for (read_short_runs(in); !in.at_line_end(); read_short_runs(in)) {
    if (in.peek() == '!') return false;
    read_character(in);
  }
  return true;
}

void RleBody::finish(Scanner& in) const {
  if (count_ != 0 && in.peek() != '!') in.refuse_next("a cell after the count");
}

}  // namespace tilelife::detail
