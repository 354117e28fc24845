#include "io/text/scanner.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

constexpr std::size_t kFirstReadSize = std::size_t{1} << 12;
constexpr std::size_t kReadSize = std::size_t{1} << 16;
constexpr std::size_t kLongestToken = 4096;

}  // namespace

Source consuming(std::string_view& bytes) {
  return [&bytes](std::span<char> out) {
    const std::size_t count = bytes.copy(out.data(), out.size());
    bytes.remove_prefix(count);
    return count;
  };
}

Scanner::Scanner(Source source) : source_(std::move(source)), buffer_(kFirstReadSize) {}

void Scanner::refill(std::size_t wanted) {
  if (exhausted_) return;
  std::memmove(buffer_.data(), buffer_.data() + next_, end_ - next_);
  end_ -= std::exchange(next_, 0);
  while (end_ < wanted && !exhausted_) {
    // Most files are small, and clearing a full buffer would take longer than reading them.
    const std::size_t size = std::clamp(total_, kFirstReadSize, kReadSize);
    buffer_.resize(std::max(buffer_.size(), end_ + size));
    const std::size_t count = source_({buffer_.data() + end_, size});
    total_ += count;
    end_ += count;
    exhausted_ = count == 0;
  }
}

void Scanner::skip_text(std::size_t count) {
  for (const char c : ahead().substr(0, count)) take(c);
}

bool Scanner::take(char wanted) {
  if (peek() != static_cast<unsigned char>(wanted)) return false;
  skip(1);
  if (wanted == '\n') {
    ++line_;
    column_ = 1;
  }
  return true;
}

bool Scanner::take_word(std::string_view word) {
  if (!starts_with_word(ahead(word.size()), word)) return false;
  skip(word.size());
  return true;
}

void Scanner::skip_blanks() {
  while (is_blank(peek())) skip(1);
}

void Scanner::skip_white_space() {
  do {
    skip_blanks();
  } while (take('\n'));
}

void Scanner::skip_line() {
  while (!at_line_end()) {
    const std::string_view text = ahead();
    skip(std::min(text.find('\n'), text.size()));
  }
  take('\n');
}

std::string_view Scanner::take_until(std::string_view stops) {
  const std::string_view text = ahead(kLongestToken).substr(0, kLongestToken);
  const auto is_stop = [&](char c) { return c == '\n' || std::ranges::count(stops, c) != 0; };
  const std::string_view token(text.begin(), std::ranges::find_if(text, is_stop));
  skip(token.size());
  token_length_ = token.size();
  if (token.size() == kLongestToken) fail(ErrorKind::bad_input, "{} is too long", quote(token));
  return token;
}

std::size_t Scanner::read(std::span<char> bytes) {
  std::size_t done = 0;
  while (done < bytes.size() && peek() != kEnd) {
    const std::size_t count = ahead().copy(bytes.data() + done, bytes.size() - done);
    skip(count);
    done += count;
  }
  return done;
}

std::string Scanner::place() const {
  return fmt::format("line {}, column {}", line_, column_ - token_length_);
}

void Scanner::refuse_next(std::string_view expected) {
  skip(0);
  if (peek() == kEnd) fail(ErrorKind::bad_input, "the data ends early; expected {}", expected);
  fail(ErrorKind::bad_input, "expected {}, but found {}", expected,
       peek() == '\n' ? "the end of the line" : quote(ahead().substr(0, 1)));
}

}  // namespace tilelife::detail
