#include "platform/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdio>
#include <optional>
#include <random>
#include <tuple>

#include "base/text.hpp"

namespace tilelife::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOwnDescriptors = "/proc/self/fd";
constexpr mode_t kNewFileMode = 0666;  // Before the umask.

void require(bool succeeded) {
  if (!succeeded) fail_system(ErrorKind::write_failed, "write");
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// The descriptor of this process that `path` names, as /dev/fd/1 does.
std::optional<int> own_descriptor(const fs::path& path) {
  std::error_code error;
  if (!fs::is_symlink(path, error) || !fs::equivalent(folder_of(path), kOwnDescriptors, error)) {
    return std::nullopt;
  }
  return std::stoi(path.filename());
}

fs::path unique_name_beside(const fs::path& path) {
  std::random_device random;
  return folder_of(path) / fmt::format(".tilelife-{:08x}{:08x}.tmp", random(), random());
}

}  // namespace

fs::path OutputFile::follow_links(fs::path path) {
  constexpr int kMostLinks = 40;
  for (int links = 0; links < kMostLinks; ++links) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link || own_descriptor(path)) return path;
    path = folder_of(path) / next;
  }
  fail_system(ErrorKind::write_failed, "write", ELOOP);
}

OutputFile::OutputFile(const fs::path& path) {
  if (path.empty()) fail(ErrorKind::write_failed, "cannot write: the path is empty");
  const fs::path target = follow_links(path);
  if (const std::optional<int> descriptor = own_descriptor(target)) {
    // Opening it again would lose the position, and with it what `>>` appends to.
    file_ = Descriptor(fcntl(*descriptor, F_DUPFD_CLOEXEC, 0));
    require(file_.is_open());
    return;
  }
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  require(exists ? faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0 : errno == ENOENT);
  if (exists && !S_ISREG(old.st_mode)) {
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
    require(file_.is_open());
    return;
  }
  target_ = target;
  open_temporary();
  if (exists) {
    // Only root may give a file away, and some file systems have no permissions.
    std::ignore = fchown(file_.number(), old.st_uid, old.st_gid);
    std::ignore = fchmod(file_.number(), old.st_mode & ACCESSPERMS);
  }
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::open_temporary() {
  // A file with no name leaves nothing behind if the process is killed. Naming it needs /proc.
  if (access(kOwnDescriptors, X_OK) == 0) {
    file_ = Descriptor(
        open(folder_of(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode));
    if (file_.is_open()) return;
  }
  temporary_ = unique_name_beside(target_);
  file_ =
      Descriptor(open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode));
  require(file_.is_open());
}

void OutputFile::probe(const fs::path& path) {
  std::error_code error;
  if (fs::is_fifo(path, error) && !own_descriptor(follow_links(path))) {
    require(faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0);
  } else {
    const OutputFile discarded(path);
  }
}

bool OutputFile::is_stream(const fs::path& path) {
  std::error_code error;
  if (fs::is_other(path, error)) return true;
  return error != std::errc::too_many_symbolic_link_levels && own_descriptor(follow_links(path));
}

void OutputFile::probe_replaceable(const fs::path& path) {
  if (is_stream(path)) {
    fail(ErrorKind::write_failed, "cannot write: a pipe or a device cannot be replaced whole");
  }
  probe(path);
}

void OutputFile::name_temporary(fs::path name) {
  const std::string unnamed = file_.alias();
  require(temporary_.empty()
              ? linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0
              : std::rename(temporary_.c_str(), name.c_str()) == 0);
  temporary_ = std::move(name);
}

fs::path OutputFile::share() {
  const std::string prefix =
      fmt::format(".tilelife-for-{:016x}-", fs::hash_value(target_.filename()));
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_of(target_), ignored)) {
    if (entry.path().filename().string().starts_with(prefix)) fs::remove(entry, ignored);
  }
  name_temporary(folder_of(target_) / fmt::format("{}{:08x}.tmp", prefix, std::random_device()()));
  return temporary_;
}

void OutputFile::require_room(Uint128 bytes) const {
  struct statvfs disk {};
  // Some file systems report no size at all.
  if (!file_.is_regular_file() || fstatvfs(file_.number(), &disk) != 0 || disk.f_blocks == 0) {
    return;
  }
  const Uint128 free = Uint128{disk.f_bavail} * disk.f_frsize;
  if (bytes <= free) return;
  fail(ErrorKind::write_failed, "cannot write: the file would take {}, but the disk has {} free",
       describe_bytes(bytes), describe_bytes(free));
}

void OutputFile::write(std::string_view bytes) {
  // Setting the disk to work now leaves less to wait for in commit(), which reports any failure.
  constexpr std::size_t kWriteBehind = 8 << 20;
  if (!target_.empty() && unsent_ >= kWriteBehind) {
    sync_file_range(file_.number(), 0, 0, SYNC_FILE_RANGE_WRITE);
    unsent_ = 0;
  }
  unsent_ += bytes.size();
  while (!bytes.empty()) {
    const ssize_t count = ::write(file_.number(), bytes.data(), bytes.size());
    require(count >= 0 || errno == EINTR);
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void OutputFile::commit() {
  if (target_.empty()) return;
  require(fsync(file_.number()) == 0);
  // A link cannot replace a file, but a rename can.
  if (temporary_.empty()) name_temporary(unique_name_beside(target_));
  require(std::rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
  // This makes the rename last. The file is in place either way, so a failure is no error.
  const Descriptor folder(open(folder_of(target_).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.is_open()) fsync(folder.number());
}

}  // namespace tilelife::detail
