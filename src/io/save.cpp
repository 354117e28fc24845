// The way from a Pattern to bytes: choose the format, check and warn, then stream the cells out.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>
#include <vector>

#include "base/memory_cap.hpp"
#include "base/text.hpp"
#include "cells/fixed_cells.hpp"
#include "cells/queries.hpp"
#include "cells/watched.hpp"
#include "io/cell_walks.hpp"
#include "io/files.hpp"
#include "io/formats.hpp"
#include "io/golly.hpp"
#include "io/gzip.hpp"
#include "platform/gzip_writer.hpp"
#include "platform/output_file.hpp"

namespace tilelife {
namespace detail {
namespace {

const FormatInfo& writable(Format format) {
  const FormatInfo& info = format_info(format);
  if (info.write == nullptr) {
    fail(ErrorKind::bad_input, "the format {} can be read but not written; use rle", info.name);
  }
  return info;
}

const FormatInfo& format_for(const std::filesystem::path& path, const FileSettings& settings) {
  return writable(settings.format != Format::automatic ? settings.format : format_of_path(path));
}

void require_room_for_states(const Rule& rule, const FormatInfo& info) {
  if (rule.states() == 2 || info.has_states) return;
  std::vector<std::string_view> others;
  for (const FormatInfo& other : all_formats()) {
    if (other.has_states) others.push_back(other.name);
  }
  fail(ErrorKind::bad_input, "the format {} cannot hold the rule's {} states; use one of {}",
       info.name, rule.states(), fmt::join(others, ", "));
}

Rect box_to_write(const PatternState& state, const FormatInfo& info) {
  if (info.matrix && state.topology.is_bounded()) return cells_of(state.topology);
  const Rect live = live_bounds(*state.cells, state.cells->extent());
  return info.matrix && live.empty() ? Rect{0, 0, 1, 1} : live;
}

/// A format with no positions spells out the dead cells, however many lie between the live ones.
void require_sane_size(const Box& box, const FormatInfo& info, const MemoryCap& cap) {
  if (info.has_position || Uint128{box.width} * box.height / 8 <= cap.bytes()) return;
  fail(ErrorKind::limit,
       "{}x{} cells are too many for the format {}: they pass the memory cap of {}; use rle or "
       "macrocell (mc)",
       box.width, box.height, info.name, describe_bytes(cap.bytes()));
}

void warn_of_losses(const Pattern& pattern, const Rect& box, const FormatInfo& info,
                    const FileSettings& settings) {
  if (!settings.warning_handler) return;
  if (PerturbationComment::of(pattern, info.format)) return;  // It has all that the format lacks.
  const PatternState& state = PatternAccess::state(pattern);
  std::vector<std::string> lost;
  if (!info.has_position && !box.empty() && (box.left != 0 || box.top != 0)) {
    lost.push_back(fmt::format("the position ({}, {})", box.left, box.top));
  }
  if (info.has_position && !info.has_rule && !box.empty() &&
      file_origin(state.topology) != Point{}) {
    lost.emplace_back("the origin, which moves to the board's middle,");
  }
  if (!info.has_generation && state.generation != 0) {
    lost.push_back(fmt::format("the generation {}", state.generation));
  }
  if (!info.has_rule && state.rule != Rule()) lost.push_back("the rule " + state.rule.name());
  const Boundary boundary = state.topology.boundary();
  const bool is_strip = boundary != Boundary::infinite && !state.topology.is_bounded();
  if (!info.has_rule &&
      (is_strip || boundary != (info.matrix ? Boundary::dead : Boundary::infinite))) {
    lost.push_back("the boundary " + to_string(boundary));
  }
  if (state.perturbation.has_noise()) lost.emplace_back("the noise");
  if (state.rule.has_chance()) lost.emplace_back("the seed");
  if (PerturbationAccess::digests(state.perturbation) != MaskDigests{}) {
    lost.emplace_back("that cells were fixed");
  }
  if (lost.empty()) return;
  settings.warn(
      fmt::format("the format {} does not keep {}; rle would", info.name, fmt::join(lost, " or ")));
}

/// Counts a band at a time, so that a dense board is soon known for one.
bool is_nearly_empty(const CellSet& cells, const Rect& box) {
  constexpr std::int64_t kBands = 256;
  const Uint128 few = Uint128{box.box().width} * box.box().height / 1000;
  Uint128 live = 0;
  for (std::int64_t band = 0; band < kBands && live <= few; ++band) {
    live += count_live(cells, {box.left, box.top + even_split(box.height(), kBands, band),
                               box.right, box.top + even_split(box.height(), kBands, band + 1)});
  }
  return live <= few;
}

/// `file` is null for a caller's stream.
void check_matrix_size(const CellSet& cells, const Rect& box, const FormatInfo& info,
                       const FileSettings& settings, const OutputFile* file) {
  constexpr Uint128 kHuge = 64 << 20;
  const Uint128 bytes = Uint128{box.box().width} * box.box().height / 8 * info.bits_per_cell;
  if (bytes >= kHuge && settings.warning_handler && is_nearly_empty(cells, box)) {
    settings.warn(
        fmt::format("{}x{} cells take {} as {}, and nearly all are dead; rle would be far smaller",
                    box.width(), box.height(), describe_bytes(bytes), info.name));
  }
  if (file != nullptr) file->require_room(settings.compressed ? bytes / kBestGzipRatio : bytes);
}

Sink with_second_line(const Sink& sink, std::string_view line) {
  return [&sink, line](std::string_view bytes) mutable {
    if (const std::size_t end = line.empty() ? bytes.npos : bytes.find('\n'); end != bytes.npos) {
      sink(bytes.substr(0, end + 1));
      sink(std::exchange(line, {}));
      bytes.remove_prefix(end + 1);
    }
    sink(bytes);
  };
}

void write_pattern(const Pattern& pattern, const FormatInfo& info, const FileSettings& settings,
                   const Sink& sink, const OutputFile* file = nullptr) {
  require_room_for_states(pattern.rule(), info);
  if (info.image && settings.inverted && pattern.rule().states() > 2) refuse_inverted_states();
  PatternState state = PatternAccess::state(watched(pattern, settings.progress));
  if (info.format != Format::mc || state.cells->as_quadtree() == nullptr) {
    require_expandable(*state.cells, settings.cap);
  }
  const std::optional<PerturbationComment> comment = PerturbationComment::of(pattern, info.format);
  std::string second_line = settings.comment;
  if (second_line.empty()) {
    if (comment) second_line = comment->line();
    if (info.has_rule) second_line += StoredRule::comment(state.rule, state.topology);
  }
  if (!info.matrix) {
    // A file that states the rule but not the generation will be read as generation 0.
    if (info.has_rule && !info.has_generation && !comment) state.generation = 0;
    state = toggle_background(state, settings.cap);
    state.generation = pattern.generation();
  }
  const Rect box = box_to_write(state, info);
  require_sane_size(box.box(), info, settings.cap);
  warn_of_losses(pattern, box, info, settings);
  if (info.matrix) check_matrix_size(*state.cells, box, info, settings, file);
  if (info.image && settings.inverted) state.cells = invert_cells(state.cells, box, settings.cap);

  const auto write = [&](const Sink& bytes) {
    const Sink reporting = [&](std::string_view some) {
      settings.report_progress();
      bytes(some);
    };
    Printer out(with_second_line(reporting, second_line));
    info.write(out, state, box);
    out.flush();
  };
  if (!settings.compressed) return write(sink);
  GzipWriter gzip(sink);
  write([&](std::string_view bytes) { gzip.write(bytes); });
  gzip.finish();
}

}  // namespace

void save_file(const Pattern& pattern, const std::filesystem::path& path, FileSettings settings) {
  settings.compressed |= has_gzip_extension(path);
  settings.naming_file([&] {
    const FormatInfo& info = format_for(path, settings);
    OutputFile file(path);
    write_pattern(
        pattern, info, settings, [&](std::string_view bytes) { file.write(bytes); }, &file);
    file.commit();
  });
}

void save_stream(const Pattern& pattern, std::ostream& out, const FileSettings& settings) {
  const auto sink = [&](std::string_view bytes) {
    errno = 0;
    try {
      if (out.write(bytes.data(), std::ssize(bytes)).flush()) return;
    } catch (const std::ios::failure&) {
      // The caller has turned the stream's exceptions on; report it like any other failure.
    }
    fail_system(ErrorKind::write_failed, "write");
  };
  const Format format = settings.format != Format::automatic ? settings.format : Format::rle;
  settings.naming_file([&] { write_pattern(pattern, writable(format), settings, sink); });
}

void warn_of_matrix_losses(const Pattern& board, Format format, const FileSettings& settings) {
  warn_of_losses(board, cells_of(board.topology()), format_info(format), settings);
}

}  // namespace detail

bool can_hold(Format format, const Pattern& pattern) {
  const detail::FormatInfo& info = detail::format_info(format);
  if (info.write == nullptr || (pattern.rule().states() > 2 && !info.has_states)) return false;
  if (info.matrix) return pattern.topology().is_bounded();
  return info.has_rule || (pattern.rule() == Rule() && pattern.topology() == Topology());
}

void save(const Pattern& pattern, const std::filesystem::path& path, const FileOptions& options) {
  detail::save_file(pattern, path, detail::FileSettings::of(options, path));
}

void save(const Pattern& pattern, std::ostream& out, const FileOptions& options) {
  detail::save_stream(pattern, out, detail::FileSettings::of(options));
}

Format check_destination(const std::filesystem::path& path, const FileOptions& options) {
  const auto settings = detail::FileSettings::of(options, path);
  return settings.naming_file([&] {
    const Format format = detail::format_for(path, settings).format;
    detail::OutputFile::probe(path);
    return format;
  });
}

}  // namespace tilelife
