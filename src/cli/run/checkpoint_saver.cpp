#include "cli/run/checkpoint_saver.hpp"

#include "cli/options/output.hpp"
#include "cli/terminal/console.hpp"
#include "platform/output_file.hpp"
#include "platform/program/signals.hpp"

namespace tilelife::cli {

OptionGroup checkpoint_option_group() {
  return {"Checkpoints",
          {{"--checkpoint", "FILE", "Save the run here; the same command then carries on from it"},
           {"--checkpoint-every", "T", "Generations, or a time such as 30s or 2h. Default: 10m"}}};
}

CheckpointSaver::CheckpointSaver(const Arguments& arguments, const Simulation& simulation)
    : simulation_(simulation),
      path_(arguments.text("--checkpoint").value_or("")),
      every_(arguments.get("--checkpoint-every", parse_interval)
                 .value_or(Interval{.time = std::chrono::minutes(10)})) {
  if (!arguments.has("--checkpoint")) {
    if (arguments.has("--checkpoint-every")) refuse("--checkpoint-every needs --checkpoint");
    return;
  }
  if (path_.empty() || path_ == "-") refuse("--checkpoint needs the name of a file");
  simulation.on_first_rank([&] {
    if (is_the_input(path_, arguments)) {
      refuse("--checkpoint names the input, which is needed to resume; name another file");
    }
    if (is_same_file(path_, arguments.text("--output").value_or(""))) {
      refuse("--checkpoint and -o name the same file");
    }
    require_writable(path_);
    if (!detail::OutputFile::is_stream(path_)) lock_.emplace(path_, warn);
  });
}

void CheckpointSaver::resume_from(std::uint64_t generation, std::uint64_t last) {
  if (generation > last) {
    refuse("{}: the checkpoint is at generation {}, past this run's last, {}; give a larger -g",
           escape_name(path_), generation, last);
  }
  saved_ = generation;
  remark(
      fmt::format("tilelife: resuming from generation {} in {}\n", generation, escape_name(path_)));
}

void CheckpointSaver::add_event(std::uint64_t first, std::vector<Event>& events) {
  if (!path_.empty()) events.push_back({every_, first, [this] { save(); }});
}

void CheckpointSaver::save() {
  if (path_.empty() || saved_ == simulation_.generation()) return;
  if (before_saving_) before_saving_();
  simulation_.save_checkpoint();
  saved_ = simulation_.generation();
}

void CheckpointSaver::rescue() {
  const std::uint64_t generation = simulation_.generation();
  if (path_.empty() || saved_ > generation) return;
  try {
    save();
    report(fmt::format("the checkpoint holds generation {}", generation));
  } catch (const std::exception& error) {
    report(fmt::format("generation {} was not saved: {}", generation, error.what()));
  }
}

ExitStatus CheckpointSaver::report_stop(int signal) const {
  report(fmt::format("stopped at generation {}; {}", simulation_.generation(),
                     path_.empty() ? "the board was not written"
                                   : "the same command carries on from the checkpoint"));
  return stopped_by(signal);
}

}  // namespace tilelife::cli
