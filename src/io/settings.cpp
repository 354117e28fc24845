#include "io/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/copy_on_write.hpp"
#include "base/fail.hpp"
#include "base/memory_cap.hpp"
#include "base/text.hpp"
#include "io/text/tidy.hpp"
#include "topology/edges.hpp"

namespace tilelife {

using detail::edit;
using detail::FileSettings;

FileSettings FileSettings::of(const FileOptions& options, std::string default_name) {
  FileSettings settings = options.settings_ ? *options.settings_ : FileSettings{};
  if (settings.name.empty()) settings.name = std::move(default_name);
  return settings;
}

std::string FileSettings::about_file(std::string_view message) const {
  return name.empty() ? std::string(message) : fmt::format("{}: {}", escape_name(name), message);
}

void FileSettings::warn(std::string_view message) const {
  if (warning_handler) warning_handler(about_file(message));
}

Topology FileSettings::amended(const Topology& own, std::optional<Size> drawn) const {
  const Topology grid = topology.value_or(own);
  if (size) {
    const auto [width, height] = *size;
    const Boundary usual = grid != Topology() ? grid.boundary() : Boundary::dead;
    const Topology board(boundary.value_or(usual), width, height);
    return reshaped(grid, board.boundary(), {width, height});
  }
  const Boundary edges = boundary.value_or(grid.boundary());
  if (edges == Boundary::infinite) return {};
  if (grid == Topology()) {
    if (drawn) return {edges, drawn->width, drawn->height};
    fail(ErrorKind::bad_input, "the boundary {} needs a board size, and the pattern has none",
         to_string(edges));
  }
  return reshaped(grid, edges, {grid.width(), grid.height()});
}

FileOptions::FileOptions() noexcept = default;

FileOptions& FileOptions::set_format(Format format) {
  edit(settings_).format = format;
  return *this;
}

FileOptions& FileOptions::set_name(std::string_view name) {
  edit(settings_).name = name;
  return *this;
}

FileOptions& FileOptions::set_max_memory(std::uint64_t bytes) {
  edit(settings_).cap = detail::MemoryCap(bytes);
  return *this;
}

FileOptions& FileOptions::set_warning_handler(WarningHandler handler) {
  edit(settings_).warning_handler = std::move(handler);
  return *this;
}

FileOptions& FileOptions::set_progress(Progress progress) {
  edit(settings_).progress = std::move(progress);
  return *this;
}

FileOptions& FileOptions::set_alive(std::string_view characters) {
  const std::string symbols = detail::tidied(characters);
  if (!std::ranges::all_of(symbols, detail::is_visible)) {
    detail::fail(ErrorKind::bad_input, "live cells are visible ASCII characters, █ or ■, unlike {}",
                 detail::quote(characters));
  }
  edit(settings_).alive = symbols;
  return *this;
}

FileOptions& FileOptions::set_inverted(bool inverted) {
  edit(settings_).inverted = inverted;
  return *this;
}

FileOptions& FileOptions::set_compressed(bool compressed) {
  edit(settings_).compressed = compressed;
  return *this;
}

FileOptions& FileOptions::set_rule_path(const std::vector<std::filesystem::path>& folders) {
  edit(settings_).rule_path = folders;
  return *this;
}

FileOptions& FileOptions::set_rule(const Rule& rule) {
  edit(settings_).rule = rule;
  return *this;
}

FileOptions& FileOptions::centre_on(const Topology& topology) {
  edit(settings_).topology = topology;
  return *this;
}

FileOptions& FileOptions::set_size(std::uint64_t width, std::uint64_t height) {
  edit(settings_).size = {width, height};
  return *this;
}

FileOptions& FileOptions::set_boundary(Boundary boundary) {
  edit(settings_).boundary = boundary;
  return *this;
}

}  // namespace tilelife
