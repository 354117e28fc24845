#include "file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "console.hpp"
#include "output.hpp"

namespace tilelife::cli {
namespace {

bool is_still_named(int descriptor, const std::filesystem::path& name) {
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor, &opened) == 0 && stat(name.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace

FileLock::FileLock(const std::string& path) : target_(path) {
  require_writable(path);  // Also rules out a loop of links.
  for (std::error_code error; std::filesystem::is_symlink(target_, error);) {
    target_ = target_.parent_path() / std::filesystem::read_symlink(target_);
  }
  const std::filesystem::path name = beside(".lock");
  // A run that is ending may remove the hidden file between the opening and the locking.
  while (descriptor_ < 0) {
    const int descriptor = open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    const int error = descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    if (error == 0 && is_still_named(descriptor, name)) {
      descriptor_ = descriptor;
    } else if (descriptor >= 0) {
      close(descriptor);
    }
    if (error == EWOULDBLOCK) refuse("{}: another run is writing to this file", escape(path));
    if (error == 0) continue;
    warn(fmt::format("{}: cannot lock it against other runs: {}", escape(path),
                     std::generic_category().message(error)));
    return;
  }
}

FileLock::~FileLock() {
  if (descriptor_ < 0) return;
  unlink(beside(".lock").c_str());
  close(descriptor_);
}

std::filesystem::path FileLock::beside(const std::string& extension) const {
  return target_.parent_path() / ('.' + target_.filename().string() + extension);
}

}  // namespace tilelife::cli
