#pragma once

// Reading and writing patterns. docs/formats.md describes the formats.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tilelife/export.hpp"
#include "tilelife/pattern.hpp"

namespace tilelife {

namespace detail {
struct FileSettings;
}  // namespace detail

/// Later releases may add formats.
enum class Format {
  automatic,  ///< By content when reading, by extension when writing. Spelled `auto`.
  json,       ///< An array of rows: `[[0,1],[1,0]]`.
  text,       ///< Rows of digits, written with no separator up to ten states.
  csv,        ///< Rows of states, written with commas.
  pbm,        ///< A black and white Netpbm image.
  pgm,        ///< A grey Netpbm image.
  npy,        ///< A NumPy array.
  rle,        ///< Golly's extended RLE, which holds all of a Pattern but its masks and fields.
  cells,      ///< Plaintext: rows of `.` and `O`.
  life105,
  life106,
  mcell,    ///< Read only.
  mc,       ///< Macrocell, which holds as much as RLE and keeps a huge but regular pattern small.
  apgcode,  ///< Catagolue's name for an object, such as `xq4_153`. Read only.
  dblife,   ///< Rows of `.` and `O` with counts, such as `2.3O`. Read only.
  spaced,   ///< Rows of states, written with a blank between the values.
};

TILELIFE_API std::string to_string(Format format);

/// The inverse of to_string, in any letter case. Errors: bad_input, listing the names.
TILELIFE_API Format parse_format(std::string_view name);

/// Whether the format spells out every cell of a bounded board, and nothing else.
TILELIFE_API bool is_matrix(Format format);

/// Whether the format suits the pattern: a matrix needs a bounded board, and the other formats
/// must be able to state its rule and topology. save() warns of any loss, but refuses a format
/// that cannot hold the rule's states.
TILELIFE_API bool can_hold(Format format, const Pattern& pattern);

/// How to load or save. Setters chain, as for Options.
class TILELIFE_API FileOptions {
 public:
  using Progress = std::function<void()>;
  using WarningHandler = std::function<void(const std::string& message)>;

  FileOptions() noexcept;

  FileOptions& set_format(Format format);

  /// What messages call the file. The default is its path; a stream has no name.
  FileOptions& set_name(std::string_view name);

  /// Refuses cells that need more bytes than this, and a pipe, stream or compressed file that
  /// yields more. 0 stands for default_max_memory().
  FileOptions& set_max_memory(std::uint64_t bytes);

  /// Told what a format cannot hold, and where results will differ from Golly's.
  FileOptions& set_warning_handler(WarningHandler handler);

  /// Called after every few hundred kilobytes, and when a signal interrupts a read. An exception
  /// from it ends the load or save, and leaves an old file as it was.
  FileOptions& set_progress(Progress progress);

  /// Reading: the file is a drawing, in which these characters are live cells.
  /// Errors: bad_input unless they are visible ASCII characters, `█` or `■`.
  FileOptions& set_alive(std::string_view characters);

  /// Swaps alive and dead in PBM and PGM images.
  FileOptions& set_inverted(bool inverted);

  /// Writing: compresses with gzip, as a path that ends in `.gz` does anyway.
  FileOptions& set_compressed(bool compressed);

  /// Reading: a rule that a file names is sought as NAME.rule beside the file, then in these
  /// folders, and then in an installed Golly.
  FileOptions& set_rule_path(const std::vector<std::filesystem::path>& folders);

  // Reading: these four replace what the file says. Unlike changes made to the Pattern afterwards,
  // they also decide what the file's cells mean under a B0 rule.

  /// The file's own rule may then be one that tilelife does not run. Under a rule with more than
  /// two states, the values of a matrix are states.
  FileOptions& set_rule(const Rule& rule);

  /// As Pattern::centre_on. The next two amend the topology.
  FileOptions& centre_on(const Topology& topology);

  /// Centres the pattern on a board of this size.
  FileOptions& set_size(std::uint64_t width, std::uint64_t height);

  /// A boundary other than `infinite` needs a size: the file's, a drawing's or that of set_size.
  FileOptions& set_boundary(Boundary boundary);

 private:
  friend struct detail::FileSettings;
  std::shared_ptr<const detail::FileSettings> settings_;
};

/// Reads a pattern, gzipped or not, and tells `*format_read` which format it was in.
///
/// Errors, with the file's name and, in text, the line and column: bad_input if it cannot be read
/// or fits no format; unsupported for a rule, grid or format that tilelife lacks; limit.
[[nodiscard]] TILELIFE_API Pattern load(const std::filesystem::path& path,
                                        const FileOptions& options = {},
                                        Format* format_read = nullptr);
[[nodiscard]] TILELIFE_API Pattern load(std::istream& in, const FileOptions& options = {},
                                        Format* format_read = nullptr);

/// Writes the whole file or nothing: an old file stays as it is until the new one is on the disk,
/// and passes on its permissions. Symbolic links are followed. Pipes and devices are written to.
///
/// Errors: bad_input if neither the options nor the extension name a format that can be written,
/// or if it cannot hold the states; limit for a matrix too big to be read back under the memory
/// cap; write_failed, at once if a matrix cannot fit on the disk.
TILELIFE_API void save(const Pattern& pattern, const std::filesystem::path& path,
                       const FileOptions& options = {});

/// Writes, in RLE unless the options name a format, and flushes.
TILELIFE_API void save(const Pattern& pattern, std::ostream& out, const FileOptions& options = {});

/// Returns the format that save() would write to `path`, or throws what it would throw for the
/// path itself. Changes nothing, so call it before a long run.
TILELIFE_API Format check_destination(const std::filesystem::path& path,
                                      const FileOptions& options = {});

/// Reads a rule file: one of Golly's, with a table or a tree, or one that save_rule() wrote.
/// Errors, with the file's name and the line: bad_input, unsupported or limit, as for load().
[[nodiscard]] TILELIFE_API Rule load_rule(const std::filesystem::path& path,
                                          const FileOptions& options = {});

/// Writes any rule, with its name and colours, whole or not at all. Errors: write_failed.
TILELIFE_API void save_rule(const Rule& rule, const std::filesystem::path& path);

/// The rule that a pattern means by `text`. That is a notation, or else a name such as `WireWorld`,
/// whose file is sought in the rule path and then in an installed Golly.
/// Errors: those of Rule and of load_rule().
[[nodiscard]] TILELIFE_API Rule find_rule(std::string_view text, const FileOptions& options = {});

/// Reads a matrix of probabilities, in any matrix format, as the field `name` of `perturbation`.
/// In a grey image, black is 0 and white is 1. Errors: those of load() and Perturbation::set_field.
TILELIFE_API void load_field(const std::filesystem::path& path, std::string_view name,
                             Perturbation& perturbation, const FileOptions& options = {});

}  // namespace tilelife
