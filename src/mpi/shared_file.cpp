#include "mpi/shared_file.hpp"

#include <algorithm>
#include <array>

#include "mpi/communicator.hpp"
#include "platform/descriptor.hpp"

namespace tilelife::detail::mpi {
namespace {

/// Open MPI 4.1 overruns a buffer of 256 bytes with the name and a suffix, and refuses a name of
/// one character. ROMIO takes what is before a colon for the type of a file system.
bool suits_mpi(std::string_view name) noexcept {
  return name.size() > 1 && name.size() <= 200 && name.find(':') == std::string_view::npos;
}

}  // namespace

SharedFile::SharedFile(const std::filesystem::path& path, Use use) : use_(use) {
  // The system says better than MPI why a file will not open, as on a node that does not mount it.
  const Descriptor probe = Descriptor::open(path, use == Use::write);
  if (!probe.is_open()) check(MPI_ERR_IO);
  const std::string name = suits_mpi(path.native()) ? path.native() : probe.alias();
  errno = 0;
  check(MPI_File_open(MPI_COMM_SELF, name.c_str(),
                      use == Use::read ? MPI_MODE_RDONLY : MPI_MODE_WRONLY, MPI_INFO_NULL, &file_));
  MPI_File_set_errhandler(file_, MPI_ERRORS_RETURN);
}

SharedFile::~SharedFile() { MPI_File_close(&file_); }

// MPI has few error classes, and may call a short transfer a success, so errno comes first.
void SharedFile::check(int result, bool whole) const {
  if (result == MPI_SUCCESS && whole) return;
  const ErrorKind kind = use_ == Use::read ? ErrorKind::bad_input : ErrorKind::write_failed;
  const char* const action = use_ == Use::read ? "read" : "write";
  if (errno != 0) fail_system(kind, action);
  std::array<char, MPI_MAX_ERROR_STRING> reason{"the transfer was cut short"};
  int length = 0;
  if (result != MPI_SUCCESS) MPI_Error_string(result, reason.data(), &length);
  fail(kind, "cannot {}: {}", action, reason.data());
}

void SharedFile::transfer(auto* call, std::uint64_t offset, auto bytes) const {
  for (int moved = 0; !bytes.empty(); offset += moved, bytes = bytes.subspan(moved)) {
    const auto count = static_cast<int>(std::min(kMostBytesInCall, bytes.size()));
    MPI_Status status{};
    errno = 0;
    check(call(file_, static_cast<MPI_Offset>(offset), bytes.data(), count, MPI_BYTE, &status));
    MPI_Get_count(&status, MPI_BYTE, &moved);
    check(MPI_SUCCESS, moved > 0);
  }
}

void SharedFile::read(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  transfer(MPI_File_read_at, offset, bytes);
}

void SharedFile::write(std::uint64_t offset, std::span<const std::uint8_t> bytes) const {
  transfer(MPI_File_write_at, offset, bytes);
}

void SharedFile::sync() const {
  errno = 0;
  check(MPI_File_sync(file_));
}

}  // namespace tilelife::detail::mpi
