#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/memory.hpp"
#include "tilelife/io.hpp"

namespace tilelife::detail {

struct BoardSize {
  std::uint64_t width = 0;
  std::uint64_t height = 0;
};

/// The inside of a FileOptions.
struct FileSettings {
  Format format = Format::automatic;
  std::string name;
  MemoryCap cap = MemoryCap();
  FileOptions::WarningHandler warning_handler;
  bool inverted = false;
  bool compressed = false;
  std::optional<Rule> rule;
  std::optional<BoardSize> board_size;
  std::optional<Boundary> boundary;

  /// The options' values, with `default_name` if they give no name.
  [[nodiscard]] static FileSettings of(const FileOptions& options, std::string default_name = {});

  /// The message with the file's name in front.
  [[nodiscard]] std::string about_file(std::string_view message) const;

  void warn(std::string_view message) const;
};

}  // namespace tilelife::detail
