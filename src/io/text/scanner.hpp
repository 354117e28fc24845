#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tilelife::detail {

/// Fills the front of a buffer and returns how many bytes that was; 0 only at the end.
using Source = std::function<std::size_t(std::span<char> buffer)>;

/// Yields `bytes`, and removes from them what it has yielded. They must outlive the source.
Source consuming(std::string_view& bytes);

/// Reads a source through a window of bounded size, and knows the line and column it has reached.
///
/// Readers throw errors that name only the cause. load() adds place(), so a reader should fail
/// just before a bad character or just after a bad word or line.
class Scanner {
 public:
  static constexpr int kEnd = -1;

  /// How far ahead a format may be looked for.
  static constexpr std::size_t kWindow = std::size_t{1} << 20;

  explicit Scanner(Source source);

  /// The bytes ahead: at least `wanted`, unless the source ends first. Valid until more is read.
  std::string_view ahead(std::size_t wanted = 1) {
    if (end_ - next_ < wanted) refill(wanted);
    return {buffer_.data() + next_, end_ - next_};
  }

  /// The next byte, or kEnd.
  int peek() {
    const std::string_view bytes = ahead();
    return bytes.empty() ? kEnd : static_cast<unsigned char>(bytes[0]);
  }

  [[nodiscard]] std::uint64_t column() const noexcept { return column_; }
  [[nodiscard]] bool at_line_start() const noexcept { return column_ == 1; }
  bool at_line_end() { return peek() == '\n' || peek() == kEnd; }

  /// Passes `count` bytes that ahead() showed, without looking for line ends among them.
  void skip(std::size_t count) noexcept {
    next_ += count;
    column_ += count;
    token_length_ = 0;
  }

  /// The same, but counts the line ends.
  void skip_text(std::size_t count);

  /// Passes the next byte if it is `wanted`.
  bool take(char wanted);

  /// Passes `word`, given in lower case, if it comes next in any letter case.
  bool take_word(std::string_view word);

  void skip_blanks();       ///< Within the line.
  void skip_white_space();  ///< Across lines.
  void skip_line();         ///< Up to and including the line end.

  /// The text before the next line end or any of `stops`. Valid until more is read.
  /// Errors: bad_input if that is longer than any word or header line has reason to be.
  std::string_view take_until(std::string_view stops);

  std::string_view take_rest_of_line() { return take_until({}); }

  /// Copies as many bytes as fit, and returns fewer only at the end of the source.
  std::size_t read(std::span<char> bytes);

  /// `line 3, column 7`: the start of the text just taken, or else the next byte.
  [[nodiscard]] std::string place() const;

  /// Errors: bad_input, always, saying that the next byte is not what was `expected`.
  [[noreturn]] void refuse_next(std::string_view expected);

 private:
  void refill(std::size_t wanted);

  Source source_;
  std::vector<char> buffer_;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
  std::size_t total_ = 0;  // The bytes read so far.
  bool exhausted_ = false;
  std::uint64_t line_ = 1;
  std::uint64_t column_ = 1;
  std::size_t token_length_ = 0;
};

}  // namespace tilelife::detail
