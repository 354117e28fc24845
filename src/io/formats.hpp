#pragma once

// Every format's reader and writer, and the table that load() and save() choose from.
//
// A reader returns the cells as the file lists them, on the file's own topology. What holds for
// every format (decoding, overrides, B0, the place in a message, warnings) is its caller's job.

#include <filesystem>
#include <span>
#include <string_view>

#include "cells/pattern_state.hpp"
#include "io/settings.hpp"
#include "io/text/printer.hpp"
#include "io/text/scanner.hpp"

namespace tilelife::detail {

using Reader = Pattern(Scanner& in, const FileSettings& settings);

/// `box` is a matrix's cells, and never empty; for a pattern format it is the live cells' bounds.
using Writer = void(Printer& out, const PatternState& pattern, const Rect& box);

Reader read_json, read_rows, read_netpbm, read_npy;
Reader read_rle, read_plaintext, read_life105, read_life106, read_mcell, read_macrocell;
Reader read_apgcode, read_dblife;

Writer write_json, write_text, write_csv, write_spaced, write_pbm, write_pgm, write_npy;
Writer write_rle, write_plaintext, write_life105, write_life106, write_macrocell;

/// Whether `text` starts as a JSON matrix or object does.
bool starts_like_json(std::string_view text);

/// Reads a line of Life 1.06, up to its end. Errors: bad_input.
Point take_cell_coordinates(Scanner& in);

/// Whether `text` has `!` comments, and then rows of `.` and `O` with counts or a cursor command.
bool starts_like_dblife(std::string_view text);

bool starts_like_apgcode(std::string_view line);

/// Whether `text` has an RLE header, perhaps below titles and comments.
bool has_rle_header(std::string_view text);

/// Whether the line could start an RLE body that has no header.
bool is_bare_rle(std::string_view line);

struct FormatInfo {
  Format format;
  std::string_view name;
  std::string_view extension;  ///< Empty if the format is written only when it is named.
  Reader* read = nullptr;
  Writer* write = nullptr;
  bool matrix = false;
  unsigned bits_per_cell = 0;  ///< What a matrix takes on the disk, at least.
  bool image = false;
  bool has_position = false;
  bool has_rule = false;  ///< And with it the topology.
  bool has_generation = false;
  bool has_states = false;
};

std::span<const FormatInfo> all_formats() noexcept;

/// Errors: bad_input for Format::automatic.
const FormatInfo& format_info(Format format);

bool has_gzip_extension(const std::filesystem::path& path);

/// The extension before any `.gz`, in lower case.
std::string format_extension(const std::filesystem::path& path);

/// By the extension before any `.gz`. Errors: bad_input, listing the extensions.
Format format_of_path(const std::filesystem::path& path);

}  // namespace tilelife::detail
