#include "output.hpp"

#include <unistd.h>

#include <iostream>
#include <sstream>

#include "console.hpp"

namespace tilelife::cli {
namespace {

/// Whether the path is a pipe or a device, and has no extension to name a format.
bool is_bare_stream(const std::filesystem::path& path) {
  std::error_code error;
  // What /dev/stdout and /dev/fd/3 lead to may well be a regular file.
  return !path.has_extension() && (std::filesystem::is_other(path, error) ||
                                   path.parent_path() == "/dev" || path.parent_path() == "/dev/fd");
}

}  // namespace

Output::Output(const Arguments& arguments)
    : path_(arguments.text("--output")),
      format_(arguments.get("--to", parse_format).value_or(Format::automatic)),
      options_(common_file_options(arguments)) {
  if (path_ == "-") path_.reset();
  FileOptions trial = FileOptions().set_format(format_);
  if (!path_) {
    std::ostringstream discarded;
    save(Pattern(), discarded, trial);  // Refuses a format that can only be read.
    if (would_garble_terminal(format_)) {
      refuse("the format {} is binary; use -o or redirect standard output", to_string(format_));
    }
    options_.set_name("standard output");
  } else if (format_ == Format::automatic && is_bare_stream(*path_)) {
    check_destination(*path_, trial.set_format(Format::rle));
  } else {
    format_ = check_destination(*path_, trial);
  }
}

bool Output::would_garble_terminal(Format format) const {
  const bool binary = format == Format::pbm || format == Format::pgm || format == Format::npy;
  return binary && !path_ && isatty(STDOUT_FILENO) != 0;
}

Format Output::format_for(const Pattern& pattern, Format input_format) const {
  if (format_ != Format::automatic) return format_;
  const bool suitable = input_format != Format::automatic && can_hold(input_format, pattern) &&
                        !would_garble_terminal(input_format);
  return suitable ? input_format : Format::rle;
}

FileOptions Output::options_for(const Pattern& pattern, const Input& input) const {
  const Format format = format_for(pattern, input.format);
  FileOptions options = options_;
  options.set_format(format);
  // All that this can lose is what the user has just typed: the generations, rule and boundary.
  if (input.only_cells && is_matrix(format) && can_hold(format, pattern))
    options.set_warning_handler({});
  return options;
}

void Output::write(const Pattern& pattern, const Input& input) const {
  const FileOptions options = options_for(pattern, input);
  if (path_) {
    save(pattern, *path_, options);
  } else {
    save(pattern, std::cout, options);
  }
}

}  // namespace tilelife::cli
