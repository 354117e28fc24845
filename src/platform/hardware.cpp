#include "platform/hardware.hpp"

#ifdef TILELIFE_HAS_HWLOC
#include <hwloc.h>
#endif

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <set>

#include "platform/made_once.hpp"
#include "tilelife/machine.hpp"

namespace tilelife {
namespace detail {
namespace {

/// Calls take(number, path) for each entry whose name fits a pattern such as `cpu%u`.
template <class Take>
void for_each_numbered(const std::filesystem::path& folder, const char* pattern, Take take) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    unsigned number = 0;
    if (std::sscanf(entry.path().filename().c_str(), pattern, &number) == 1) {
      take(number, entry.path());
    }
  }
}

}  // namespace

const Hardware& Hardware::here() {
  return made_once([] {
    const Hardware found(nullptr);
    return found.processors_.empty() ? from_sysfs("/sys/devices/system/cpu") : found;
  });
}

Hardware Hardware::from_sysfs(const std::filesystem::path& folder) {
  std::set<std::array<unsigned, 4>> threads;
  for_each_numbered(folder, "cpu%u", [&](unsigned number, const std::filesystem::path& path) {
    unsigned socket = 0;
    unsigned node = 0;
    unsigned first_sibling = 0;
    // One that is offline has no topology.
    if (!(std::ifstream(path / "topology/thread_siblings_list") >> first_sibling)) return;
    std::ifstream(path / "topology/physical_package_id") >> socket;
    for_each_numbered(path, "node%u", [&](unsigned found, const auto& /*path*/) { node = found; });
    threads.insert({socket, node, first_sibling, number});
  });

  Hardware hardware;
  std::set<unsigned> sockets;
  std::set<unsigned> nodes;
  std::set<unsigned> cores;
  for (const auto& [socket, node, first_sibling, number] : threads) {
    sockets.insert(socket);
    nodes.insert(node);
    cores.insert(first_sibling);
    hardware.processors_.push_back({number, static_cast<unsigned>(cores.size() - 1), node});
  }
  hardware.sockets_ = static_cast<unsigned>(sockets.size());
  hardware.nodes_ = static_cast<unsigned>(nodes.size());
  hardware.cores_ = static_cast<unsigned>(cores.size());
  return hardware;
}

std::vector<Processor> Hardware::among(const std::vector<unsigned>& numbers) const {
  std::vector<Processor> found = processors_;
  std::erase_if(found,
                [&](const Processor& one) { return std::ranges::count(numbers, one.number) == 0; });
  if (found.empty()) {
    for (const unsigned number : numbers) found.push_back({.number = number, .core = number});
  }
  return found;
}

#ifdef TILELIFE_HAS_HWLOC

Hardware::Hardware(const char* synthetic) {
  hwloc_topology_t topology = nullptr;
  if (hwloc_topology_init(&topology) != 0) return;
  topology_ = std::shared_ptr<hwloc_topology>(topology, hwloc_topology_destroy);
  if (synthetic != nullptr && hwloc_topology_set_synthetic(topology, synthetic) != 0) return;
  if (hwloc_topology_load(topology) != 0) return;

  const auto count = [&](hwloc_obj_type_t type) {
    return static_cast<unsigned>(std::max(0, hwloc_get_nbobjs_by_type(topology, type)));
  };
  sockets_ = count(HWLOC_OBJ_PACKAGE);
  nodes_ = count(HWLOC_OBJ_NUMANODE);
  cores_ = count(HWLOC_OBJ_CORE);
  for (unsigned i = 0; i < count(HWLOC_OBJ_PU); ++i) {
    hwloc_obj* const thread = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, i);
    const hwloc_obj* const core = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_CORE, thread);
    processors_.push_back({thread->os_index, core != nullptr ? core->logical_index : i,
                           static_cast<unsigned>(hwloc_bitmap_first(thread->nodeset))});
  }
}

void Hardware::move_to_node(const void* first, std::size_t bytes, unsigned node) const noexcept {
  const std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_t)> nodes(hwloc_bitmap_alloc(),
                                                                        hwloc_bitmap_free);
  if (!topology_ || !nodes || hwloc_bitmap_only(nodes.get(), node) != 0) return;
  hwloc_set_area_membind(static_cast<hwloc_topology_t>(topology_.get()), first, bytes, nodes.get(),
                         HWLOC_MEMBIND_BIND, HWLOC_MEMBIND_BYNODESET | HWLOC_MEMBIND_MIGRATE);
}

#else

Hardware::Hardware(const char* /*synthetic*/) {}
void Hardware::move_to_node(const void* /*first*/, std::size_t /*bytes*/,
                            unsigned /*node*/) const noexcept {}

#endif

}  // namespace detail

unsigned socket_count() { return detail::Hardware::here().sockets(); }
unsigned numa_node_count() { return detail::Hardware::here().nodes(); }
unsigned core_count() { return detail::Hardware::here().cores(); }

}  // namespace tilelife
