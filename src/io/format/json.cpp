// A JSON array of rows. The grammar is two loops, and scanning it here instead of with a JSON
// library also reads what NumPy and Python print. It is faster too: a 4096x4096 board takes 0.15 s,
// where nlohmann/json's SAX parser takes 0.54 s before it stores a cell.

#include "base/memory_cap.hpp"
#include "io/cell_builders.hpp"
#include "io/format/matrix.hpp"
#include "io/formats.hpp"
#include "io/rule_search.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

/// Reads `[item, item]`, and stops at the closing bracket. A last comma is allowed, as in Python.
/// NumPy prints no commas at all, so the first gap in the text settles whether it `has_commas`.
template <class ReadItem>
void read_array(Scanner& in, std::string_view opening, std::optional<bool>& has_commas,
                const ReadItem& read_item) {
  if (!in.take('[')) in.refuse_next(opening);
  for (in.skip_white_space(); in.peek() != ']'; in.skip_white_space()) {
    read_item();
    if (has_commas == true && in.take(',')) continue;
    in.skip_white_space();
    if (in.peek() == ']') break;
    if (!has_commas) has_commas = in.peek() == ',';
    if (*has_commas && !in.take(',')) in.refuse_next("',' or ']'");
  }
}

Pattern read_json_matrix(Scanner& in, const FileSettings& settings) {
  std::optional<bool> has_commas;
  MatrixBuilder matrix(settings);
  read_array(in, "'[' to open the matrix", has_commas, [&] {
    read_array(in, "'[' to open a row", has_commas, [&] { take_cell_value(in, ",[] \t", matrix); });
    matrix.end_row();
    in.take(']');
  });
  in.take(']');
  return matrix.finish();
}

/// Returns the start of the string, which is enough for a key or a rule.
std::string take_json_string(Scanner& in) {
  constexpr std::size_t kLongest = 256;
  std::string text;
  for (in.take('"'); !in.take('"'); in.skip(1)) {
    in.take('\\');
    if (in.at_line_end()) in.refuse_next("'\"' to close the string");
    if (text.size() < kLongest) text += static_cast<char>(in.peek());
  }
  return text;
}

/// Reads the one array of arrays in an object, however deep it lies, and the value of "rule".
Pattern read_json_object(Scanner& in, FileSettings settings) {
  std::optional<Pattern> matrix;
  const bool reads_rule = !settings.rule;
  std::string key;
  std::string matrix_key;
  std::int64_t depth = 0;
  do {
    const int next = in.peek();
    if (next == Scanner::kEnd) in.refuse_next("'}'");
    if (std::string_view text = in.ahead(256); cut_word(text, "[") && cut_word(text, "[")) {
      if (matrix) {
        fail(ErrorKind::bad_input, "the object holds two matrices, {} and {}; keep one",
             quote(matrix_key), quote(key));
      }
      matrix_key = key;
      matrix = read_json_matrix(in, settings);
    } else if (next == '"') {
      std::string string = take_json_string(in);
      in.skip_white_space();
      if (in.take(':')) {
        key = std::move(string);
      } else if (fold_spelling(key) == "rule" && reads_rule) {
        settings.rule = seek_rule(string, settings);
      }
    } else {
      depth += int{next == '{' || next == '['} - int{next == '}' || next == ']'};
      in.take(static_cast<char>(next));
    }
    in.skip_white_space();
  } while (depth != 0);
  if (!matrix) fail(ErrorKind::bad_input, "the object holds no matrix, such as [[0,1],[1,0]]");
  settings.warn(fmt::format("read only {}{} of the object", quote(matrix_key),
                            reads_rule && settings.rule ? " and the rule" : ""));
  return matrix->set_rule(settings.rule.value_or(Rule()));
}

/// Removes `Input:`, an assignment such as `board =`, and NumPy's `array(`, each if it is there.
/// Returns whether a parenthesis is then open.
bool cut_json_prefix(std::string_view& text) {
  const auto cut_name_and = [&](std::string_view sign) {
    std::string_view rest = trim_front(text);
    while (!rest.empty() && (is_letter(rest[0]) || rest[0] == '_' || rest[0] == '.'))
      rest.remove_prefix(1);
    if (!cut_word(rest, sign)) return false;
    text = rest;
    return true;
  };
  cut_word(text, "input:");
  cut_name_and("=");
  return cut_name_and("(");
}

}  // namespace

bool starts_like_json(std::string_view text) {
  cut_json_prefix(text);
  if (cut_word(text, "{")) return cut_word(text, "\"");
  return cut_word(text, "[") && (cut_word(text, "[") || cut_word(text, "]"));
}

Pattern read_json(Scanner& in, const FileSettings& settings) {
  for (in.skip_white_space(); in.take('#') || in.take_word("//"); in.skip_white_space()) {
    in.skip_line();
  }
  std::string_view rest = in.ahead(Scanner::kWindow);
  const bool in_call = cut_json_prefix(rest);
  in.skip_text(in.ahead().size() - trim_front(rest).size());

  Pattern matrix =
      in.peek() == '{' ? read_json_object(in, settings) : read_json_matrix(in, settings);
  in.skip_white_space();
  if (in_call && in.take(',')) {
    in.skip_white_space();
    if (!in.take_word("dtype") && !in.take_word("shape")) in.refuse_next("dtype or shape");
    while (in.take_until(")").find('(') != std::string_view::npos) in.take(')');
  }
  if (in_call && !in.take(')')) in.refuse_next("')'");
  require_end(in);
  return matrix;
}

void write_json(Printer& out, const PatternState& pattern, const Rect& box) {
  out.put('[');
  put_rows(out, *pattern.cells, box,
           {.row_start = "[", .separator = ',', .row_end = "]", .between_rows = ","});
  out.put("]\n");
}

}  // namespace tilelife::detail
