#include "parallel/placement.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>
#include <tuple>

#include "base/text.hpp"

namespace tilelife {
namespace {

constexpr std::array<std::string_view, 2> kPlacementNames{"compact", "spread"};

}  // namespace

std::string to_string(Placement placement) {
  return detail::name_at(static_cast<std::size_t>(placement), kPlacementNames, "placement");
}

Placement parse_placement(std::string_view name) {
  return static_cast<Placement>(detail::find_name(name, kPlacementNames, "placement"));
}

std::vector<detail::Processor> detail::place_threads(const Hardware& hardware,
                                                     const std::vector<unsigned>& allowed,
                                                     unsigned threads, Placement placement) {
  const std::vector<Processor> usable = hardware.among(allowed);

  // Sorted by how many threads its core has had, and then, to spread them, its node.
  std::vector<std::tuple<unsigned, unsigned, std::size_t>> queue;
  std::map<unsigned, unsigned> on_core;
  std::map<std::pair<unsigned, unsigned>, unsigned> on_node;
  for (std::size_t i = 0; i < usable.size(); ++i) {
    const unsigned sibling = on_core[usable[i].core]++;
    queue.emplace_back(
        sibling, placement == Placement::spread ? on_node[{usable[i].node, sibling}]++ : 0, i);
  }
  std::ranges::sort(queue);

  std::vector<std::size_t> chosen(threads);
  for (std::size_t i = 0; i < threads; ++i) chosen[i] = std::get<2>(queue[i % queue.size()]);
  std::ranges::sort(chosen);
  std::vector<Processor> placed(threads);
  std::ranges::transform(chosen, placed.begin(), [&](std::size_t i) { return usable[i]; });
  return placed;
}

}  // namespace tilelife
