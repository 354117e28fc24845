#include "bench/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace tilelife::detail {
namespace {

// Okabe and Ito's palette, which survives colour blindness, without its yellow, which does not
// print.
constexpr std::array<std::string_view, 7> kColours{"#000000", "#0072b2", "#d55e00", "#009e73",
                                                   "#cc79a7", "#e69f00", "#56b4e9"};

/// Outlines about the origin: a disc, a square, a triangle, a diamond, a triangle on its point, a
/// cross, and an hourglass.
constexpr std::array<std::string_view, kColours.size()> kMarkers{
    "M-3.3 0a3.3 3.3 0 1 0 6.6 0a3.3 3.3 0 1 0-6.6 0z",
    "M-3-3h6v6h-6z",
    "M0-4.2l4 7h-8z",
    "M0-4.4l4 4.4l-4 4.4l-4-4.4z",
    "M0 4.2l4-7h-8z",
    "M-1-4.2h2v3.2h3.2v2h-3.2v3.2h-2v-3.2h-3.2v-2h3.2z",
    "M-3.5-3.5h7l-7 7h7z"};

std::string escape_xml(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
  std::string escaped;
  while (!text.empty()) {
    const char c = text.front();
    // XML allows neither control characters nor broken UTF-8, which escape_name spells out.
    const auto odd = static_cast<std::size_t>(std::ranges::find_if(text, is_plain) - text.begin());
    if (odd != 0) {
      escaped += escape_name(text.substr(0, odd));
    } else if (c == '<' || c == '>' || c == '&') {
      escaped += fmt::format("&#{};", int{c});
    } else {
      escaped += c;
    }
    text.remove_prefix(std::max<std::size_t>(odd, 1));
  }
  return escaped;
}

}  // namespace

std::string svg_text(double x, double y, std::string_view text, std::string_view attributes) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes,
                     escape_xml(text));
}

std::string CurveStyle::attributes() const {
  const std::string_view colour = kColours[index % kColours.size()];
  return fmt::format("stroke='{}' fill='{}'", colour, is_baseline ? "white" : colour);
}

std::string CurveStyle::line(std::string_view points) const {
  return fmt::format(
      "<polyline fill='none' {} points='{}'/>\n",
      is_baseline ? "stroke-width='1.1' stroke-dasharray='5 3'" : "stroke-width='1.6'", points);
}

std::string CurveStyle::marker(double x, double y) const {
  // Once the colours run out, they return with other markers.
  return fmt::format("<path transform='translate({:.1f} {:.1f})' d='{}'/>\n", x, y,
                     kMarkers[(index + index / kColours.size()) % kMarkers.size()]);
}

}  // namespace tilelife::detail
