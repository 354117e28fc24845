// Each family of rules and each kind of grid, and isotropic rules beside Golly's bgolly.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <random>
#include <vector>

#include "rule/totalistic.hpp"
#include "suite.hpp"
#include "support/process.hpp"

namespace tilelife::suite {
namespace {

Pattern soup_under(const std::string& rule, const std::string& suffix) {
  const Topology grid(suffix);
  return Pattern::soup(grid.width(), grid.height(), 0.37).set_rule(Rule(rule)).set_topology(grid);
}

Options packed_on_one_thread() { return Options().set_engine(Engine::packed).set_threads(1); }

double seconds_taken(const std::function<void()>& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<Rule> random_counting_rules(std::size_t count, unsigned neighbours) {
  std::mt19937 random(1);
  std::vector<Rule> rules(count);
  for (Rule& rule : rules) {
    const detail::Totalistic counts{static_cast<unsigned>(random()),
                                    static_cast<unsigned>(random())};
    rule = detail::make_rule([&](unsigned cells) { return counts.next_state(cells, neighbours); });
  }
  return rules;
}

std::vector<Rule> random_tables(std::size_t count, bool is_isotropic) {
  std::mt19937 random(1);
  std::vector<Rule> rules(count);
  for (Rule& rule : rules) {
    std::vector<bool> table;
    while (table.size() <= detail::around::kAll) table.push_back(random() % 2 == 1);
    rule = detail::make_rule([&](unsigned cells) -> bool {
      // Transposing and turning upside down, by turns, visit all eight symmetries.
      unsigned least = cells;
      for (int i = 0; is_isotropic && i < 4; ++i) {
        const unsigned transposed = detail::transposed_neighbourhood(cells);
        cells = (transposed & 07) << 6 | (transposed & 070) | transposed >> 6;
        least = std::min({least, transposed, cells});
      }
      return table[least];
    });
  }
  return rules;
}

/// Each rule runs once, in turn with Life, and its time includes compiling it.
void add_family(const std::string& name, const std::vector<Rule>& rules) {
  const auto body = [=](benchmark::State& state) {
    constexpr std::uint64_t kGenerations = 20'000;
    const auto rate_of = [](const Rule& rule) {
      Universe life(soup_under(to_string(rule), "T1024"), packed_on_one_thread());
      return 1024.0 * 1024 * kGenerations / seconds_taken([&] { life.step(kGenerations); });
    };
    double rates = 0;
    double shares = 0;
    while (state.KeepRunning()) {
      for (const Rule& rule : rules) {
        const double rate = rate_of(rule);
        rates += rate;
        shares += rate / rate_of(Rule());
      }
    }
    state.counters["cells"] = rates / static_cast<double>(rules.size());
    state.counters["share_of_life"] = shares / static_cast<double>(rules.size());
  };
  // A second iteration would find the code in the cache.
  benchmark::RegisterBenchmark(("rules/" + name).c_str(), body)->Iterations(1)->UseRealTime();
}

void add_single_steps(const std::string& rule) {
  add("rules/single_steps/" + rule, [=](benchmark::State& state) {
    Universe life(soup_under(rule, "T1024"), packed_on_one_thread());
    time_cells(state, 1024 * 1024, [&] { life.step(1); });
  });
}

/// Rules that are each too brief to be compiled.
void scan_rules(benchmark::State& state) {
  const std::vector<Rule> rules = random_counting_rules(1000, detail::around::kMoore);
  Pattern soup = soup_under("B3/S23", "T64");
  while (state.KeepRunningBatch(std::ssize(rules))) {
    for (const Rule& rule : rules) Universe(soup.set_rule(rule), packed_on_one_thread()).step(500);
  }
  state.SetItemsProcessed(state.iterations());
}

/// The last population that bgolly's QuickLife prints, from a line such as `1,000: 35,021`.
std::string population_by_bgolly(const std::filesystem::path& file, std::uint64_t generations) {
  const std::string out =
      test::run_process({"bgolly", "-m", std::to_string(generations), "-i",
                         std::to_string(std::max<std::uint64_t>(generations, 1)), file})
          .out;
  std::string digits = out.substr(out.rfind(':') + 1);
  std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
  return digits;
}

/// Both step the same soup. The time that bgolly takes to start and to load it is subtracted.
void race_bgolly(benchmark::State& state, const Pattern& soup, const std::string& isa) {
  constexpr std::uint64_t kGenerations = 1000;
  if (!test::has_program("bgolly")) return state.SkipWithError("bgolly is not installed");
  const test::TempDir folder;
  const std::filesystem::path file = folder / "soup.rle";
  save(soup, file);
  double ours = 0;
  double theirs = 0;
  while (state.KeepRunning()) {
    Universe life(soup, packed_on_one_thread().set_isa(isa));
    std::string population;
    ours += seconds_taken([&] { life.step(kGenerations); });
    theirs += seconds_taken([&] { population = population_by_bgolly(file, kGenerations); });
    theirs -= seconds_taken([&] { population_by_bgolly(file, 0); });
    if (population != to_string(life.population())) state.SkipWithError("the populations differ");
  }
  state.counters["seconds"] = {ours, benchmark::Counter::kAvgIterations};
  state.counters["bgolly_seconds"] = {theirs, benchmark::Counter::kAvgIterations};
  state.counters["times_as_fast"] = theirs / ours;
}

}  // namespace

void add_rule_benchmarks() {
  for (const char* rule :
       {"B36/S23", "B3678/S34678", "B2/S013V", "B2/S34H", "B2-a/S12", "B3/S2-i34q"}) {
    add_family(rule, {Rule(rule)});
  }
  add_family("random_counts", random_counting_rules(20, detail::around::kMoore));
  add_family("random_von_neumann", random_counting_rules(4, detail::around::kVonNeumann));
  add_family("random_hexagonal", random_counting_rules(4, detail::around::kHexagonal));
  add_family("random_isotropic", random_tables(2, true));
  add_family("random_map", random_tables(2, false));
  for (const char* rule : {"B3/S23", "B36/S23", "B2-a/S12"}) add_single_steps(rule);
  add("rules/scan", scan_rules);
  const std::vector<std::string> isas = available_isas();
  for (const std::string& isa : isas) {
    if (isa != isas.front() && isa != "avx2") continue;
    for (const char* rule : {"B2-a/S12", "B3/S2-i34q"}) {
      add(fmt::format("rules_against_bgolly/{}/{}", isa, rule),
          [=](benchmark::State& state) { race_bgolly(state, soup_under(rule, "T1024"), isa); });
    }
  }
}

}  // namespace tilelife::suite
