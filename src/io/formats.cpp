#include "io/formats.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace tilelife {
namespace detail {
namespace {

// clang-format off
constexpr auto kFormats = std::to_array<FormatInfo>({
  {.format = Format::automatic, .name = "auto"},
  {.format = Format::json, .name = "json", .extension = ".json",
   .read = read_json, .write = write_json, .matrix = true, .bits_per_cell = 16,
   .has_states = true},
  {.format = Format::text, .name = "text", .extension = ".txt",
   .read = read_rows, .write = write_text, .matrix = true, .bits_per_cell = 8,
   .has_states = true},
  {.format = Format::csv, .name = "csv", .extension = ".csv",
   .read = read_rows, .write = write_csv, .matrix = true, .bits_per_cell = 16,
   .has_states = true},
  {.format = Format::pbm, .name = "pbm", .extension = ".pbm",
   .read = read_netpbm, .write = write_pbm, .matrix = true, .bits_per_cell = 1, .image = true},
  {.format = Format::pgm, .name = "pgm", .extension = ".pgm",
   .read = read_netpbm, .write = write_pgm, .matrix = true, .bits_per_cell = 8, .image = true,
   .has_states = true},
  {.format = Format::npy, .name = "npy", .extension = ".npy",
   .read = read_npy, .write = write_npy, .matrix = true, .bits_per_cell = 8,
   .has_states = true},
  {.format = Format::rle, .name = "rle", .extension = ".rle", .read = read_rle, .write = write_rle,
   .has_position = true, .has_rule = true, .has_generation = true, .has_states = true},
  {.format = Format::cells, .name = "cells", .extension = ".cells",
   .read = read_plaintext, .write = write_plaintext},
  {.format = Format::life105, .name = "life105", .extension = ".lif",
   .read = read_life105, .write = write_life105, .has_position = true, .has_rule = true},
  {.format = Format::life106, .name = "life106",
   .read = read_life106, .write = write_life106, .has_position = true},
  {.format = Format::mcell, .name = "mcell", .read = read_mcell},
  {.format = Format::mc, .name = "mc", .extension = ".mc",
   .read = read_macrocell, .write = write_macrocell,
   .has_position = true, .has_rule = true, .has_generation = true, .has_states = true},
  {.format = Format::apgcode, .name = "apgcode", .read = read_apgcode},
  {.format = Format::dblife, .name = "dblife", .read = read_dblife},
  {.format = Format::spaced, .name = "spaced",
   .read = read_rows, .write = write_spaced, .matrix = true, .bits_per_cell = 16,
   .has_states = true},
});
// clang-format on

constexpr auto kNames = [] {
  std::array<std::string_view, kFormats.size()> names;
  for (const FormatInfo& info : kFormats)
    names.at(static_cast<std::size_t>(info.format)) = info.name;
  return names;
}();

}  // namespace

std::span<const FormatInfo> all_formats() noexcept { return std::span(kFormats).subspan(1); }

const FormatInfo& format_info(Format format) {
  for (const FormatInfo& info : kFormats) {
    if (info.format == format && info.read != nullptr) return info;
  }
  fail(ErrorKind::bad_input, "{} is not a file format", quote(to_string(format)));
}

bool has_gzip_extension(const std::filesystem::path& path) {
  return fold_spelling(path.extension().native()) == ".gz";
}

std::string format_extension(const std::filesystem::path& path) {
  return fold_spelling((has_gzip_extension(path) ? path.stem() : path).extension().native());
}

Format format_of_path(const std::filesystem::path& path) {
  const std::string extension = format_extension(path);
  constexpr std::array<std::string_view, 9> kPictures{".png", ".gif", ".jpg",  ".jpeg", ".bmp",
                                                      ".svg", ".tif", ".tiff", ".webp"};
  if (std::ranges::count(kPictures, extension) != 0) {
    fail(ErrorKind::bad_input,
         "{} is for pictures; save the cells as .rle, and let 'tilelife render' draw that file as "
         ".png or .gif",
         quote(extension));
  }
  std::string known;
  for (const FormatInfo& info : kFormats) {
    if (info.extension.empty()) continue;
    if (info.extension == extension) return info.format;
    known += fmt::format(" {}", info.extension);
  }
  fail(ErrorKind::bad_input, "unknown extension {}; name the format, or use one of{}",
       quote(extension), known);
}

}  // namespace detail

std::string to_string(Format format) {
  return detail::name_at(static_cast<std::size_t>(format), detail::kNames, "format");
}

Format parse_format(std::string_view name) {
  return static_cast<Format>(detail::find_name(name, detail::kNames, "format"));
}

bool is_matrix(Format format) {
  return format != Format::automatic && detail::format_info(format).matrix;
}

}  // namespace tilelife
