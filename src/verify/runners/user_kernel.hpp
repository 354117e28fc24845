#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "tilelife/verify.hpp"

namespace tilelife::detail::verifier {

/// The functions of a library that keeps the board in a form of its own.
struct BoardFunctions {
  /// Errors: std::runtime_error if the library refuses the board.
  [[nodiscard]] std::unique_ptr<void, void (*)(void*)> make(const void* cells, std::size_t width,
                                                            std::size_t height) const;

  void* (*setup)(const void* cells, std::size_t width, std::size_t height);
  void (*advance)(void* board, std::uint64_t generations);
  void (*read)(void* board, void* cells);
  void (*free)(void* board);
};

/// A callable, a function in a library or a program that verify() or bench() was given.
struct UserKernel {
  using Call = std::function<void(const void* in, void* out, std::size_t width, std::size_t height,
                                  std::uint64_t generations)>;

  struct Loaded {
    Call call;
    std::optional<BoardFunctions> parts;  ///< If `call` is made of them.
  };

  // Errors: bad_input for an empty function.
  [[nodiscard]] static UserKernel of(std::function<void(ConstCellView, CellView)> kernel);
  [[nodiscard]] static UserKernel of(
      std::function<void(ConstCellView, CellView, std::uint64_t)> kernel);
  [[nodiscard]] static UserKernel of(ByteKernel kernel);
  [[nodiscard]] static UserKernel of(BitKernel kernel);

  /// Errors: bad_input for an empty command or an unknown placeholder.
  [[nodiscard]] static UserKernel of(const ProgramKernel& program);

  [[nodiscard]] bool is_program() const noexcept { return !program.command.empty(); }
  [[nodiscard]] bool is_in_library() const noexcept { return !callable && !is_program(); }

  /// Whether a program's command or header has this placeholder, such as `{ranks}`.
  [[nodiscard]] bool takes(std::string_view placeholder) const noexcept;

  /// Errors: unsupported if no such kernel could be compared with the rule.
  void require_fit_for(const Rule& rule) const;

  /// A library stays loaded, so only a worker may do that. Errors: bad_input.
  [[nodiscard]] Loaded load() const;

  Call callable;
  std::filesystem::path library;
  std::string function;
  ProgramKernel program;
  std::string name;  ///< Of its rows in a study.
  CellLayout layout = CellLayout::bytes;
  bool takes_generations = true;
};

}  // namespace tilelife::detail::verifier
