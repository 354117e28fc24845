#include "periods/ash/census.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "periods/ash/apgcode.hpp"

namespace tilelife::detail {
namespace {

/// Cuts a kind into the parts that live on alone. It never cuts an island: cells that touch, or of
/// which one is born or survives beside the other.
class Cutter {
 public:
  using Islands = std::vector<std::size_t>;  ///< In rising order.

  Cutter(const Kind& kind, ListStepper& stepper) : kind_(kind), stepper_(stepper) {
    std::size_t count = 0;
    for (const Kind::Phase& phase : kind.phases) {
      starts_.push_back(std::exchange(count, count + phase.cells.size()));
    }
    islands_.reset(count);
    for (std::size_t phase = 0; phase < kind.phases.size(); ++phase) {
      join_neighbours(phase, phase, {});
      join_neighbours(phase + 1 == kind.phases.size() ? 0 : phase + 1, phase, shift_after(phase));
    }
  }

  /// The first phase of each part.
  std::vector<CellList> parts() {
    Islands all;
    for (std::size_t cell = 0; cell < kind_.phases[0].cells.size(); ++cell) {
      if (islands_.first_of(cell) == cell) all.push_back(cell);
    }
    std::vector<CellList> parts;
    for (std::vector<Islands> left{all}; !left.empty();) {
      const Islands whole = std::move(left.back());
      left.pop_back();
      // Some groups live on in three or four parts, but in no two. A map needs only four colours.
      work_ = 0;
      if (!cut(whole, 2, left) && !cut(whole, 3, left) && !cut(whole, 4, left)) {
        parts.push_back(cells_of(whole, 0, {}));
      }
    }
    return parts;
  }

 private:
  [[nodiscard]] Point shift_after(std::size_t phase) const {
    return phase + 1 == kind_.phases.size() ? kind_.displacement : Point{};
  }

  /// Joins the cells of one phase, moved, to their neighbours in another.
  void join_neighbours(std::size_t phase, std::size_t other_phase, Point by) {
    const CellList& cells = kind_.phases[phase].cells;
    const CellList& others = kind_.phases[other_phase].cells;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const Point cell{cells[i].x + by.x, cells[i].y + by.y};
      for (std::int64_t y = cell.y - 1; y <= cell.y + 1; ++y) {
        for (auto other = std::ranges::lower_bound(others, Point{cell.x - 1, y}, kReadingOrder);
             other != others.end() && other->y == y && other->x <= cell.x + 1; ++other) {
          islands_.join(starts_[phase] + i,
                        starts_[other_phase] + static_cast<std::size_t>(other - others.begin()));
        }
      }
    }
  }

  CellList cells_of(const Islands& part, std::size_t phase, Point by) {
    CellList cells;
    for (std::size_t i = starts_[phase]; const auto [x, y] : kind_.phases[phase].cells) {
      if (std::ranges::binary_search(part, islands_.first_of(i++))) {
        cells.push_back({x + by.x, y + by.y});
      }
    }
    return cells;
  }

  bool lives_alone(const Islands& part) {
    for (std::size_t phase = 0; phase < kind_.phases.size(); ++phase) {
      const CellList next = cells_of(part, (phase + 1) % kind_.phases.size(), shift_after(phase));
      if (stepper_(cells_of(part, phase, {})) != next) return false;
    }
    return true;
  }

  /// Adds `count` parts that each live alone, if it finds them before the work grows too great.
  /// It tries each choice of the smallest part, and cuts the rest likewise.
  bool cut(const Islands& whole, std::size_t count, std::vector<Islands>& parts) {
    constexpr double kMostWork = 1 << 24;
    if (count == 1) {
      if (!lives_alone(whole)) return false;
      parts.push_back(whole);
      return true;
    }
    for (std::size_t size = 1; count * size <= whole.size(); ++size) {
      std::vector<int> chosen(whole.size());
      std::fill_n(chosen.begin(), size, 1);
      do {
        Islands part;
        Islands rest;
        for (std::size_t i = 0; i < whole.size(); ++i) {
          (chosen[i] != 0 ? part : rest).push_back(whole[i]);
        }
        if (lives_alone(part) && cut(rest, count - 1, parts)) {
          parts.push_back(part);
          return true;
        }
        if ((work_ += kind_.work) > kMostWork) return false;
      } while (std::prev_permutation(chosen.begin(), chosen.end()));
    }
    return false;
  }

  const Kind& kind_;
  ListStepper& stepper_;
  std::vector<std::size_t> starts_;  // The number of each phase's first cell.
  Groups islands_;
  double work_ = 0;  // On the group that is being cut.
};

}  // namespace

Census take_census(std::span<const Object> objects, Catalogue& catalogue, const Rule& rule) {
  Census census;
  for (const Object& object : objects) {
    const Kind& kind = object.kind();
    if (kind.parts.empty()) {
      const Effort effort{kind.period(), std::numeric_limits<double>::infinity()};
      std::vector<const Kind*> parts;
      for (const CellList& part : Cutter(kind, catalogue.stepper()).parts()) {
        parts.push_back(&catalogue.identify(part, 0, effort).value().kind());
      }
      kind.parts = std::move(parts);
    }
    for (const Kind* const part : kind.parts) {
      if (part->apgcode.empty()) part->apgcode = apgcode_of(*part, rule);
      ++census[part->apgcode];
    }
  }
  return census;
}

}  // namespace tilelife::detail
