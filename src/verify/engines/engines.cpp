#include "verify/engines/engines.hpp"
#include "verify/engines/uses.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/fail.hpp"
#include "base/integers.hpp"
#include "engine/engine_table.hpp"
#include "engine/shortcuts.hpp"
#include "tilelife/error.hpp"
#include "tilelife/machine.hpp"
#include "topology/edges.hpp"
#include "verify/diagnosis/investigate.hpp"

namespace tilelife {
namespace detail::verifier {
namespace {

/// Left alone, the engines would take a small board in one piece, and have no seams to get wrong.
struct Tuning {
  std::uint64_t tile_width;
  std::uint64_t bands;
  unsigned pass_depth;
};
constexpr std::array<Tuning, 7> kTunings{
    {{0, 3, 0}, {64, 2, 1}, {37, 3, 2}, {5, 5, 3}, {1, 8, 0}, {0, 2, 8}, {4096, 1, 5}}};

/// Life has a circuit of its own. Between them the next four have each count both on and off, and
/// the rest take each length of the general circuit. The last has no symmetry, and B0.
constexpr std::array<std::string_view, 9> kSweptRules{
    "B3/S23",
    "B36/S23",
    "B3678/S34678",
    "B1357/S02468",
    "B02468/S1357",
    "B13/S012V",
    "B245/S3H",
    "B2-a3j/S12ek4-qt",
    "MAPy3Qk8ZfLw0Hb6uNc1TsEr9Gx+VjA4oPdm7KiW2lBYe5S/nJhtCqU0zRaF8gXvD3MpI6OwbkTZ1fyLs9cHuE4NA"};

/// Between them they ask every kind of question.
std::array<Rule, 3> swept_diagrams() {
  using Cell = Rule::Cell;
  const auto blocks = [](const Cell& cell) -> Rule::Next {
    if (cell.x_odd() == cell.generation_odd()) return cell.at(1, cell.y_odd() ? 1 : -1);
    return (cell.state() + cell.count(1, 4)) % 5;
  };
  const auto forest = [](const Cell& cell) -> Rule::Next {
    if (cell.state() == 0) return {{1, cell.field("soil")}};
    if (cell.state() == 2) return {{0, 0.75}, {1, 0.1}};
    return cell.count(2) > 0 ? Rule::Next(2) : Rule::Next{{2, 0.01}};
  };
  const auto wide = [](const Cell& cell) -> Rule::Next {
    return cell.state() > 1 ? (cell.state() + 1) % 4 : cell.count(1) % 3;
  };
  return {Rule(blocks, 5), Rule(forest, 3, Neighbourhood::von_neumann),
          Rule(wide, 4, Neighbourhood::moore, 2)};
}

/// Unless their boundary is named, those after the first two run only under the last rule.
constexpr std::array<std::string_view, 9> kSweptEdges{
    "P8", "T8", "T8+3,8", "T8,8-5", "K8,8*", "K8*+1,8", "K8,8*+1", "C8", "S8"};

/// Under the other rules and edges each board goes to one configuration in this many, in rotation.
/// The number is coprime to that of the tunings, so that each configuration meets them all.
constexpr std::size_t kShare = 9;

struct Sweep {
  explicit Sweep(const Options& fixed) {
    for (const EngineInfo& info : all_engines()) {
      if (info.uses_kernels && (info.in_place || !fixed.in_place())) engines.push_back(info.engine);
    }
    if (fixed.engine() != Engine::automatic) engines = {fixed.engine()};
    if (!fixed.isa().empty()) isas = {fixed.isa()};
    if (fixed.threads() != 0) threads = {fixed.threads()};
    if (engine_info(fixed.engine()).uses_device) {  // Neither makes a difference there.
      isas.resize(1);
      threads = {*threads.begin()};
    }
    for (const Engine engine : engines) {
      for (const std::string& isa : isas) {
        for (const unsigned count : threads) {
          Options options = Options(fixed).set_engine(engine).set_isa(isa).set_threads(count);
          configurations.push_back(options);
          if (fixed.in_place() || !engine_info(engine).in_place) continue;
          configurations.push_back(options.set_in_place(true));
        }
      }
    }
  }

  std::vector<Engine> engines;
  std::vector<std::string> isas = available_isas();
  std::set<unsigned> threads{1, 2, 3, 8, available_threads()};
  std::vector<Options> configurations;
};

Options tuned(Options options, const Tuning& tuning, Shape size) {
  if (options.tile_width() == 0 && options.tile_height() == 0) {
    // A device builds a kernel for each size of work-group, so its shapes all have twelve blocks.
    const std::uint64_t columns = 1 + tuning.bands % 4;
    engine_info(options.engine()).uses_device
        ? options.set_tile_size(128 * columns, 16 * (12 / columns))
        : options.set_tile_size(tuning.tile_width,
                                ceil_div<std::uint64_t>(size.height, tuning.bands));
  }
  if (options.pass_depth() == 0) options.set_pass_depth(tuning.pass_depth);
  return tuning.tile_width != 0 ? Shortcuts::turned_off(options) : options;
}

class EngineCheck {
 public:
  EngineCheck(const Settings& settings, const Options& fixed, const RunEngine& run)
      : settings_(settings), sweep_(fixed), run_(run) {
    if (!settings.boards.empty()) {
      cases_ = make_cases(settings, {}, Breadth::wide);
      return;
    }
    if (settings.rule) {
      add_suites(*settings.rule, /*twisted=*/true);
      return;
    }
    for (const std::string_view rule : kSweptRules) {
      add_suites(Rule(rule), settings.boundary || rule == kSweptRules.back());
    }
    if (engine_info(fixed.engine()).make_for_diagram == nullptr) return;
    for (const Rule& rule : swept_diagrams())
      add_suites(rule, settings.boundary && rule.radius() == 1);
  }

  Findings run() {
    try {
      for (std::size_t i = 0; i < cases_.size(); ++i) {
        if (std::optional<Findings> findings = check(i)) return std::move(*findings);
        if (settings_.progress) settings_.progress(i + 1, cases_.size());
      }
    } catch (const Stopped&) {
      return Findings::stopped(runs_);
    }
    if (runs_ == 0 && refusal_) throw Error(*refusal_);
    if (runs_ == 0) {
      fail(ErrorKind::unsupported,
           "hashlife is checked only on a torus, for at most {} generations; to check a run on the "
           "plane, use tilelife run --verify or verify_run",
           kMostUnrolledGenerations);
    }
    return {.report = success_report(), .runs_passed = runs_};
  }

 private:
  void add_suites(const Rule& rule, bool twisted) {
    for (const std::string_view suffix : kSweptEdges) {
      const Topology edges(suffix);
      if (settings_.boundary ? settings_.boundary != edges.boundary() : !suits_sizes(edges))
        continue;
      // A boundary that was asked for is left for the engine to refuse.
      const bool is_possible =
          settings_.boundary || (engine_info(sweep_.engines[0]).on_twisted && rule.radius() == 1);
      if (is_twisted(edges) && !(twisted && is_possible)) continue;
      std::ranges::move(make_cases(settings_, {rule, edges}, Breadth::wide),
                        std::back_inserter(cases_));
    }
  }

  /// The caller's limits may allow no square board, and so no sphere.
  [[nodiscard]] bool suits_sizes(const Topology& edges) const {
    if (edges.boundary() != Boundary::sphere) return true;
    try {
      (void)settings_.sizes_in({.edges = edges}).fit({1, 1});
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  /// Which rules that are not tables an engine runs depends on their circuits, and on the board.
  bool takes(const Trial& trial, const Options& options) {
    const Rule& rule = trial.world.rule;
    if (rule.is_table()) return engine_info(options.engine()).on_boards || can_unroll(trial);
    try {
      const Universe dead(
          Pattern().set_rule(rule).set_topology(trial.world.board(trial.board.size)), options);
      return true;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::unsupported) throw;
      refusal_ = error;
      return false;
    }
  }

  std::optional<Findings> check(std::size_t index) {
    const Case& entry = cases_[index];
    const Trial trial = entry.trial();
    const Grid expected = settings_.expected(trial);
    const bool own_board = !settings_.boards.empty();
    const std::size_t count = sweep_.configurations.size();
    const World& first = cases_[0].world;
    const bool is_main = entry.world.rule == first.rule &&
                         (entry.world.edges == first.edges || !is_twisted(entry.world.edges));
    const std::size_t stride = own_board || is_main ? 1 : std::min(count, kShare);
    // Each board first runs untuned, as a user's would. Then the caller's own boards get every
    // tuning, and those of the suite take them in turns.
    const std::uint64_t variants = 1 + (own_board ? kTunings.size() : 1);
    const std::uint64_t rounds = settings_.repeats * variants;

    for (std::size_t i = index % stride; i < count; i += stride) {
      const Engine engine = sweep_.configurations[i].engine();
      if (!takes(trial, sweep_.configurations[i])) continue;
      engines_run_.insert(to_string(engine));
      for (std::uint64_t round = 0; round < rounds; ++round, ++runs_) {
        const Tuning& tuning = kTunings[(round + index + i / stride) % kTunings.size()];
        const Options& untuned = sweep_.configurations[i];
        const Options options =
            round % variants == 0 ? untuned : tuned(untuned, tuning, entry.size);
        const Subject subject{[&](const Trial& t) { return Answer{.cells = run_(t, options)}; }};
        const Checker checker(subject, settings_);
        std::optional<Failure> failure = checker.check(trial, expected);
        if (!failure) continue;
        Findings findings = investigate(checker, entry, std::move(*failure));
        findings.report += fmt::format("The kernel was {}.\n", describe_engine(options));
        findings.runs_passed = runs_;
        findings.engine_options = options;
        return findings;
      }
    }
    return check_use(trial, index);
  }

  /// Each board that the reference is quick on also takes one use, in turn, with some of the
  /// configurations.
  std::optional<Findings> check_use(const Trial& trial, std::size_t index) {
    constexpr std::uint64_t kMostUpdates = 1 << 18;
    if (trial.generations > kMostUpdates / trial.board.cells.size()) return std::nullopt;
    const Use& use = kUses[index % kUses.size()];
    const std::size_t turn = index / kUses.size();
    const Perturbation perturbation = use.perturbation(trial, turn);
    std::optional<Grid> expected;
    const std::size_t stride = std::min(sweep_.configurations.size(), kShare);
    for (std::size_t i = turn % stride; i < sweep_.configurations.size(); i += stride) {
      const Options& untuned = sweep_.configurations[i];
      const Options options =
          (i + turn) % 2 == 0 ? untuned
                              : tuned(untuned, kTunings[turn % kTunings.size()], trial.board.size);
      if (!use.suits(trial, options) || !takes(trial, untuned)) continue;
      throw_if_stopped(settings_.stop);
      if (!expected) expected = kUses[0].run(trial, perturbation, reference_options());
      const Grid actual = use.run(trial, perturbation, options);
      const auto wrong = std::ranges::mismatch(actual.cells, expected->cells).in1;
      if (wrong == actual.cells.end()) {
        ++runs_;
        uses_run_.insert(use.name);
        continue;
      }
      const Point cell = actual.position_of(wrong - actual.cells.begin());
      return Findings{
          .fault = Fault::wrong_cell,
          .report = fmt::format("Wrong cell ({}, {}) after {} of a {}x{} board ({}), with {}.\n"
                                "The kernel was {}.\n",
                                cell.x, cell.y, counted(trial.generations, "generation"),
                                actual.size.width, actual.size.height, describe(trial.world),
                                use.name, describe_engine(options)),
          .runs_passed = runs_,
          .board = trial.pattern().set_perturbation(perturbation),
          .generations = trial.generations,
          .cell = cell,
          .expected = expected->at(cell.x, cell.y),
          .actual = *wrong,
          .engine_options = options};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string success_report() const {
    std::set<std::string> rules;
    std::set<std::string> boundaries;
    std::set<std::string_view> buffers;
    for (const Case& entry : cases_) {
      const std::string rule = entry.world.rule.name();
      rules.insert(rule == kSweptRules.back() ? "a MAP rule" : rule);
      boundaries.insert(to_string(entry.world.edges.boundary()));
    }
    for (const Options& options : sweep_.configurations) {
      buffers.insert(options.in_place() ? "in place" : "two copies");
    }
    const Options& first = sweep_.configurations.front();
    const std::string processor =
        engine_info(first.engine()).uses_device
            ? fmt::format("  device            {}\n", available_devices().at(first.device()))
            : fmt::format("  instruction sets  {}\n  threads           {}\n",
                          fmt::join(sweep_.isas, ", "), fmt::join(sweep_.threads, ", "));
    return fmt::format(
        "OK: {} on {} agree with the reference.\n"
        "  engines           {}\n{}"
        "  memory            {}\n  boundaries        {}\n  rules             {}\n"
        "  also with         {}\n",
        counted(runs_, "run"), counted(cases_.size(), "board"), fmt::join(engines_run_, ", "),
        processor, fmt::join(buffers, ", "), fmt::join(boundaries, ", "), fmt::join(rules, ", "),
        uses_run_.empty() ? "nothing else" : fmt::to_string(fmt::join(uses_run_, "; ")));
  }

  const Settings& settings_;
  Sweep sweep_;
  const RunEngine& run_;
  std::vector<Case> cases_;
  std::set<std::string> engines_run_;
  std::set<std::string_view> uses_run_;
  std::optional<Error> refusal_;  // The last.
  std::uint64_t runs_ = 0;
};

}  // namespace

Verdict check_engines(const Settings& settings, const Options& fixed, const RunEngine& run) {
  return EngineCheck(settings, fixed, run).run().verdict();
}

}  // namespace detail::verifier

Verdict verify_engines(const VerifyOptions& options, const Options& fixed) {
  using namespace detail::verifier;
  const Settings& settings = Settings::of(options);
  return check_engines(settings, fixed, [&](const Trial& trial, const Options& configuration) {
    return advance(trial, configuration, settings.stop);
  });
}

}  // namespace tilelife
