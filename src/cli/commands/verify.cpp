// tilelife verify: a kernel, or every engine, against the reference.

#include "tilelife/verify.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands/verdict_report.hpp"
#include "cli/options/command.hpp"
#include "cli/options/engine_options.hpp"
#include "cli/options/input.hpp"
#include "cli/options/kernel_options.hpp"
#include "cli/options/rule.hpp"
#include "cli/options/values.hpp"
#include "cli/terminal/console.hpp"
#include "cli/terminal/progress.hpp"
#include "platform/program/signals.hpp"

namespace tilelife::cli {
namespace {

constexpr unsigned kMostThreadsVerified = 8;  // verify_engines() uses them on any machine.

void read_size_limits(const Arguments& arguments, VerifyOptions& options) {
  for (const Size size : read_list(arguments, "--size", parse_size)) {
    options.add_size(size.width, size.height);
  }
  if (const auto size = arguments.get("--min-size", parse_size)) {
    options.set_min_size(size->width, size->height);
  }
  if (const auto size = arguments.get("--max-size", parse_size)) {
    options.set_max_size(size->width, size->height);
  }
  if (const auto size = arguments.get("--size-multiple", parse_size)) {
    options.set_size_multiple(size->width, size->height);
  }
  options.set_square(arguments.has("--square"));
}

/// The file itself, or the files in the folder by name.
std::vector<std::string> board_files(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_directory(path, error)) return {path};
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(path, error)) {
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (!hidden && entry.is_regular_file(error)) files.push_back(entry.path());
  }
  if (files.empty()) refuse("--board: the folder {} has no files to read", quote(path));
  std::ranges::sort(files);
  return files;
}

/// Reading a board applies --rule and --boundary to it.
void read_boards(const std::string& path, const Arguments& arguments, VerifyOptions& options) {
  for (const std::string& file : board_files(path)) {
    const Pattern board = read_file(file, arguments).pattern;
    if (!board.topology().is_bounded()) {
      refuse("{} is not on a bounded board; give it one with --size", quote(file));
    }
    options.add_board(board);
  }
}

void add_soups(double density, const Arguments& arguments, VerifyOptions& options) {
  const std::uint64_t seed = arguments.get("--seed", parse_count).value_or(0);
  for (const Size size : read_list(arguments, "--size", parse_size)) {
    options.add_board(Pattern::soup(size.width, size.height, density, seed));
  }
}

VerifyOptions read_options(const Arguments& arguments) {
  VerifyOptions options;
  read_size_limits(arguments, options);
  if (arguments.has("--board")) {
    for (const std::string& path : arguments.all("--board")) read_boards(path, arguments, options);
  } else {
    const auto parse_rule = [&](std::string_view text) { return parse_bare_rule(text, arguments); };
    if (const auto rule = arguments.get("--rule", parse_rule)) options.set_rule(*rule);
    if (const auto edges = arguments.get("--boundary", parse_boundary))
      options.set_boundary(*edges);
  }
  if (const auto density = arguments.get("--random", parse_density)) {
    add_soups(*density, arguments, options);
  }
  if (arguments.has("--exec") || arguments.has("--lib")) {
    options.set_threads(read_list(arguments, "--threads", parse_threads));
  }
  if (const auto timeout = arguments.get("--timeout", parse_timeout)) options.set_timeout(*timeout);
  return options.set_seed(arguments.get("--seed", parse_count).value_or(0))
      .set_max_generations(arguments.get("--generations", parse_positive_count).value_or(0))
      .set_repeats(arguments.get("--repeats", parse_positive_count).value_or(1))
      .set_shrinking(!arguments.has("--no-shrink"))
      .set_layout(arguments.get("--layout", parse_cell_layout).value_or(CellLayout::bytes));
}

void refuse_contradictions(const Arguments& arguments) {
  const bool program = arguments.has("--exec");
  const bool library = arguments.has("--lib");
  check_kernel_options(arguments);
  if (arguments.has("--random") && (arguments.has("--board") || !arguments.has("--size"))) {
    refuse("--random needs --size, and takes the place of --board");
  }
  for (const Option& option : engine_option_group().options) {
    if ((program || library) && option.names != "--threads" && arguments.has(option.names)) {
      refuse("{} is for tilelife's own engines, not for --exec or --lib", option.names);
    }
  }
}

/// A signal may cut it short; see stop_signal().
Verdict check(const Arguments& arguments, VerifyOptions options) {
  const StopRequest stop;
  std::optional<ProgressLine> progress;
  options.set_stop(stop.flag()).set_progress([&](std::uint64_t done, std::uint64_t total) {
    if (!progress) progress.emplace("boards", total);
    progress->show(done);
  });
  if (const auto command = arguments.text("--exec")) {
    return verify_program(read_program(*command, arguments),
                          options.set_ranks(read_list(arguments, "--ranks", parse_threads)));
  }
  if (const auto library = arguments.text("--lib")) {
    const std::optional<std::string> function = arguments.text("--function");
    return verify_library(*library, function ? *function : kDefaultFunction, options);
  }
  Options fixed = read_engine_options(arguments);
  if (!arguments.has("--threads")) fixed.set_threads(0);
  allow_threads(kMostThreadsVerified);
  return verify_engines(options, fixed);
}

/// One kernel, and the arguments as if it were the only one.
struct Submission {
  std::string name;
  Arguments arguments;
};

std::vector<Submission> read_submissions(const Arguments& arguments) {
  std::vector<Submission> submissions;
  for (const std::string kind : {"--lib", "--exec"}) {
    for (const std::string& name : arguments.all(kind)) {
      Arguments own = arguments;
      own.erase(kind == "--lib" ? "--exec" : "--lib");
      own.set(kind, name);
      for (const auto& [option, kernel] : kKernelOptions) {
        if (kernel != kind) own.erase(option);
      }
      if (name.find("{ranks}") == std::string::npos) own.erase("--ranks");
      submissions.push_back({name, std::move(own)});
    }
  }
  return submissions;
}

ExitStatus verify_one(const Arguments& arguments, const VerifyOptions& options) {
  const Verdict verdict = check(arguments, options);
  if (stop_signal() != 0) return kDifferent;
  if (verdict.fault() == Fault::unloadable) {
    const std::string cause = verdict.report();
    refuse("{}", cause.substr(0, cause.size() - 1));
  }
  const VerdictReport outcome(verdict, arguments);
  print(arguments.has("--json") ? outcome.json().line() : outcome.text());
  return verdict.ok() ? kSuccess : kDifferent;
}

ExitStatus verify_several(const std::vector<Submission>& submissions, const VerifyOptions& options,
                          bool wants_json) {
  std::size_t width = std::string_view("kernel").size();
  for (const Submission& one : submissions) width = std::max(width, escape_name(one.name).size());
  const auto print_row = [&](std::string_view name, std::string_view verdict,
                             std::string_view rest) {
    if (!wants_json) print(fmt::format("{:{}}  {:16}  {}\n", name, width, verdict, rest));
  };
  print_row("kernel", "verdict", "details");
  std::vector<std::string> verdicts;
  bool all_pass = true;
  for (const auto& [name, arguments] : submissions) {
    const Verdict verdict = check(arguments, options);
    if (stop_signal() != 0) return kDifferent;
    const VerdictReport outcome(verdict, arguments);
    print_row(escape_name(name), verdict.ok() ? "ok" : to_string(verdict.fault()),
              outcome.summary());
    verdicts.push_back(outcome.json().add("kernel", name).line());
    verdicts.back().pop_back();
    all_pass &= verdict.ok();
  }
  if (wants_json) print(fmt::format("[{}]\n", fmt::join(verdicts, ",\n")));
  return all_pass ? kSuccess : kDifferent;
}

ExitStatus run_verify(const Arguments& arguments) {
  refuse_contradictions(arguments);
  const VerifyOptions options = read_options(arguments);
  const std::vector<Submission> submissions = read_submissions(arguments);
  const ExitStatus status = submissions.size() > 1
                                ? verify_several(submissions, options, arguments.has("--json"))
                                : verify_one(arguments, options);
  if (stop_signal() == 0) return status;
  report("stopped before there was a verdict");
  return stopped_by(stop_signal());
}

}  // namespace

Command verify_command() {
  OptionGroup kernel{
      "Kernel (without --exec or --lib, tilelife's own engines)",
      {{"--lib", "FILE",
        "A shared library with a C function (in, out, width, height, generations). Repeat it for "
        "several"},
       {"--function", "NAME", "That function's name. Default: life_step"},
       {"--layout", "L", "What its buffers hold: bytes (default), or bits in rows of 64-bit words"},
       {"--rule", "R", "The rule, or rule file, that the kernel should compute. Default: B3/S23"},
       rule_path_option(),
       {"--boundary", "B", "Its edges: dead (default), torus, klein, cross or sphere"},
       {"--timeout", "SECONDS", "The most that it may take over one board. Default: 10"}}};
  std::ranges::copy(program_options(), std::inserter(kernel.options, kernel.options.begin()));
  const OptionGroup boards{
      "Boards",
      {{"--size", "WxH,...", "Only these sizes"},
       {"--min-size", "WxH", "Nothing narrower or shorter"},
       {"--max-size", "WxH", "Nothing wider or taller"},
       {"--size-multiple", "WxH", "Only sides that are multiples of these, such as 64x1"},
       {"--square", "", "Only square boards"},
       {"--board", "PATH", "Instead of the suite, this file or every file in this folder"},
       {"--random", "D", "Instead of the suite, a soup of this density for each --size"},
       {"-g,--generations", "N",
        "For --board and --random (default 1), or the suite's longest run"},
       {"--seed", "S", "Chooses the suite's soups. Default: 0"},
       {"--repeats", "N", "Run each board N times, to catch a race"}}};
  const OptionGroup report{
      "Report",
      {{"--no-shrink", "", "Show a failure on the board where it was found"},
       {"--save-dir", "DIR", "Where the failing board is saved. Default: the current folder"},
       {"--json", "", "Print the verdict as JSON"}}};
  OptionGroup engines = engine_option_group();
  engines.title = "Engines (each of these fixes what would be varied)";
  std::vector groups{kernel, boards, report, engines};
  replace_help(
      groups,
      {{"--threads",
        "Default: 1, 2, 3, 8 and the machine's. A list for --exec or --lib: 1,2,3,4,6,7,9,36"}});
  return {.name = "verify",
          .summary = "Compare a kernel, or every engine, with the reference",
          .groups = groups,
          .examples =
              {"tilelife verify --exec 'python3 life.py {generations}'", "tilelife verify",
               "tilelife verify --lib ./libkernel.so --boundary torus --size-multiple 64x1",
               "tilelife verify --lib ./libkernel.so --layout bits --threads 1,2,16",
               "tilelife verify --exec 'mpirun -n {ranks} ./life {input} {output} {generations}'",
               "tilelife verify --lib ann.so --lib bob.so --json",
               "tilelife verify --exec ./life --board gun.rle --size 64x48 -g 30"},
          .run = run_verify};
}

}  // namespace tilelife::cli
