#include "io/settings.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/edges.hpp"
#include "core/fail.hpp"

namespace tilelife {

using detail::FileSettings;

FileSettings FileSettings::of(const FileOptions& options, std::string default_name) {
  FileSettings settings = options.settings_ ? *options.settings_ : FileSettings{};
  if (settings.name.empty()) settings.name = std::move(default_name);
  return settings;
}

std::string FileSettings::about_file(std::string_view message) const {
  if (name.empty()) return std::string(message);
  // Unlike quote(), this keeps a long path whole and its accents readable.
  const std::string escaped = fmt::format("{:?}", name);
  return fmt::format("{}: {}", escaped.substr(1, escaped.size() - 2), message);
}

void FileSettings::warn(std::string_view message) const {
  if (warning_handler) warning_handler(about_file(message));
}

Topology FileSettings::amended(const Topology& own) const {
  const Topology grid = topology.value_or(own);
  if (board_size) {
    const auto [width, height] = *board_size;
    const Boundary usual = grid != Topology() ? grid.boundary() : Boundary::dead;
    const Topology board(boundary.value_or(usual), width, height);
    return reshaped(grid, board.boundary(), {width, height});
  }
  const Boundary edges = boundary.value_or(grid.boundary());
  if (edges == Boundary::infinite) return {};
  if (grid == Topology()) {
    fail(ErrorKind::bad_input, "the boundary {} needs a board size, and the pattern has none",
         to_string(edges));
  }
  return reshaped(grid, edges, {grid.width(), grid.height()});
}

FileOptions::FileOptions() noexcept = default;

// Copies share their settings, so a setter works on a fresh set.
FileSettings& FileOptions::edit() {
  const auto fresh = std::make_shared<FileSettings>(FileSettings::of(*this));
  settings_ = fresh;
  return *fresh;
}

FileOptions& FileOptions::set_format(Format format) {
  edit().format = format;
  return *this;
}

FileOptions& FileOptions::set_name(std::string_view name) {
  edit().name = name;
  return *this;
}

FileOptions& FileOptions::set_max_memory(std::uint64_t bytes) {
  edit().cap = detail::MemoryCap(bytes);
  return *this;
}

FileOptions& FileOptions::set_warning_handler(WarningHandler handler) {
  edit().warning_handler = std::move(handler);
  return *this;
}

FileOptions& FileOptions::set_inverted(bool inverted) {
  edit().inverted = inverted;
  return *this;
}

FileOptions& FileOptions::set_compressed(bool compressed) {
  edit().compressed = compressed;
  return *this;
}

FileOptions& FileOptions::set_rule(const Rule& rule) {
  edit().rule = rule;
  return *this;
}

FileOptions& FileOptions::set_topology(const Topology& topology) {
  edit().topology = topology;
  return *this;
}

FileOptions& FileOptions::set_board_size(std::uint64_t width, std::uint64_t height) {
  edit().board_size = {width, height};
  return *this;
}

FileOptions& FileOptions::set_boundary(Boundary boundary) {
  edit().boundary = boundary;
  return *this;
}

}  // namespace tilelife
