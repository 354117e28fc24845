#pragma once

#include <stdexcept>
#include <string>

#include "tilelife/export.hpp"

namespace tilelife {

/// What went wrong, for callers that treat failures differently. Later releases may add kinds.
enum class ErrorKind {
  bad_input,      ///< An argument, a rule string or a file is invalid or cannot be read.
  unsupported,    ///< The request is valid, but the chosen engine or this processor cannot do it.
  limit,          ///< The work would pass the coordinate, generation or memory limit.
  out_of_memory,  ///< The system refused a large allocation that was within the memory cap.
  write_failed,   ///< Output could not be written.
};

/// The library's exception. Its message names the cause and, where there is one, the place and the
/// way out. Besides it, only std::bad_alloc and the exceptions of your own callbacks get out.
class TILELIFE_API Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace tilelife
