#pragma once

#include <mpi.h>

#include <cstdint>
#include <filesystem>
#include <span>

#include "tilelife/error.hpp"

namespace tilelife::detail::mpi {

/// One rank's access, through MPI-IO, to a file that the others use too.
///
/// Nothing here is collective, opening included. A collective call that fails on some ranks can
/// leave the rest waiting, and a band of rows is one long run of bytes that gains nothing from it.
///
/// Errors: bad_input for reading, and write_failed for writing.
class SharedFile {
 public:
  enum class Use { read, write };

  /// The file exists.
  SharedFile(const std::filesystem::path& path, Use use);
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile();

  void read(std::uint64_t offset, std::span<std::uint8_t> bytes) const;
  void write(std::uint64_t offset, std::span<const std::uint8_t> bytes) const;

  /// Returns once all that was written is on the disk.
  void sync() const;

 private:
  void transfer(auto* call, std::uint64_t offset, auto bytes) const;
  void check(int result, bool whole = true) const;

  Use use_;
  MPI_File file_ = MPI_FILE_NULL;
};

}  // namespace tilelife::detail::mpi
