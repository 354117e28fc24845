#pragma once

#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "tilelife/io.hpp"

namespace tilelife::test {

inline Pattern load_string(std::string_view bytes, const FileOptions& options = {},
                           Format* format_read = nullptr) {
  std::istringstream in{std::string(bytes)};
  return load(in, options, format_read);
}

inline std::string save_string(const Pattern& pattern, Format format, FileOptions options = {}) {
  std::ostringstream out;
  save(pattern, out, options.set_format(format));
  return out.str();
}

inline const std::vector<Point> kGlider{{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}};

}  // namespace tilelife::test
