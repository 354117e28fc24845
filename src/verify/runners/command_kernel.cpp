// A kernel that is a shell command: the board goes to its standard input, and comes back printed.

#include <memory>
#include <sstream>
#include <utility>

#include "base/rect.hpp"
#include "base/text.hpp"
#include "parallel/kernel_threads.hpp"
#include "tilelife/machine.hpp"
#include "verify/runners/kernel_process.hpp"
#include "verify/runners/subjects.hpp"

namespace tilelife::detail::verifier {
namespace {

constexpr std::string_view kGenerations = "{generations}";

std::string fill_in(std::string command, const Trial& trial, unsigned threads) {
  const auto replace = [&](std::string_view name, auto value) {
    for (std::size_t at = 0; (at = command.find(name, at)) != std::string::npos;) {
      command.replace(at, name.size(), std::to_string(value));
    }
  };
  replace(kGenerations, trial.generations);
  replace("{width}", trial.board.size.width);
  replace("{height}", trial.board.size.height);
  replace("{threads}", threads != 0 ? threads : available_threads());
  return command;
}

/// Room for the wordiest format, and a generous header.
std::size_t most_output(Shape size) {
  return (std::size_t{1} << 20) + 32 * static_cast<std::size_t>(size.area());
}

Answer read_board(const std::string& output, Shape size) {
  if (output.find_first_not_of(" \t\r\n") == std::string::npos) {
    return {Fault::junk, "printed nothing"};
  }
  Pattern pattern;
  try {
    std::istringstream in(output);
    pattern = load(in, FileOptions().set_max_memory(16 * most_output(size)));
  } catch (const Error& error) {
    return {Fault::junk, fmt::format("printed something that is not a board:\n  {}", error.what())};
  }

  const Rect board{0, 0, size.width, size.height};
  if (const Rect given = cells_of(pattern.topology()); given != kPlane && given != board) {
    Answer answer{Fault::wrong_size,
                  fmt::format("returned a board of {}x{} instead of {}x{}", given.right,
                              given.bottom, size.width, size.height)};
    // With as many cells it may be a transpose, which can be diagnosed.
    if (Int128{given.right} * given.bottom == size.area()) {
      answer.cells = Grid(pattern, {given.right, given.bottom});
    }
    return answer;
  }
  // Other formats state no size, and only their live cells can be too many.
  if (const std::optional<Box> live = pattern.bounds()) {
    const Rect rect = checked_rect(live->x, live->y, live->width, live->height);
    if (!board.contains(rect)) {
      return {Fault::wrong_size,
              fmt::format("returned live cells from ({}, {}) to ({}, {}), beyond the board",
                          rect.left, rect.top, rect.right - 1, rect.bottom - 1)};
    }
  }
  return {.cells = Grid(pattern, size)};
}

Answer run_program(const std::string& command, const Trial& trial, unsigned threads,
                   const Settings& settings, bool is_first_run) {
  std::ostringstream board;
  save(trial.pattern(), board, FileOptions().set_format(settings.format));
  // A file, unlike a pipe, can neither block us nor raise SIGPIPE if the program ignores it.
  const Descriptor input = memory_file(board.view());
  Channel channel = Channel::pipe();
  KernelProcess child(input, [&] {
    export_thread_count(threads);
    let_idle_threads_sleep();
    become_shell(command, channel.theirs);
  });
  channel.theirs = {};

  const std::size_t most = most_output(trial.board.size);
  std::string output;
  const Child::Event event = child.read(channel.ours, most, settings.patience(), output);
  const bool ended = event == Child::Event::ended;
  if (ended && is_first_run && (child.status() == kNotFound || child.status() == kNotExecutable)) {
    std::string log = child.log_excerpt();
    if (!log.empty()) log.pop_back();
    fail(ErrorKind::bad_input, "the shell cannot run {}. {}", quote(command), log);
  }
  if (event != Child::Event::enough && (!ended || child.status() != 0)) {
    return child.fault(event, settings.patience());
  }
  Answer answer =
      ended ? read_board(output, trial.board.size)
            : Answer{Fault::flood, "flooded its output with over " + describe_bytes(most)};
  if (answer.fault != Fault::none) {
    answer.evidence = excerpt("Its output", output, /*from_end=*/false) + child.log_excerpt();
  }
  return answer;
}

}  // namespace

Subjects program_subjects(std::string_view command, const Settings& settings) {
  if (fold_spelling(command).empty()) fail(ErrorKind::bad_input, "the command to verify is empty");
  const bool single = command.find(kGenerations) == std::string_view::npos;
  const auto is_first_run = std::make_shared<bool>(true);
  const auto plain = [=, &settings](unsigned threads) {
    const auto run = [=, &settings](const Trial& trial) {
      return run_program(fill_in(std::string(command), trial, threads), trial, threads, settings,
                         std::exchange(*is_first_run, false));
    };
    return Subject{.run = run, .single_generation = single, .costly = true};
  };
  return {.plain = plain, .costly = true, .single_generation = single};
}

}  // namespace tilelife::detail::verifier
