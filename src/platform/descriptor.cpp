#include "platform/descriptor.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tilelife::detail {

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

Descriptor Descriptor::open(const std::filesystem::path& path, bool for_writing) {
  return Descriptor(::open(path.c_str(), (for_writing ? O_WRONLY : O_RDONLY) | O_CLOEXEC));
}

bool Descriptor::is_regular_file() const noexcept {
  struct stat status {};
  return fstat(number_, &status) == 0 && S_ISREG(status.st_mode);
}

std::ptrdiff_t Descriptor::read(std::span<char> bytes) const noexcept {
  return ::read(number_, bytes.data(), bytes.size());
}

}  // namespace tilelife::detail
