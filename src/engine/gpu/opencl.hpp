#pragma once

// The little of OpenCL that the engine uses. Only opencl.cpp sees Khronos's headers.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "base/function_ref.hpp"

namespace tilelife::detail::gpu {

struct DeviceBuffer;
struct DeviceProgram;
struct DeviceEvent;

/// An argument of a kernel. It refers to its value, which must outlive the launch call.
struct KernelArgument {
  // NOLINTNEXTLINE(google-explicit-constructor)
  KernelArgument(const DeviceBuffer* memory) noexcept : buffer(memory) {}

  template <class T>
  requires(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>)
      // NOLINTNEXTLINE(google-explicit-constructor)
      KernelArgument(const T& value)
  noexcept : bytes(std::as_bytes(std::span(&value, 1))) {}

  const DeviceBuffer* buffer = nullptr;
  std::span<const std::byte> bytes;
};

/// Part of a buffer, in bytes: `count` rows of `length`, of which the first starts at (x, y).
struct BufferRows {
  std::size_t x;
  std::size_t y;
  std::size_t length;
  std::size_t count;
  std::size_t pitch;
};

struct DeviceFacts {
  std::string name;  ///< As in available_devices().
  bool is_gpu;
  bool is_cpu;
  bool is_nvidia;
  bool shares_host_memory;
  unsigned compute_units;
  std::size_t largest_group;
  std::uint64_t local_memory;
  std::uint64_t memory;
  std::uint64_t largest_buffer;
};

/// A device with one queue, which runs the work of all universes in the order of their calls.
/// Any thread may use it. Errors: out_of_memory; unsupported for any other failure of OpenCL's,
/// and in a fork of a process that had loaded OpenCL.
class Device {
 public:
  /// An index of available_devices(). It stays open until the process ends.
  /// Errors: unsupported if there is no device at all; bad_input if there is none of this number.
  static const Device& open(unsigned number);

  [[nodiscard]] const DeviceFacts& facts() const noexcept;

  /// The programs that were built last are kept by name, and their source is not made again.
  /// Errors: unsupported, with the compiler's log.
  [[nodiscard]] std::shared_ptr<const DeviceProgram> build(const std::string& name,
                                                           FunctionRef<std::string()> make_source,
                                                           const std::string& options = {}) const;

  [[nodiscard]] std::shared_ptr<DeviceBuffer> zeros(std::size_t bytes) const;
  [[nodiscard]] std::shared_ptr<DeviceBuffer> upload(std::span<const std::byte> bytes) const;
  void copy(DeviceBuffer& to, const DeviceBuffer& from) const;

  /// Waits for the queue. The rows arrive `to_pitch` bytes apart.
  void download(void* to, std::size_t to_pitch, const DeviceBuffer& from,
                const BufferRows& rows) const;

  /// Queues as many groups of `group` work-items as it takes to have `items`.
  std::shared_ptr<const DeviceEvent> launch(const DeviceProgram& program, const char* kernel,
                                            std::size_t items, std::size_t group,
                                            const std::vector<KernelArgument>& arguments) const;
  void wait(const DeviceEvent& event) const;
  void finish() const;

  struct State;

 private:
  explicit Device(State& state) noexcept : state_(state) {}

  State& state_;
};

}  // namespace tilelife::detail::gpu
