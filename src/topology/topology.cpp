#include "tilelife/topology.hpp"

#include <charconv>
#include <ostream>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "topology/edges.hpp"

namespace tilelife {
namespace detail {

struct TopologyAccess {
  static Topology make(Boundary boundary, Size size, const Joins& joins) noexcept {
    Topology topology;
    topology.boundary_ = boundary;
    topology.width_ = size.width;
    topology.height_ = size.height;
    topology.joins_ = {
        joins.top_and_bottom.shift, joins.left_and_right.shift,
        (joins.top_and_bottom.mirrored ? 1 : 0) | (joins.left_and_right.mirrored ? 2 : 0)};
    return topology;
  }

  static Joins joins(const Topology& topology) noexcept {
    const auto [shift_x, shift_y, mirrors] = topology.joins_;
    return {{(mirrors & 1) != 0, shift_x}, {(mirrors & 2) != 0, shift_y}};
  }
};

namespace {

constexpr std::array<std::string_view, 6> kBoundaryNames{"dead",  "torus", "infinite",
                                                         "klein", "cross", "sphere"};
constexpr std::string_view kGridLetters = "PT KCS";  // In the same order.

/// A shift that does the same as this one, and is 0 if it does nothing.
std::int64_t reduced_shift(Join join, std::uint64_t length) noexcept {
  const std::int64_t shift = length != 0 ? join.shift % static_cast<std::int64_t>(length) : 0;
  if (!join.mirrored) return shift;
  return shift != 0 && length % 2 == 0 ? 1 : 0;
}

/// A size of 0 is unbounded. `joins` need say only what the boundary leaves open.
Topology make_topology(Boundary boundary, Size size, Joins joins) {
  const auto [width, height] = size;
  constexpr auto kLongestSide = static_cast<std::uint64_t>(kMaxCoordinate);
  if (width > kLongestSide || height > kLongestSide) {
    fail(ErrorKind::limit, "a {}x{} board has a side past the limit of 2^62", width, height);
  }
  const std::string name = to_string(boundary);
  if (boundary == Boundary::infinite) {
    fail(ErrorKind::bad_input, "a {}x{} board cannot have the boundary {}", width, height, name);
  }
  if ((width == 0 || height == 0) && boundary != Boundary::dead && boundary != Boundary::torus) {
    fail(ErrorKind::bad_input, "the boundary {} needs a width and a height, unlike {}x{}", name,
         width, height);
  }
  if (boundary == Boundary::sphere && width != height) {
    fail(ErrorKind::bad_input, "a sphere is square, unlike {}x{}", width, height);
  }
  if (width == 0 && height == 0) return {};

  auto& [across, down] = joins;
  if (boundary == Boundary::cross) across.mirrored = down.mirrored = true;
  if (boundary == Boundary::klein) down.mirrored = !across.mirrored;
  across.shift = reduced_shift(across, width);
  down.shift = reduced_shift(down, height);
  return TopologyAccess::make(boundary, size, joins);
}

Topology make_board_topology(Boundary boundary, Size size) {
  if (size.width == 0 || size.height == 0) {
    fail(ErrorKind::bad_input, "a {}x{} board has no cells; the smallest is 1x1", size.width,
         size.height);
  }
  return make_topology(boundary, size, {});
}

/// Reads Golly's suffix: a letter, and one or two sides that may each have a star and a shift.
class GridParser {
 public:
  explicit GridParser(std::string_view suffix) : suffix_(suffix), folded_(fold_spelling(suffix)) {}

  Topology parse() {
    take(':');
    if (rest_.empty()) return {};
    const Boundary boundary = take_letter();
    Size size;
    Joins joins;
    size.height = size.width = take_side(joins.top_and_bottom);
    if (take(',')) {
      if (boundary == Boundary::sphere) refuse("has two sizes, but a sphere takes one");
      size.height = take_side(joins.left_and_right);
    }
    if (!rest_.empty()) refuse_spelling();
    check_joins(boundary, size, joins);
    return make_topology(boundary, size, joins);
  }

 private:
  bool take(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  Boundary take_letter() {
    for (std::size_t i = 0; i < kGridLetters.size(); ++i) {
      if (take(static_cast<char>(kGridLetters[i] | 0x20))) return static_cast<Boundary>(i);
    }
    refuse_spelling();
  }

  std::uint64_t take_number() {
    std::uint64_t number = 0;
    const auto [stop, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error == std::errc::invalid_argument) refuse_spelling();
    if (error != std::errc{} || number > static_cast<std::uint64_t>(kMaxCoordinate)) {
      fail(ErrorKind::limit, "grid {} has a number past the limit of 2^62", quote(suffix_));
    }
    rest_.remove_prefix(static_cast<std::size_t>(stop - rest_.data()));
    return number;
  }

  std::uint64_t take_side(Join& join) {
    const std::uint64_t length = take_number();
    join.mirrored = take('*');
    if (const bool negative = take('-'); negative || take('+')) {
      join.shift = static_cast<std::int64_t>(take_number()) * (negative ? -1 : 1);
    }
    return length;
  }

  void check_joins(Boundary boundary, Size size, const Joins& joins) const {
    const auto& [across, down] = joins;
    const bool is_klein = boundary == Boundary::klein;
    if (across.mirrored && down.mirrored) refuse("has two stars");
    if ((across.mirrored || down.mirrored) && !is_klein) {
      refuse("has a star, which only a Klein bottle can have");
    }
    if (across.shift == 0 && down.shift == 0) return;
    if (!is_klein && boundary != Boundary::torus) {
      refuse("has a shift, which only a torus or a Klein bottle can have");
    }
    if (across.shift != 0 && down.shift != 0) refuse("has a shift on both sizes");
    if (size.width == 0 || size.height == 0) refuse("has a shift, but is unbounded");
    if (is_klein && across.mirrored != (across.shift != 0)) {
      refuse("has a shift on the size without the star");
    }
  }

  [[noreturn]] void refuse(std::string_view fault) const {
    fail(ErrorKind::bad_input, "grid {} {}", quote(suffix_), fault);
  }

  [[noreturn]] void refuse_spelling() const {
    fail(ErrorKind::bad_input,
         "invalid grid {}; write :PW,H (dead edges), :TW,H (torus), :KW*,H (Klein bottle), "
         ":CW,H (cross-surface) or :SW (sphere)",
         quote(suffix_));
  }

  std::string_view suffix_;
  std::string folded_;
  std::string_view rest_ = folded_;
};

}  // namespace

Joins joins_of(const Topology& topology) noexcept { return TopologyAccess::joins(topology); }

Topology reshaped(const Topology& topology, Boundary boundary, Size size) {
  return make_topology(boundary, size,
                       boundary == topology.boundary() ? joins_of(topology) : Joins{});
}

}  // namespace detail

std::string to_string(Boundary boundary) {
  return detail::name_at(static_cast<std::size_t>(boundary), detail::kBoundaryNames, "boundary");
}

Boundary parse_boundary(std::string_view name) {
  return static_cast<Boundary>(detail::find_name(name, detail::kBoundaryNames, "boundary"));
}

Topology::Topology(Boundary boundary, std::uint64_t width, std::uint64_t height)
    : Topology(detail::make_board_topology(boundary, {width, height})) {}

Topology::Topology(std::string_view suffix) : Topology(detail::GridParser(suffix).parse()) {}

std::string to_string(const Topology& topology) {
  const Boundary boundary = topology.boundary();
  if (boundary == Boundary::infinite) return {};
  if (boundary == Boundary::sphere) return fmt::format(":S{}", topology.width());
  const auto side = [&](std::uint64_t length, detail::Join join) {
    return fmt::format("{}{}{}", length, join.mirrored && boundary == Boundary::klein ? "*" : "",
                       join.shift != 0 ? fmt::format("{:+}", join.shift) : "");
  };
  const detail::Joins joins = detail::joins_of(topology);
  return fmt::format(":{}{},{}", detail::kGridLetters[static_cast<std::size_t>(boundary)],
                     side(topology.width(), joins.top_and_bottom),
                     side(topology.height(), joins.left_and_right));
}

std::ostream& operator<<(std::ostream& out, const Topology& topology) {
  return out << to_string(topology);
}

}  // namespace tilelife
