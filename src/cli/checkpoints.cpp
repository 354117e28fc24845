#include "checkpoints.hpp"

#include "console.hpp"
#include "input.hpp"
#include "output.hpp"

namespace tilelife::cli {
namespace {

std::string checkpoint_path(const Arguments& arguments) {
  return arguments.text("--checkpoint").value_or("");
}

}  // namespace

OptionGroup checkpoint_option_group() {
  return {"Checkpoints",
          {{"--checkpoint", "FILE", "Save the run here; the same command then carries on from it"},
           {"--checkpoint-every", "T", "Generations, or a time such as 30s or 2h. Default: 10m"}}};
}

std::optional<Interval> read_checkpoint_interval(const Arguments& arguments) {
  const std::optional<Interval> every = arguments.get("--checkpoint-every", parse_interval);
  if (!arguments.has("--checkpoint")) {
    if (every) refuse("--checkpoint-every needs --checkpoint");
    return std::nullopt;
  }
  const std::string path = checkpoint_path(arguments);
  if (path.empty() || path == "-") refuse("--checkpoint needs the name of a file");
  if (is_the_input(path, arguments)) {
    refuse("--checkpoint names the input, which is needed to resume; name another file");
  }
  if (is_same_file(path, arguments.text("--output").value_or(""))) {
    refuse("--checkpoint and -o name the same file");
  }
  return every.value_or(Interval{.time = std::chrono::minutes(10)});
}

std::unique_ptr<FileLock> lock_checkpoint(const Arguments& arguments) {
  const std::string path = checkpoint_path(arguments);
  return path.empty() || is_stream(path) ? nullptr : std::make_unique<FileLock>(path);
}

void require_not_past(const Arguments& arguments, std::uint64_t saved, std::uint64_t last) {
  if (saved <= last) return;
  refuse("{}: the checkpoint is at generation {}, past this run's last, {}; give a larger -g",
         escape(checkpoint_path(arguments)), saved, last);
}

Checkpointer::Checkpointer(const Arguments& arguments, Pattern& pattern, std::uint64_t last)
    : file_(checkpoint_path(arguments), pattern, common_file_options(arguments)) {
  if (!file_.exists()) return;
  pattern = {};  // First, so that two boards are never held.
  pattern = file_.load();
  require_not_past(arguments, pattern.generation(), last);
  saved_generation_ = pattern.generation();
  remark(fmt::format("tilelife: resuming from generation {} in {}\n", pattern.generation(),
                     escape(checkpoint_path(arguments))));
}

void Checkpointer::save(const Universe& universe) {
  if (saved_generation_ == universe.generation()) return;
  file_.save(universe.snapshot());
  saved_generation_ = universe.generation();
}

void Checkpointer::rescue(const Universe& universe) {
  if (saved_generation_ > universe.generation()) return;
  try {
    save(universe);
    report(fmt::format("the checkpoint holds generation {}", universe.generation()));
  } catch (const std::exception& error) {
    report(fmt::format("generation {} was not saved: {}", universe.generation(), error.what()));
  }
}

}  // namespace tilelife::cli
