#include "engine/gpu/opencl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <mutex>
#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "base/integers.hpp"
#include "engine/gpu/opencl_bindings.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::detail::gpu {
namespace {

void require_own_drivers() {
  if (!has_inherited_drivers()) return;
  fail(ErrorKind::unsupported,
       "the gpu engine cannot run in a fork of a process that had loaded OpenCL, even if only to "
       "list the devices; start a new program instead, as multiprocessing's \"spawn\" method does");
}

}  // namespace

struct DeviceBuffer {
  cl::Buffer handle;
};

struct DeviceProgram {
  cl::Program handle;
  std::string name;
};

struct DeviceEvent {
  cl::Event handle;
};

struct Device::State {
  State(cl::Device handle, DeviceFacts found)
      : device(std::move(handle)), facts(std::move(found)) {}

  /// Runs `calls`, and turns what the bindings throw into the library's errors.
  template <class Calls>
  auto checked(const Calls& calls) const {
    require_own_drivers();
    try {
      return calls();
    } catch (const cl::Error& error) {
      if (error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.err() == CL_OUT_OF_HOST_MEMORY) {
        fail(ErrorKind::out_of_memory, "there is too little free memory on {}", facts.name);
      }
      fail(ErrorKind::unsupported, "{} failed with OpenCL error {} on {}", error.what(),
           error.err(), facts.name);
    }
  }

  const cl::Device device;
  const DeviceFacts facts;
  cl::Context context;
  cl::CommandQueue queue;

  std::mutex mutex;  // For the members below.
  std::optional<Device> opened;
  std::list<std::shared_ptr<const DeviceProgram>> programs;  // The last one used is first.
};

namespace {

constexpr std::size_t kProgramsKept = 64;
constexpr cl_uint kNvidiaVendor = 0x10DE;

/// In bytes. NVIDIA's driver has failed on one fill of 2 GiB.
constexpr std::size_t kLongestFill = std::size_t{1} << 28;

DeviceFacts facts_of(const cl::Platform& platform, const cl::Device& device) {
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  const bool is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
  const bool is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0 && !is_cpu;  // A simulator claims both.
  const char* const kind = is_gpu ? "GPU" : is_cpu ? "CPU" : "accelerator";
  // The C interface promises that 128 bytes hold the name.
  return {.name = fmt::format("{:.72} ({}, {:.36})", device.getInfo<CL_DEVICE_NAME>().c_str(), kind,
                              platform.getInfo<CL_PLATFORM_NAME>().c_str()),
          .is_gpu = is_gpu,
          .is_cpu = is_cpu,
          .is_nvidia = device.getInfo<CL_DEVICE_VENDOR_ID>() == kNvidiaVendor,
          .shares_host_memory = is_cpu || device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() != 0,
          .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
          .largest_group = std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                    device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0)),
          .local_memory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
          .memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
          .largest_buffer = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()};
}

std::vector<std::unique_ptr<Device::State>> find_devices() {
  std::vector<std::unique_ptr<Device::State>> found;
  for (void* const id : load_platforms()) {
    try {
      const cl::Platform platform(static_cast<cl_platform_id>(id));
      cl::vector<cl::Device> devices;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
      for (const cl::Device& device : devices) {
        if (device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() == 0) continue;
        found.push_back(std::make_unique<Device::State>(device, facts_of(platform, device)));
      }
    } catch (const cl::Error&) {
      continue;  // A driver whose hardware is missing must not hide the others.
    }
  }
  std::stable_partition(found.begin(), found.end(),
                        [](const auto& device) { return device->facts.is_gpu; });
  return found;
}

const std::vector<std::unique_ptr<Device::State>>& all_devices() {
  // Never destroyed, because a driver may be gone by then.
  static const auto& devices = *new auto(find_devices());
  return devices;
}

}  // namespace

const Device& Device::open(unsigned number) {
  require_own_drivers();
  const auto& devices = all_devices();
  if (devices.empty()) {
    fail(ErrorKind::unsupported,
         "the gpu engine has no device, because {}; install the GPU's OpenCL driver, or choose "
         "another engine",
         has_opencl_library() ? "OpenCL finds none" : "libOpenCL.so.1 cannot be loaded");
  }
  if (number >= devices.size()) {
    std::string choices;
    for (std::size_t i = 0; i < devices.size(); ++i) {
      choices += fmt::format("{}{} for {}", i == 0 ? "" : " or ", i, devices[i]->facts.name);
    }
    fail(ErrorKind::bad_input, "there is no device {}; choose {}", number, choices);
  }
  State& state = *devices[number];
  const std::lock_guard lock(state.mutex);
  if (!state.opened) {
    state.checked([&] {
      state.context = cl::Context(state.device);
      state.queue = cl::CommandQueue(state.context, state.device);
    });
    state.opened.emplace(Device(state));
  }
  return *state.opened;
}

const DeviceFacts& Device::facts() const noexcept { return state_.facts; }

std::shared_ptr<const DeviceProgram> Device::build(const std::string& name,
                                                   FunctionRef<std::string()> make_source,
                                                   const std::string& options) const {
  require_own_drivers();
  const std::lock_guard lock(state_.mutex);
  auto& programs = state_.programs;
  const auto kept = std::ranges::find(programs, name, &DeviceProgram::name);
  if (kept != programs.end()) {
    programs.splice(programs.begin(), programs, kept);
    return programs.front();
  }
  state_.checked([&] {
    const cl::Program program(state_.context, make_source());
    try {
      program.build({state_.device}, ("-cl-std=CL1.2 -w " + options).c_str());
    } catch (const cl::BuildError&) {
      fail(ErrorKind::unsupported, "the kernel did not build for {}:\n{}", facts().name,
           program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(state_.device).c_str());
    }
    programs.push_front(std::make_shared<DeviceProgram>(DeviceProgram{program, name}));
  });
  if (programs.size() > kProgramsKept) programs.pop_back();
  return programs.front();
}

std::shared_ptr<DeviceBuffer> Device::zeros(std::size_t bytes) const {
  return state_.checked([&] {
    const cl::Buffer buffer(state_.context, CL_MEM_READ_WRITE, bytes);
    for (std::size_t at = 0; at < bytes; at += kLongestFill) {
      state_.queue.enqueueFillBuffer(buffer, cl_uint{0}, at, std::min(kLongestFill, bytes - at));
    }
    return std::make_shared<DeviceBuffer>(DeviceBuffer{buffer});
  });
}

std::shared_ptr<DeviceBuffer> Device::upload(std::span<const std::byte> bytes) const {
  return state_.checked([&] {
    const cl::Buffer buffer(state_.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes.size(),
                            const_cast<std::byte*>(bytes.data()));
    return std::make_shared<DeviceBuffer>(DeviceBuffer{buffer});
  });
}

void Device::copy(DeviceBuffer& to, const DeviceBuffer& from) const {
  state_.checked([&] {
    state_.queue.enqueueCopyBuffer(from.handle, to.handle, 0, 0, to.handle.getInfo<CL_MEM_SIZE>());
  });
}

void Device::download(void* to, std::size_t to_pitch, const DeviceBuffer& from,
                      const BufferRows& rows) const {
  state_.checked([&] {
    using Triple = cl::array<cl::size_type, 3>;
    state_.queue.enqueueReadBufferRect(from.handle, CL_TRUE, Triple{rows.x, rows.y, 0}, Triple{},
                                       Triple{rows.length, rows.count, 1}, rows.pitch, 0, to_pitch,
                                       0, to);
  });
}

std::shared_ptr<const DeviceEvent> Device::launch(
    const DeviceProgram& program, const char* kernel, std::size_t items, std::size_t group,
    const std::vector<KernelArgument>& arguments) const {
  return state_.checked([&] {
    cl::Kernel call(program.handle, kernel);  // Threads cannot share one.
    for (cl_uint index = 0; const auto& [buffer, bytes] : arguments) {
      if (!bytes.empty()) {
        call.setArg(index++, bytes.size(), bytes.data());
      } else {
        call.setArg(index++, buffer != nullptr ? buffer->handle : cl::Buffer());
      }
    }
    auto event = std::make_shared<DeviceEvent>();
    state_.queue.enqueueNDRangeKernel(call, cl::NullRange, round_up(items, group), group, nullptr,
                                      &event->handle);
    return event;
  });
}

void Device::wait(const DeviceEvent& event) const {
  state_.checked([&] { event.handle.wait(); });
}

void Device::finish() const {
  state_.checked([&] { state_.queue.finish(); });
}

}  // namespace tilelife::detail::gpu

std::vector<std::string> tilelife::available_devices() {
  std::vector<std::string> names;
  if (detail::gpu::has_inherited_drivers()) return names;
  for (const auto& device : detail::gpu::all_devices()) names.push_back(device->facts.name);
  return names;
}
