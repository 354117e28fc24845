// The way from bytes to a Pattern: unpack, decode, detect, read, then apply the caller's overrides.

#include <fcntl.h>
#include <sys/stat.h>

#include <istream>
#include <utility>

#include "io/descriptor.hpp"
#include "io/detect.hpp"
#include "io/formats.hpp"
#include "io/golly.hpp"
#include "io/gzip.hpp"
#include "io/inverted_cells.hpp"
#include "io/text_decoder.hpp"

namespace tilelife {
namespace detail {
namespace {

struct Contents {
  Format format;
  Pattern pattern;
};

/// Comments and dead cells take no memory, so without this an endless source would never end.
Source limited(Source source, const MemoryCap& cap, std::string_view what) {
  return [source = std::move(source), cap, what,
          total = std::uint64_t{0}](std::span<char> out) mutable {
    const std::size_t count = source(out);
    total += count;
    if (total > cap.bytes()) {
      fail(ErrorKind::limit, "the {} is longer than the memory cap of {}", what,
           describe_bytes(cap.bytes()));
    }
    return count;
  };
}

Contents read_text(Scanner& bytes, const FileSettings& settings) {
  Scanner text(decode_text(bytes));
  text.ahead(Scanner::kWindow);  // An error here is about the bytes, so it has no line.
  try {
    const Format format =
        settings.format != Format::automatic ? settings.format : detect_text_format(text);
    return {format, format_info(format).read(text, settings)};
  } catch (const Error& error) {
    fail(error.kind(), "{}: {}", text.place(), error.what());
  }
}

Contents read_bytes(Scanner& bytes, const FileSettings& settings) {
  const std::optional<Format> binary = detect_binary_format(bytes);
  if (!binary) return read_text(bytes, settings);
  if (settings.format != Format::automatic && settings.format != *binary) {
    fail(ErrorKind::bad_input, "the format is {}, not {}", to_string(*binary),
         to_string(settings.format));
  }
  return {*binary, format_info(*binary).read(bytes, settings)};
}

Contents read_source(Source source, const FileSettings& settings, int layers = 0) {
  Scanner bytes(std::move(source));
  constexpr int kMostLayers = 4;  // A gzip file can be made to unpack to itself.
  if (layers > kMostLayers) fail(ErrorKind::limit, "the gzip data is nested too deeply");
  Contents contents = is_gzip(bytes)
                          ? read_source(limited(unpack_gzip(bytes), settings.cap, "unpacked data"),
                                        settings, layers + 1)
                          : read_bytes(bytes, settings);
  // A reader may stop early, but gzip's checksum comes last.
  while (layers > 0 && bytes.peek() != Scanner::kEnd) bytes.skip(bytes.ahead().size());
  return contents;
}

Topology wanted_topology(const Topology& own, const FileSettings& settings) {
  const bool sized = settings.board_size || own.is_bounded();
  const Boundary usual = sized && !own.is_bounded() ? Boundary::dead : own.boundary();
  const Boundary boundary = settings.boundary.value_or(usual);
  if (boundary == Boundary::infinite && !settings.board_size) return {};
  if (!sized) {
    fail(ErrorKind::bad_input, "the boundary {} needs a board size, and the file gives none",
         to_string(boundary));
  }
  const BoardSize size = settings.board_size.value_or(BoardSize{own.width(), own.height()});
  return {boundary, size.width, size.height};
}

Pattern interpret(Pattern pattern, const FormatInfo& info, const FileSettings& settings) {
  if (info.image && settings.inverted) {
    PatternState state = PatternAccess::state(pattern);
    state.cells = invert_cells(state.cells, cells_of(state.topology), settings.cap);
    pattern = PatternAccess::make(std::move(state));
  }
  if (settings.rule) pattern.set_rule(*settings.rule);
  pattern.centre_on(wanted_topology(pattern.topology(), settings));
  if (info.matrix) return pattern;
  return PatternAccess::make(toggle_background(PatternAccess::state(pattern), settings.cap));
}

Pattern load_from(FunctionRef<Source()> open_source, const FileSettings& settings,
                  Format* format_read) {
  Contents contents{};
  try {
    contents = read_source(open_source(), settings);
    contents.pattern = interpret(contents.pattern, format_info(contents.format), settings);
  } catch (const Error& error) {
    throw Error(error.kind(), settings.about_file(error.what()));
  }
  if (!is_matrix(contents.format) && has_b0(contents.pattern.rule()) &&
      contents.pattern.topology().boundary() == Boundary::dead) {
    settings.warn(
        "under B0 the results will differ from Golly's, which sees the background "
        "beyond the board's edges where tilelife sees dead cells");
  }
  if (format_read != nullptr) *format_read = contents.format;
  return contents.pattern;
}

Source file_source(const std::filesystem::path& path, const MemoryCap& cap) {
  const auto file = std::make_shared<Descriptor>(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file->is_open() || fstat(file->number(), &status) != 0) {
    fail_system(ErrorKind::bad_input, "read");
  }
  Source source = [file](std::span<char> out) {
    for (;;) {
      const ssize_t count = read(file->number(), out.data(), out.size());
      if (count >= 0) return static_cast<std::size_t>(count);
      if (errno != EINTR) fail_system(ErrorKind::bad_input, "read");
    }
  };
  if (S_ISREG(status.st_mode)) return source;
  return limited(std::move(source), cap, "input");
}

Source stream_source(std::istream& in, const MemoryCap& cap) {
  if (!in) fail_system(ErrorKind::bad_input, "read", 0);
  // Through the buffer, so that reaching the end trips none of the stream's exceptions.
  const auto source = [buffer = in.rdbuf()](std::span<char> out) {
    try {
      return static_cast<std::size_t>(buffer->sgetn(out.data(), std::ssize(out)));
    } catch (const std::ios::failure& failure) {
      fail(ErrorKind::bad_input, "cannot read: {}", failure.code().message());
    }
  };
  return limited(source, cap, "input");
}

}  // namespace
}  // namespace detail

Pattern load(const std::filesystem::path& path, const FileOptions& options, Format* format_read) {
  const auto settings = detail::FileSettings::of(options, path);
  return detail::load_from([&] { return detail::file_source(path, settings.cap); }, settings,
                           format_read);
}

Pattern load(std::istream& in, const FileOptions& options, Format* format_read) {
  const auto settings = detail::FileSettings::of(options);
  return detail::load_from([&] { return detail::stream_source(in, settings.cap); }, settings,
                           format_read);
}

}  // namespace tilelife
