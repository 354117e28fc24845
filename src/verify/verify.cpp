// The public ways to verify a user's kernel.

#include "tilelife/verify.hpp"

#include "verify/suite/suite_run.hpp"

namespace tilelife {
namespace {

using namespace detail::verifier;

/// Calls `kernel` itself, and not a copy, because it may have a state.
template <class Signature>
std::function<Signature> borrowed(const std::function<Signature>& kernel) {
  return kernel ? std::function<Signature>(std::cref(kernel)) : nullptr;
}

Verdict verify_kernel(const UserKernel& kernel, const VerifyOptions& options) {
  return run_suite(kernel, Settings::of(options));
}

}  // namespace

Verdict verify(const std::function<void(ConstCellView, CellView)>& kernel,
               const VerifyOptions& options) {
  return verify_kernel(UserKernel::of(borrowed(kernel)), options);
}

Verdict verify(const std::function<void(ConstCellView, CellView, std::uint64_t)>& kernel,
               const VerifyOptions& options) {
  return verify_kernel(UserKernel::of(borrowed(kernel)), options);
}

Verdict verify(const ByteKernel& kernel, const VerifyOptions& options) {
  return verify_kernel(UserKernel::of(borrowed(kernel)), options);
}

Verdict verify(const BitKernel& kernel, const VerifyOptions& options) {
  return verify_kernel(UserKernel::of(borrowed(kernel)), options);
}

Verdict verify_library(const std::filesystem::path& library, std::string_view function,
                       const VerifyOptions& options) {
  return verify_kernel({.library = library,
                        .function = std::string(function),
                        .layout = Settings::of(options).layout},
                       options);
}

Verdict verify_program(const ProgramKernel& program, const VerifyOptions& options) {
  return verify_kernel(UserKernel::of(program), options);
}

}  // namespace tilelife
