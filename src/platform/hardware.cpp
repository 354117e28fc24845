#include "platform/hardware.hpp"

#ifdef TILELIFE_HAS_HWLOC
#include <hwloc.h>
#endif

#include <algorithm>

#include "tilelife/machine.hpp"

namespace tilelife {
namespace detail {

const Hardware& Hardware::here() {
  // Never destroyed, because a caller's thread may still be at work when the process exits.
  static const Hardware& hardware = *new Hardware(nullptr);
  return hardware;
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
  if (!nodes || hwloc_bitmap_only(nodes.get(), node) != 0) return;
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
