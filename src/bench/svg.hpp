#pragma once

// The marks that charts are made of, as SVG elements.

#include <cstddef>
#include <string>
#include <string_view>

namespace tilelife::detail {

inline constexpr double kFontSize = 13;

/// Roughly, and rather too wide than too narrow.
inline double text_width(std::string_view text) noexcept {
  return 0.54 * kFontSize * static_cast<double>(text.size());
}

/// `text` may be anything, and stays text.
std::string svg_text(double x, double y, std::string_view text, std::string_view attributes = {});

/// How a curve is drawn. Each has a marker as well as a colour, so that it survives printing in
/// grey.
struct CurveStyle {
  std::size_t index = 0;
  bool is_baseline = false;  ///< Dashed, with hollow markers.

  /// For a group round the curve's lines and markers.
  [[nodiscard]] std::string attributes() const;

  [[nodiscard]] std::string line(std::string_view points) const;
  [[nodiscard]] std::string marker(double x, double y) const;

  bool operator==(const CurveStyle&) const = default;
};

}  // namespace tilelife::detail
