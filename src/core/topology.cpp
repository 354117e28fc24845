#include "tilelife/topology.hpp"

#include <charconv>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "tilelife/geometry.hpp"

namespace tilelife {
namespace {

using detail::fail;
using detail::quote;

constexpr std::array<std::string_view, 3> kBoundaryNames{"dead", "torus", "infinite"};

[[noreturn]] void refuse_grid(std::string_view suffix, std::string_view what) {
  fail(ErrorKind::unsupported,
       "grid {} is {}, which tilelife does not run; it has :PW,H (dead edges) and :TW,H (torus)",
       quote(suffix), what);
}

[[noreturn]] void refuse_spelling(std::string_view suffix) {
  fail(ErrorKind::bad_input, "invalid grid {}; write :PW,H for dead edges or :TW,H for a torus",
       quote(suffix));
}

std::uint64_t parse_side(std::string_view digits, std::string_view suffix) {
  std::uint64_t side = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, side);
  if (error == std::errc::result_out_of_range) {
    fail(ErrorKind::limit, "grid {} has a side past the limit of 2^62", quote(suffix));
  }
  if (error != std::errc{} || stop != end) refuse_spelling(suffix);
  return side;
}

Topology parse_grid(std::string_view suffix) {
  const std::string folded = detail::fold_spelling(suffix);
  std::string_view rest = folded;
  if (rest.starts_with(':')) rest.remove_prefix(1);
  if (rest.empty()) return {};

  const char letter = rest[0];
  rest.remove_prefix(1);
  if (letter == 'k') refuse_grid(suffix, "a Klein bottle");
  if (letter == 'c') refuse_grid(suffix, "a cross-surface");
  if (letter == 's') refuse_grid(suffix, "a sphere");
  if (letter != 'p' && letter != 't') refuse_spelling(suffix);
  if (rest.find_first_of("+-", 1) != std::string_view::npos) {
    if (letter == 't') refuse_grid(suffix, "a shifted torus");
    fail(ErrorKind::bad_input, "grid {} has a shift, which a plane cannot have", quote(suffix));
  }

  const std::size_t comma = rest.find(',');
  const std::uint64_t width = parse_side(rest.substr(0, comma), suffix);
  const std::uint64_t height =
      comma == std::string_view::npos ? width : parse_side(rest.substr(comma + 1), suffix);
  if (width == 0 && height == 0) return {};
  if (width == 0 || height == 0) refuse_grid(suffix, "unbounded in one direction");
  return {letter == 't' ? Boundary::torus : Boundary::dead, width, height};
}

}  // namespace

std::string to_string(Boundary boundary) {
  return detail::name_at(static_cast<std::size_t>(boundary), kBoundaryNames, "boundary");
}

Boundary parse_boundary(std::string_view name) {
  return static_cast<Boundary>(detail::find_name(name, kBoundaryNames, "boundary"));
}

Topology::Topology(Boundary boundary, std::uint64_t width, std::uint64_t height)
    : boundary_(boundary), width_(width), height_(height) {
  if (boundary != Boundary::dead && boundary != Boundary::torus) {
    fail(ErrorKind::bad_input, "a {}x{} board cannot have the boundary {}", width, height,
         to_string(boundary));
  }
  if (width == 0 || height == 0) {
    fail(ErrorKind::bad_input, "a {}x{} board has no cells; the smallest is 1x1", width, height);
  }
  constexpr auto kLongestSide = static_cast<std::uint64_t>(kMaxCoordinate);
  if (width > kLongestSide || height > kLongestSide) {
    fail(ErrorKind::limit, "a {}x{} board has a side past the limit of 2^62", width, height);
  }
}

Topology::Topology(std::string_view suffix) : Topology(parse_grid(suffix)) {}

std::string to_string(const Topology& topology) {
  if (!topology.is_bounded()) return {};
  return fmt::format(":{}{},{}", topology.boundary() == Boundary::torus ? 'T' : 'P',
                     topology.width(), topology.height());
}

}  // namespace tilelife
