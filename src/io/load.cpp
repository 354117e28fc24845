// The way from bytes to a Pattern: unpack, decode, detect, read, then apply the caller's overrides.

#include <istream>
#include <utility>

#include "base/memory_cap.hpp"
#include "base/text.hpp"
#include "cells/outline.hpp"
#include "io/cell_walks.hpp"
#include "io/detect.hpp"
#include "io/files.hpp"
#include "io/formats.hpp"
#include "io/golly.hpp"
#include "io/gzip.hpp"
#include "io/text/decoder.hpp"
#include "io/text/tidy.hpp"
#include "platform/descriptor.hpp"
#include "rule/rule_file.hpp"

namespace tilelife {
namespace detail {
namespace {

[[noreturn]] void refuse_length(std::string_view what, const MemoryCap& cap) {
  fail(ErrorKind::limit, "the {} is longer than the memory cap of {}", what,
       describe_bytes(cap.bytes()));
}

/// Comments and dead cells take no memory, so without this an endless source would never end.
Source limited(Source source, const MemoryCap& cap, std::string_view what) {
  return [source = std::move(source), cap, what,
          total = std::uint64_t{0}](std::span<char> out) mutable {
    const std::size_t count = source(out);
    total += count;
    if (total > cap.bytes()) refuse_length(what, cap);
    return count;
  };
}

Source unpacked(Scanner& bytes, const MemoryCap& cap) {
  constexpr std::string_view kWhat = "unpacked data";
  if (unpacks_past(bytes, cap.bytes())) refuse_length(kWhat, cap);
  return limited(unpack_gzip(bytes), cap, kWhat);
}

bool fills_frame(const Pattern& pattern) {
  const std::optional<Frame>& frame = PatternAccess::state(pattern).frame;
  const Box live = pattern.bounds().value_or(Box{});
  return frame && frame->box.width == live.width && frame->box.height == live.height;
}

void apply_header(const CheckpointHeader& header, Pattern& pattern) {
  pattern.set_rule(header.run.rule)
      .set_topology(header.run.topology)
      .set_generation(header.generation)
      .set_perturbation(parse_perturbation_fields(header.run.perturbation));
}

/// What the file says must agree with its checkpoint header, which adds what a matrix cannot say.
void restore_checkpoint(Contents& contents, const CheckpointHeader& header,
                        const FileSettings& settings) {
  Pattern& pattern = contents.pattern;
  const Topology& topology = header.run.topology;
  const bool matrix = is_matrix(contents.format);
  // A reader does not parse a rule that the settings replace.
  const bool agrees = matrix ? cells_of(pattern.topology()) == cells_of(topology)
                             : pattern.topology() == topology &&
                                   pattern.generation() == header.generation &&
                                   (settings.rule || pattern.rule() == header.run.rule);
  if (!agrees) refuse_damaged_checkpoint("its size, rule or generation is not its header's");
  if (contents.format == Format::rle && !fills_frame(pattern)) {
    refuse_damaged_checkpoint("its cells do not span the size in its header");
  }
  apply_header(header, pattern);
  const PatternState& state = PatternAccess::state(pattern);
  require_digest(
      header,
      PatternAccess::make(matrix ? state : toggle_background(state, settings.cap)).digest());
}

Contents read_format(Format format, Scanner& in, FileSettings settings) {
  const std::optional<StoredRule>& stored = settings.stored_rule = StoredRule::find(in);
  Contents contents{.format = format,
                    .checkpoint = find_checkpoint_header(in.ahead(kCheckpointHeadBytes), stored)};
  const auto comment = PerturbationComment::find(in.ahead(Scanner::kWindow), format, stored);
  // These cells are read under their own rule, even if another will replace it.
  if (contents.checkpoint && (settings.rule || is_matrix(format))) {
    settings.rule = contents.checkpoint->run.rule;
  } else if (comment && comment->rule) {
    settings.rule = comment->rule;
  }
  contents.pattern = format_info(format).read(in, settings);
  if (comment) comment->apply_to(contents.pattern);
  if (contents.checkpoint) {
    // The loss of these leaves the cells as they were, so the digest would not tell.
    const bool closed = format != Format::rle || in.take('!');
    in.skip_white_space();
    if (!closed || in.peek() != Scanner::kEnd || !(is_matrix(format) || in.at_line_start())) {
      refuse_damaged_checkpoint("it does not end as it was written");
    }
  }
  return contents;
}

Contents read_text(Scanner& bytes, const FileSettings& settings) {
  Scanner decoded(decode_text(bytes));
  Scanner text(tidy_text(decoded));
  // An error here is about the bytes, so it has no line.
  const std::optional<std::string> binary = describe_binary(text.ahead(Scanner::kWindow));
  try {
    return read_format(find_text_format(text, settings), text, settings);
  } catch (const Error& error) {
    if (binary && error.kind() == ErrorKind::bad_input) throw Error(error.kind(), *binary);
    fail(error.kind(), "{}: {}", text.place(), error.what());
  }
}

Contents read_bytes(Scanner& bytes, const FileSettings& settings) {
  refuse_foreign_format(bytes);
  const std::optional<Format> binary = detect_binary_format(bytes);
  if (!binary) return read_text(bytes, settings);
  if (settings.format != Format::automatic && settings.format != *binary) {
    fail(ErrorKind::bad_input, "the format is {}, not {}", to_string(*binary),
         to_string(settings.format));
  }
  return read_format(*binary, bytes, settings);
}

Contents read_source(Source source, const FileSettings& settings, int layers = 0) {
  Scanner bytes(std::move(source));
  constexpr int kMostLayers = 4;  // A gzip file can be made to unpack to itself.
  if (layers > kMostLayers) fail(ErrorKind::limit, "the gzip data is nested too deeply");
  Contents contents = is_gzip(bytes)
                          ? read_source(unpacked(bytes, settings.cap), settings, layers + 1)
                          : read_bytes(bytes, settings);
  // A reader may stop early, but gzip's checksum comes last.
  while (layers > 0 && bytes.peek() != Scanner::kEnd) bytes.skip(bytes.ahead().size());
  return contents;
}

Pattern interpret(const Contents& contents, const FileSettings& settings) {
  const FormatInfo& info = format_info(contents.format);
  Pattern pattern = contents.pattern;
  if (info.image && settings.inverted && !contents.checkpoint) {
    PatternState state = PatternAccess::state(pattern);
    if (state.cells->planes() > 1) refuse_inverted_states();
    state.cells = invert_cells(state.cells, cells_of(state.topology), settings.cap);
    pattern = PatternAccess::make(std::move(state));
  }
  if (settings.rule) pattern.set_rule(*settings.rule);
  pattern.centre_on(settings.amended(pattern.topology(), drawn_size(pattern)));
  if (info.matrix) return pattern;
  return PatternAccess::make(toggle_background(PatternAccess::state(pattern), settings.cap));
}

Contents load_from(FunctionRef<Source()> open_source, const FileSettings& settings) {
  Contents contents;
  settings.naming_file([&] {
    contents = read_source(open_source(), settings);
    if (contents.checkpoint) restore_checkpoint(contents, *contents.checkpoint, settings);
    contents.pattern = interpret(contents, settings);
  });
  if (!is_matrix(contents.format) && has_b0(contents.pattern.rule()) &&
      contents.pattern.topology().is_bounded() &&
      contents.pattern.topology().boundary() == Boundary::dead) {
    settings.warn(
        "under B0 the results will differ from Golly's, which sees the background "
        "beyond the board's edges where tilelife sees dead cells");
  }
  return contents;
}

Source file_source(const std::filesystem::path& path, const FileSettings& settings) {
  const auto file = std::make_shared<Descriptor>(Descriptor::open(path));
  if (!file->is_open()) fail_system(ErrorKind::bad_input, "read");
  Source source = [file, &settings](std::span<char> out) {
    for (;;) {
      settings.report_progress();
      const std::ptrdiff_t count = file->read(out);
      if (count >= 0) return static_cast<std::size_t>(count);
      if (errno != EINTR) fail_system(ErrorKind::bad_input, "read");
    }
  };
  if (file->is_regular_file()) return source;
  return limited(std::move(source), settings.cap, "input");
}

Source stream_source(std::istream& in, const FileSettings& settings) {
  if (!in) fail_system(ErrorKind::bad_input, "read", 0);
  // Through the buffer, so that reaching the end trips none of the stream's exceptions.
  const auto source = [buffer = in.rdbuf(), &settings](std::span<char> out) {
    settings.report_progress();
    try {
      return static_cast<std::size_t>(buffer->sgetn(out.data(), std::ssize(out)));
    } catch (const std::ios::failure& failure) {
      fail(ErrorKind::bad_input, "cannot read: {}", failure.code().message());
    }
  };
  return limited(source, settings.cap, "input");
}

Pattern pattern_of(const Contents& contents, Format* format_read) {
  if (format_read != nullptr) *format_read = contents.format;
  return contents.pattern;
}

}  // namespace

Contents load_file(const std::filesystem::path& path, const FileSettings& given) {
  FileSettings settings = given;
  settings.folder = path.has_parent_path() ? path.parent_path() : ".";
  return load_from([&] { return file_source(path, settings); }, settings);
}

Rule load_rule_file(const std::filesystem::path& path, const FileSettings& settings) {
  return settings.naming_file([&] {
    Scanner bytes(file_source(path, settings));
    Scanner text(decode_text(bytes));
    return parse_rule_file(text.ahead(kMostRuleFileBytes + 1));
  });
}

Contents load_stream(std::istream& in, const FileSettings& settings) {
  return load_from([&] { return stream_source(in, settings); }, settings);
}

Pattern interpret_pbm(const PbmHeader& header, std::shared_ptr<const CellSet> cells,
                      const FileSettings& settings) {
  Contents contents{.format = Format::pbm,
                    .pattern = matrix_pattern(std::move(cells), header.width, header.height),
                    .checkpoint = header.checkpoint};
  if (header.comment) header.comment->apply_to(contents.pattern);
  if (header.checkpoint) apply_header(*header.checkpoint, contents.pattern);
  return interpret(contents, settings);
}

}  // namespace detail

Pattern load(const std::filesystem::path& path, const FileOptions& options, Format* format_read) {
  return detail::pattern_of(load_file(path, detail::FileSettings::of(options, path)), format_read);
}

void load_field(const std::filesystem::path& path, std::string_view name,
                Perturbation& perturbation, const FileOptions& options) {
  std::vector<float> values;
  auto settings = detail::FileSettings::of(options, path);
  settings.probabilities = &values;
  const Pattern matrix = load_file(path, settings).pattern;
  const Topology board = matrix.topology();
  settings.naming_file([&] {
    if (!board.is_bounded()) throw Error(ErrorKind::bad_input, "a field is a matrix of numbers");
    const detail::Uint128 cells = detail::Uint128{board.width()} * board.height();
    if (values.size() != cells) {  // The format has only cells, which are 0 or 1.
      settings.cap.require(cells * sizeof(float), "the field");
      values.resize(static_cast<std::size_t>(cells));
      matrix.read({}, CellView(values.data(), board.width(), board.height()));
    }
    perturbation.set_field(name, ConstCellView(values.data(), board.width(), board.height()));
  });
}

Pattern load(std::istream& in, const FileOptions& options, Format* format_read) {
  return detail::pattern_of(load_stream(in, detail::FileSettings::of(options)), format_read);
}

}  // namespace tilelife
