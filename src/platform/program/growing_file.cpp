#include "platform/program/growing_file.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace tilelife::cli {

GrowingFile::GrowingFile(const std::filesystem::path& path, Start start)
    : file_(
          ::open(path.c_str(),
                 O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (start == Start::empty ? O_TRUNC : 0),
                 0666)) {
  if (!file_.is_open()) detail::fail_system(ErrorKind::write_failed, "write");
}

void GrowingFile::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file_.number(), bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno != EINTR) {
      detail::fail_system(ErrorKind::write_failed, "write");
    }
  }
}

void GrowingFile::sync() const {
  if (file_.is_regular_file() && ::fdatasync(file_.number()) != 0 && errno != EINVAL) {
    detail::fail_system(ErrorKind::write_failed, "write");
  }
}

}  // namespace tilelife::cli
