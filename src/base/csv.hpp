#pragma once

// How every table is spelled as CSV.

#include <span>
#include <string>

namespace tilelife::detail {

/// A field that is no number, marked as text if a spreadsheet would take it for a formula.
inline std::string csv_text(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(text.begin(), '\'');
  return text;
}

/// One row with its line end. Fields are quoted where they need it.
inline std::string csv_line(std::span<const std::string> fields) {
  std::string line;
  for (const std::string& field : fields) {
    if (&field != fields.data()) line += ',';
    const bool is_quoted = field.find_first_of(",;\"\r\n") != std::string::npos;
    if (is_quoted) line += '"';
    for (const char c : field) line.append(c == '"' ? 2 : 1, c);
    if (is_quoted) line += '"';
  }
  return line + '\n';
}

}  // namespace tilelife::detail
