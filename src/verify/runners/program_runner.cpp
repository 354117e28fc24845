// A kernel that is a shell command. The board goes to its standard input or to {input}, and comes
// back on its standard output or in {output}.

#include <algorithm>
#include <fstream>
#include <sstream>
#include <utility>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "parallel/kernel_threads.hpp"
#include "tilelife/machine.hpp"
#include "verify/runners/kernel_process.hpp"
#include "verify/runners/placeholders.hpp"
#include "verify/runners/printed_board.hpp"
#include "verify/runners/runner.hpp"

namespace tilelife::detail::verifier {
namespace {

Placeholders placeholders_for(const Pattern& board, std::uint64_t generations, Team team) {
  const Topology topology = board.topology();
  return {checked_size(topology.width(), topology.height()),
          generations,
          {team.threads != 0 ? team.threads : available_threads(), std::max(team.ranks, 1U)}};
}

std::string header_line(const ProgramKernel& program, const Placeholders& values) {
  return program.header.empty() ? "" : values.fill_in(program.header) + '\n';
}

std::string input_for(const ProgramKernel& program, const Pattern& board,
                      const Placeholders& values) {
  std::ostringstream text;
  text << header_line(program, values);
  save(board, text, FileOptions().set_format(program.format));
  return std::move(text).str();
}

/// Open MPI would refuse more ranks than there are cores. These are for its versions 4 and 5.
void allow_any_ranks() {
  set_variable("OMPI_MCA_rmaps_base_oversubscribe", "1", /*replace=*/false);
  set_variable("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe", /*replace=*/false);
}

void write_input_file(const std::filesystem::path& path, const std::string& contents) {
  if (std::ofstream(path, std::ios::binary) << contents << std::flush) return;
  const int error = errno;
  std::error_code ignored;
  std::filesystem::remove_all(path.parent_path(), ignored);
  fail_system(ErrorKind::write_failed, "write " + escape_name(path.string()), error);
}

/// Up to `most` bytes. Nothing unless it is a regular file, since a pipe could block for ever.
std::optional<std::string> read_output_file(const std::filesystem::path& path, std::size_t most) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return std::nullopt;
  std::string contents(std::min<std::uintmax_t>(size, most), '\0');
  std::ifstream(path, std::ios::binary).read(contents.data(), std::ssize(contents));
  return contents;
}

class ProgramRunner final : public Runner {
 public:
  ProgramRunner(const UserKernel& kernel, const RunnerOptions& options)
      : kernel_(kernel), options_(options) {}

  Answer run(const Trial& trial, Margins /*margins*/, const Patience& patience) override {
    return launch(trial.pattern(), trial.generations, patience);
  }

  /// A run of one generation has the same start-up and files as a long one, so they cancel.
  Answer time(const Pattern& start, std::uint64_t generations, const Patience& patience,
              Timing& timing) override {
    Answer answer = launch(start, 1, patience);
    timing.overhead = last_seconds_;
    if (answer.fault == Fault::none && generations > 1) {
      answer = launch(start, generations, patience);
    }
    if (answer.fault != Fault::none) return answer;
    timing.seconds = last_seconds_ - timing.overhead;
    timing.digest = Pattern(answer.cells.view(), start.rule()).digest();
    return {};
  }

 private:
  Answer launch(const Pattern& board, std::uint64_t generations, const Patience& patience) {
    const bool reads_file = kernel_.takes("{input}");
    const bool writes_file = kernel_.takes("{output}");
    Placeholders values = placeholders_for(board, generations, options_.team);
    const std::string input = input_for(kernel_.program, board, values);
    std::filesystem::path folder;
    if (reads_file || writes_file) {
      folder = make_scratch_folder();
      const Format format = kernel_.program.format;
      const bool is_text = format == Format::text || format == Format::spaced;
      values.input = folder / ("in." + (is_text ? "txt" : to_string(format)));
      values.output = folder / ("out" + values.input.extension().string());
    }
    if (reads_file) write_input_file(values.input, input);

    const std::string command = values.fill_in(kernel_.program.command);
    // A file, unlike a pipe, can neither block us nor raise SIGPIPE if the program ignores it.
    const Descriptor standard_input = memory_file(reads_file ? std::string_view() : input);
    Channel channel = Channel::pipe();
    if (writes_file) channel.theirs = {};
    const Stopwatch stopwatch;
    KernelProcess child(
        standard_input, [&] { become(command, channel.theirs); }, folder);
    channel.theirs = {};

    const std::size_t most = most_output(values.size);
    std::optional<std::string> output(std::in_place);
    const Child::Event event = child.read(channel.ours, most, patience, *output);
    last_seconds_ = stopwatch.seconds();
    if (event == Child::Event::ended &&
        (child.status() == kNotFound || child.status() == kNotExecutable)) {
      return {Fault::unloadable, "the shell cannot run " + quote(command, escape_name),
              child.log_excerpt()};
    }
    if (event != Child::Event::enough && (event != Child::Event::ended || child.status() != 0)) {
      return child.fault(event, patience);
    }
    if (writes_file) output = read_output_file(values.output, most);
    if (!output) return {Fault::junk, "wrote no file at {output}", child.log_excerpt()};
    Answer answer = interpret(*output, values, board.rule());
    if (answer.fault != Fault::none) {
      answer.evidence = excerpt("Its output", *output, /*from_end=*/false) + child.log_excerpt();
    }
    return answer;
  }

  [[noreturn]] void become(const std::string& command, const Descriptor& output) const {
    export_thread_count(options_.team.threads);
    prepare_environment(options_);
    if (kernel_.takes("{ranks}")) allow_any_ranks();
    become_shell(command, output);
  }

  [[nodiscard]] Answer interpret(std::string_view output, const Placeholders& values,
                                 const Rule& rule) const {
    if (const std::size_t most = most_output(values.size); output.size() >= most) {
      return {Fault::flood, "flooded its output with over " + describe_bytes(most)};
    }
    // A program that reads a header often writes one too, and `1 1` would pass for cells. But a
    // board of one row can equal the header.
    const std::string header = header_line(kernel_.program, values);
    if (!header.empty() && output.starts_with(header)) {
      Answer rest = read_printed_board(output.substr(header.size()), values.size, rule);
      if (rest.fault == Fault::none) return rest;
    }
    return read_printed_board(output, values.size, rule);
  }

  const UserKernel& kernel_;
  RunnerOptions options_;
  double last_seconds_ = 0;
};

}  // namespace

std::unique_ptr<Runner> make_program_runner(const UserKernel& kernel,
                                            const RunnerOptions& options) {
  return std::make_unique<ProgramRunner>(kernel, options);
}

std::string program_input(const UserKernel& kernel, const Trial& trial, Team team) {
  const Pattern board = trial.pattern();
  return input_for(kernel.program, board, placeholders_for(board, trial.generations, team));
}

}  // namespace tilelife::detail::verifier
