#pragma once

// The machine's sockets, NUMA nodes and cores, as hwloc finds them, or else sysfs.

#include <cstddef>
#include <filesystem>
#include <memory>
#include <vector>

namespace tilelife::detail {

/// One hardware thread. The numbers are the system's, except that cores are counted from 0.
struct Processor {
  unsigned number = 0;
  unsigned core = 0;
  unsigned node = 0;
};

class Hardware {
 public:
  /// This machine's. It takes milliseconds to find out, so that is done once, when first needed.
  static const Hardware& here();

  /// `synthetic` is one of hwloc's descriptions, such as "pack:2 numa:1 core:8 pu:2", or null.
  /// Without hwloc, the result has no processors.
  explicit Hardware(const char* synthetic);

  /// From a folder like /sys/devices/system/cpu. The result cannot move pages.
  static Hardware from_sysfs(const std::filesystem::path& folder);

  /// In the machine's own order, in which neighbours share the most.
  [[nodiscard]] const std::vector<Processor>& processors() const noexcept { return processors_; }

  /// Those with these numbers, in the same order. If none is known, each counts as a core.
  [[nodiscard]] std::vector<Processor> among(const std::vector<unsigned>& numbers) const;

  // 0 if they are not known.
  [[nodiscard]] unsigned sockets() const noexcept { return sockets_; }
  [[nodiscard]] unsigned nodes() const noexcept { return nodes_; }
  [[nodiscard]] unsigned cores() const noexcept { return cores_; }

  /// Moves whole pages to a node, now and when they are first touched. It is only advice.
  void move_to_node(const void* first, std::size_t bytes, unsigned node) const noexcept;

 private:
  Hardware() = default;

  std::shared_ptr<void> topology_;
  std::vector<Processor> processors_;
  unsigned sockets_ = 0;
  unsigned nodes_ = 0;
  unsigned cores_ = 0;
};

}  // namespace tilelife::detail
