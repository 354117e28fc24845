#include "platform/program/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "platform/output_file.hpp"

namespace tilelife::cli {
namespace {

bool is_still_named(int descriptor, const std::filesystem::path& name) {
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor, &opened) == 0 && stat(name.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace

FileLock::FileLock(const std::string& path, void (*warn)(const std::string& message))
    : target_(detail::OutputFile::follow_links(path)) {
  const std::filesystem::path name = beside(".lock");
  // A run that is ending may remove the hidden file between the opening and the locking.
  while (!lock_.is_open()) {
    detail::Descriptor file(open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666));
    const int error = file.is_open() && flock(file.number(), LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    if (error == 0 && is_still_named(file.number(), name)) lock_ = std::move(file);
    if (error == EWOULDBLOCK) {
      detail::fail(ErrorKind::bad_input, "{}: another run is writing to this file",
                   detail::escape_name(path));
    }
    if (error == 0) continue;
    warn(fmt::format("{}: cannot lock it against other runs: {}", detail::escape_name(path),
                     std::generic_category().message(error)));
    return;
  }
}

FileLock::~FileLock() {
  if (lock_.is_open()) unlink(beside(".lock").c_str());
}

std::filesystem::path FileLock::beside(const std::string& extension) const {
  return target_.parent_path() / ('.' + target_.filename().string() + extension);
}

}  // namespace tilelife::cli
