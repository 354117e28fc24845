#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "tilelife/verify.hpp"

namespace tilelife::detail::verifier {

/// A function or callable that verify() or bench() was given, whatever its signature.
struct UserKernel {
  using Call = std::function<void(const void* in, void* out, std::size_t width, std::size_t height,
                                  std::uint64_t generations)>;

  // Errors: bad_input for an empty function.
  [[nodiscard]] static UserKernel of(std::function<void(ConstCellView, CellView)> kernel);
  [[nodiscard]] static UserKernel of(
      std::function<void(ConstCellView, CellView, std::uint64_t)> kernel);
  [[nodiscard]] static UserKernel of(ByteKernel kernel);
  [[nodiscard]] static UserKernel of(BitKernel kernel);

  [[nodiscard]] bool is_in_library() const noexcept { return !callable; }

  /// A library stays loaded, so only a worker may do that. Errors: bad_input.
  [[nodiscard]] Call load() const;

  Call callable;
  std::filesystem::path library;
  std::string name;
  CellLayout layout = CellLayout::bytes;
  bool single_generation = false;  ///< It cannot be told how far to go.
};

}  // namespace tilelife::detail::verifier
