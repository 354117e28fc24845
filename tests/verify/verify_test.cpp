// The verifier, through the library. tests/cli covers kernels that are programs.

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <set>

#include "support/boards.hpp"
#include "support/errors.hpp"
#include "verify/buggy_kernels.hpp"
#include "verify/engines/engines.hpp"

namespace tilelife::test {
namespace {

namespace verifier = detail::verifier;
using namespace std::chrono_literals;

std::uint8_t* cells_of(CellView view) { return static_cast<std::uint8_t*>(view.data()); }
std::size_t area(ConstCellView view) { return view.width() * view.height(); }

void correct(ConstCellView in, CellView out, std::uint64_t generations) {
  step(in, out, generations, {}, Boundary::dead, Options().set_threads(1));
}

void correct_once(ConstCellView in, CellView out) { correct(in, out, 1); }

VerifyOptions small() { return VerifyOptions().set_max_size(20, 20).set_max_generations(4); }

testing::AssertionResult found(Fault fault, std::string_view words, const Verdict& verdict) {
  return testing::AssertionResult(verdict.fault() == fault &&
                                  verdict.report().find(words) != std::string::npos)
         << verdict;
}

std::vector<std::uint8_t> run(const Kernel& kernel, const Pattern& board, std::uint64_t count) {
  const std::vector<std::uint8_t> in = matrix_of(board);
  std::vector<std::uint8_t> out(in.size());
  const Topology size = board.topology();
  kernel({in.data(), size.width(), size.height()}, {out.data(), size.width(), size.height()},
         count);
  return out;
}

class OneBug : public testing::TestWithParam<std::size_t> {};

TEST_P(OneBug, IsCaughtAtTheRightCell) {
  const Bug& bug = kBugs[GetParam()];
  const Kernel kernel = kernel_of(bug.next_state);
  const Verdict verdict = verify(kernel);
  SCOPED_TRACE(verdict.report());
  ASSERT_EQ(verdict.fault(), Fault::wrong_cell);
  EXPECT_EQ(verdict.mistake(), bug.mistake);

  // Nothing is taken from the verdict but its board and count.
  const Pattern board = verdict.board();
  const std::uint64_t last = verdict.generations();
  for (std::uint64_t earlier = 1; earlier < last; ++earlier) {
    ASSERT_EQ(run(kernel, board, earlier), matrix_of(reference_future(board, earlier)));
  }
  const std::vector<std::uint8_t> expected = matrix_of(reference_future(board, last));
  const std::vector<std::uint8_t> actual = run(kernel, board, last);
  const auto [right, wrong] = std::ranges::mismatch(expected, actual);
  const std::int64_t index = right - expected.begin();
  ASSERT_LT(index, std::ssize(expected));
  const auto width = static_cast<std::int64_t>(board.topology().width());
  const Point cell{index % width, index / width};
  EXPECT_EQ(verdict.cell(), cell);
  EXPECT_EQ(verdict.expected(), *right);
  EXPECT_EQ(verdict.actual(), *wrong);

  const std::vector<std::uint8_t> before = matrix_of(reference_future(board, last - 1));
  EXPECT_TRUE(bug.shows_at(
      {before.data(), nullptr, nullptr, width, std::ssize(before) / width, cell.x, cell.y, last}));
  EXPECT_LE(board.population(), 9U);
  EXPECT_LE(std::min(board.topology().width(), board.topology().height()), 4U);
}

INSTANTIATE_TEST_SUITE_P(Verify, OneBug, testing::Range<std::size_t>(0, kBugs.size()),
                         [](const auto& test) { return kBugs[test.param].name; });

TEST(Verify, CorrectKernelsPass) {
  EXPECT_TRUE(verify(correct));
  EXPECT_TRUE(verify(correct_once, small()));
  EXPECT_TRUE(verify(kernel_of([](const Site& site) { return site.correct(); }), small()));
  EXPECT_TRUE(verify(correct, small().set_isolated(true)));
  const Rule rule("B0136/S23");
  const auto other = [&](ConstCellView in, CellView out) {
    step(in, out, 1, rule, Boundary::torus);
  };
  EXPECT_TRUE(verify(other, small().set_rule(rule).set_boundary(Boundary::torus)));
  EXPECT_FALSE(verify(other, small()));
}

TEST(Verify, GoogleTestPrintsTheBoardsSideBySide) {
  const std::vector<std::uint8_t> cells{0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0};
  const auto options =
      VerifyOptions().add_board(Pattern({cells.data(), 4, 3})).set_shrinking(false);
  const Kernel kernel = kernel_of([](const Site& site) { return site.x < 2 && site.correct(); });
  EXPECT_NONFATAL_FAILURE(EXPECT_TRUE(verify(kernel, options)),
                          "(2, 1) at generation 1 of a board of 4x3 should be alive, but is dead.\n"
                          "A generation earlier it was dead, with 3 live neighbours"
                          " (B3/S23, dead edges).\n\n"
                          "     input      expected   actual\n"
                          "         2          2          2\n"
                          "  0  .[O . .]   . . . .    . . . .\n"
                          "  1  .[O . .]   O O(O).    O O(.).\n"
                          "  2  .[O . .]   . . . .    . . . .\n");
}

TEST(Verify, NamesWellKnownMistakes) {
  const auto mistake = [](const Kernel& kernel, const VerifyOptions& options = {}) {
    return to_string(verify(kernel, options).mistake());
  };
  using In = ConstCellView;
  using Out = CellView;
  EXPECT_EQ(mistake([](In in, Out out, auto n) { step(in, out, n, {}, Boundary::torus); }),
            "torus_edges");
  EXPECT_EQ(mistake(correct, VerifyOptions().set_boundary(Boundary::torus)), "dead_edges");
  EXPECT_EQ(mistake([](In in, Out out, auto n) { correct(in, out, n + 1); }), "extra_generation");
  EXPECT_EQ(mistake([](In in, Out out, auto n) { correct(in, out, n - 1); }), "missing_generation");
  EXPECT_NE(
      verify([](In in, Out out, std::uint64_t) { correct(in, out, 1); }).report().find("-g 1"),
      std::string::npos);
  EXPECT_EQ(mistake([](In in, Out out, auto n) { correct(in, out, n | 1U); }), "extra_generation");
  EXPECT_EQ(mistake([](In in, Out out, auto n) {
              const auto height = static_cast<std::ptrdiff_t>(out.height());
              correct(in, {cells_of(out), out.width(), out.height(), height, 1}, n);
            }),
            "transposed");
  EXPECT_EQ(mistake([](In in, Out out, auto n) {
              correct({static_cast<const std::uint8_t*>(in.data()), in.height(), in.width()},
                      {cells_of(out), out.height(), out.width()}, n);
            }),
            "transposed");
  EXPECT_EQ(mistake([](In in, Out out, auto n) {
              correct(in, out, n);
              for (std::size_t i = 0; i < area(out); ++i) cells_of(out)[i] ^= 1U;
            }),
            "inverted");
  // On the smallest failing board this one looks like several of them.
  EXPECT_EQ(mistake([](In in, Out out, auto n) { step(in, out, n, Rule("B3/S023")); }), "none");
}

struct Survey {
  std::set<std::pair<std::size_t, std::size_t>> sizes;
  std::set<std::uint64_t> generations;
  std::set<unsigned> neighbourhoods;  // Of the boards with nine cells.
  std::set<std::uint64_t> digests;
  bool full = false;
  bool empty = false;
};

Survey survey(const VerifyOptions& options) {
  Survey seen;
  const auto spy = [&](ConstCellView in, CellView out, std::uint64_t generations) {
    const Pattern board(in);
    seen.sizes.emplace(in.width(), in.height());
    seen.generations.insert(generations);
    seen.digests.insert(board.digest());
    seen.full |= board.population() == area(in);
    seen.empty |= board.population() == 0;
    const auto* const cells = static_cast<const std::uint8_t*>(in.data());
    if (area(in) == 9) {
      unsigned bits = 0;
      for (std::size_t cell = 0; cell < 9; ++cell) bits = bits << 1 | cells[cell];
      seen.neighbourhoods.insert(bits);
    }
    correct(in, out, generations);
  };
  EXPECT_TRUE(verify(spy, options));
  return seen;
}

TEST(Verify, TheSuiteGoesWhereKernelsBreak) {
  const Survey seen = survey({});
  std::set<std::size_t> widths;
  std::set<std::size_t> heights;
  for (const auto& [width, height] : seen.sizes) {
    widths.insert(width);
    heights.insert(height);
  }
  for (const std::size_t seam : {8U, 32U, 64U, 128U, 256U, 512U}) {
    for (const std::size_t side : {seam - 1, seam, seam + 1}) {
      EXPECT_TRUE(widths.contains(side) && heights.contains(side)) << side;
    }
  }
  const decltype(seen.sizes) odd{{1, 1}, {1, 67}, {67, 1}, {31, 37}};
  EXPECT_TRUE(std::ranges::includes(seen.sizes, odd));
  EXPECT_TRUE(std::ranges::includes(seen.generations, std::set<std::uint64_t>{1, 2, 3, 257, 1000}));
  EXPECT_TRUE(seen.full && seen.empty);
  EXPECT_EQ(survey(VerifyOptions().add_size(3, 3)).neighbourhoods.size(), 512U);
}

TEST(Verify, TheSeedDecidesTheSuite) {
  EXPECT_EQ(survey(small()).digests, survey(small()).digests);
  EXPECT_NE(survey(small()).digests, survey(small().set_seed(1)).digests);
}

TEST(Verify, KeepsToTheSizesThatTheKernelAccepts) {
  const auto expect_confined = [](const VerifyOptions& options, auto accepts, Topology smallest) {
    const auto kernel = [&](ConstCellView in, CellView out) {
      EXPECT_TRUE(accepts(in.width(), in.height())) << in.width() << 'x' << in.height();
      step(in, out, 1, {}, Boundary::torus);
    };
    EXPECT_TRUE(verify(
        kernel, VerifyOptions(options).set_boundary(Boundary::torus).set_max_generations(1)));
    const Verdict verdict = verify(kernel, options);
    EXPECT_EQ(verdict.board().topology(), smallest) << verdict;
    EXPECT_EQ(verdict.mistake(), Mistake::torus_edges);
  };
  expect_confined(
      VerifyOptions().set_size_multiple(8, 1).set_min_size(1, 5).set_max_size(70, 12),
      [](auto w, auto h) { return w % 8 == 0 && w <= 70 && h >= 5 && h <= 12; }, Topology("P8,5"));
  expect_confined(
      VerifyOptions().set_square(true).set_size_multiple(2, 3).set_max_size(30, 40),
      [](auto w, auto h) { return w == h && w % 6 == 0 && w <= 30; }, Topology("P6,6"));
  expect_confined(
      VerifyOptions().add_size(13, 10).add_size(4, 5),
      [](auto w, auto h) { return (w == 13 && h == 10) || (w == 4 && h == 5); }, Topology("P4,5"));
}

TEST(Verify, FindsTheFirstWrongGenerationOfTheCallersBoard) {
  // The glider's leading cell enters column 5 at generation 11.
  const Pattern board = Pattern(glider()).set_topology(Topology("P12,12"));
  const Kernel kernel = kernel_of([](const Site& site) { return site.x != 5 && site.correct(); });
  const auto once = [&](ConstCellView in, CellView out) { kernel(in, out, 1); };
  ASSERT_EQ(reference_future(board, 10).bounds().value_or(Box{}).x + 3, 5);
  auto options = VerifyOptions().add_board(board).set_shrinking(false);
  EXPECT_TRUE(verify(kernel, options.set_max_generations(10)));
  options.set_max_generations(40);
  for (const Verdict& verdict : {verify(kernel, options), verify(once, options)}) {
    EXPECT_EQ(verdict.generations(), 11U) << verdict;
    EXPECT_TRUE(same_cells(board, verdict.board()));
  }
  EXPECT_EQ(verify(kernel, options.set_shrinking(true)).generations(), 1U);
}

TEST(Verify, GuardCellsCatchStrayWritesInThisProcessAndAnother) {
  for (const bool isolated : {false, true}) {
    const auto after = [&](void (*stray)(std::uint8_t * in, std::uint8_t * out,
                                         std::size_t cells)) {
      const auto kernel = [&](ConstCellView in, CellView out) {
        correct_once(in, out);
        stray(static_cast<std::uint8_t*>(const_cast<void*>(in.data())), cells_of(out), area(in));
      };
      return verify(kernel, small().set_isolated(isolated));
    };
    constexpr Fault kStray = Fault::stray_write;
    EXPECT_TRUE(found(kStray, "out[1]", after([](auto, auto out, auto n) { out[n] = 0; })));
    EXPECT_TRUE(found(kStray, "out[-1]", after([](auto, auto out, auto) { out[-1] = 1; })));
    EXPECT_TRUE(found(kStray, "in[1]", after([](auto in, auto, auto n) { in[n] = 0; })));
    EXPECT_TRUE(found(kStray, "out[1]", after([](auto in, auto out, auto n) { out[n] = in[n]; })));
    EXPECT_TRUE(found(kStray, "(0, 0) of its input", after([](auto in, auto, auto) { *in ^= 1; })));
  }
}

TEST(Verify, SeesCellsThatWereNeverWritten) {
  const Verdict verdict = verify([](ConstCellView in, CellView out) {
    const std::size_t width = in.width();
    std::vector<std::uint8_t> next(area(in));
    correct_once(in, {next.data(), width, in.height()});
    for (std::size_t y = 1; width > 2 && y + 1 < in.height(); ++y) {
      std::memcpy(cells_of(out) + y * width + 1, &next[y * width + 1], width - 2);
    }
  });
  EXPECT_TRUE(found(Fault::unwritten_cell, "(?)", verdict));
  EXPECT_EQ(verdict.actual(), std::nullopt);
  EXPECT_EQ(verdict.mistake(), Mistake::edges_unchanged);
}

TEST(Verify, ReportsCrashesHangsAndRaces) {
  const auto when_wide = [](void (*misbehave)(), const VerifyOptions& options) {
    const auto kernel = [&](ConstCellView in, CellView out) {
      if (in.width() > 10) misbehave();
      correct_once(in, out);
    };
    return verify(kernel, options);
  };
  const VerifyOptions isolated = small().set_isolated(true);
  const Verdict crash = when_wide([] { std::raise(SIGSEGV); }, isolated);
  EXPECT_TRUE(found(Fault::crash, "SIGSEGV", crash));
  EXPECT_EQ(crash.board().topology(), Topology("P11,1"));
  EXPECT_TRUE(found(Fault::crash, "status 0", when_wide([] { _exit(0); }, isolated)));
  EXPECT_TRUE(found(Fault::crash, "'no room'",
                    when_wide([] { throw std::length_error("no room"); }, small())));
  EXPECT_TRUE(found(Fault::timeout, "0.05 s",
                    when_wide([] { pause(); }, VerifyOptions(isolated).set_timeout(50ms))));

  int calls = 0;
  const auto racy = [&](ConstCellView in, CellView out) {
    correct_once(in, out);
    if (++calls % 5 == 0) *cells_of(out) ^= 1U;
  };
  EXPECT_TRUE(found(Fault::nondeterministic, "different answers", verify(racy, small())));
  const auto one_board = VerifyOptions().add_board(soup_on(Topology("P9,9"), 1));
  calls = 0;
  EXPECT_TRUE(verify(racy, one_board));
  EXPECT_FALSE(verify(racy, VerifyOptions(one_board).set_repeats(5)));
}

TEST(Verify, StopsWhenAsked) {
  std::atomic<bool> stop = false;
  const Verdict verdict = verify(
      correct, small().set_stop(&stop).set_progress([&](auto done, auto) { stop = done == 3; }));
  EXPECT_EQ(verdict.fault(), Fault::stopped);
  EXPECT_EQ(verdict.runs_passed(), 3U);
}

TEST(Verify, RefusesImpossibleOptions) {
  const auto refused = [](ErrorKind kind, std::string_view cause, const VerifyOptions& options) {
    return fails_with(kind, cause, [&] { (void)verify(correct, options); });
  };
  constexpr ErrorKind kBad = ErrorKind::bad_input;
  EXPECT_TRUE(refused(kBad, "no board has", small().set_size_multiple(32, 1)));
  EXPECT_TRUE(refused(kBad, "30x3 is outside", small().add_size(30, 3)));
  EXPECT_TRUE(refused(kBad, "outside", small().add_board(Pattern::soup(30, 3, 0.5))));
  EXPECT_TRUE(
      refused(ErrorKind::limit, "verifying", VerifyOptions().add_size(1ULL << 40, 1ULL << 40)));
  EXPECT_TRUE(fails_with(kBad, "bounded", [] { small().add_board(Pattern(glider())); }));
  EXPECT_TRUE(fails_with(kBad, "positive", [] { small().set_timeout(0s); }));
  EXPECT_TRUE(fails_with(kBad, "empty", [] { (void)verify(Kernel()); }));
}

TEST(VerifyEngines, FindsAFaultInOneConfigurationOnATiledWideTorus) {
  const auto broken = [](const verifier::Trial& trial, const Options& options) {
    verifier::Grid cells = verifier::advance(trial, options, nullptr);
    const bool faulty = options.threads() == 3 && options.in_place() && options.tile_height() != 0;
    if (faulty && cells.size.width > 4096) cells.at(4096, 0) ^= 1U;
    return cells;
  };
  const auto options =
      VerifyOptions().set_boundary(Boundary::torus).set_max_size(9000, 4).set_max_generations(2);
  const Verdict verdict =
      verifier::check_engines(verifier::Settings::of(options),
                              Options().set_isa("scalar").set_engine(Engine::packed), broken);
  EXPECT_TRUE(found(Fault::wrong_cell, "packed engine (scalar, 3 threads, in place)", verdict));
  EXPECT_EQ(verdict.board().topology(), Topology("T4097,1"));
  EXPECT_EQ(verdict.engine_options().value_or(Options()).threads(), 3U);
}

TEST(Verify, TakesAKernelThroughTwistedBoundariesAndNamesPlainOnes) {
  for (const Boundary boundary : {Boundary::klein, Boundary::cross, Boundary::sphere}) {
    const Kernel twisting = [&](ConstCellView in, CellView out, std::uint64_t generations) {
      Universe life(Pattern(in).set_topology({boundary, in.width(), in.height()}));
      life.step(generations);
      life.read({}, out);
    };
    EXPECT_TRUE(verify(twisting, small().set_boundary(boundary)));
    const Verdict verdict = verify(correct, small().set_boundary(boundary));
    EXPECT_TRUE(found(Fault::wrong_cell, to_string(boundary), verdict));
    EXPECT_EQ(verdict.mistake(), Mistake::dead_edges);
  }
}

TEST(VerifyEngines, FindsAFaultThatNeedsAShiftAndARuleWithoutSymmetry) {
  const auto broken = [](const verifier::Trial& trial, const Options& options) {
    verifier::Grid cells = verifier::advance(trial, options, nullptr);
    const std::string world = to_string(trial.world.rule) + to_string(trial.pattern().topology());
    if (world.starts_with("MAP") && world.ends_with("*+1")) cells.at(0, 0) ^= 1U;
    return cells;
  };
  const Verdict verdict = verifier::check_engines(
      verifier::Settings::of(small()),
      Options().set_isa("scalar").set_engine(Engine::packed).set_threads(1), broken);
  EXPECT_TRUE(found(Fault::wrong_cell, "klein, shifted by 1 in y", verdict));
}

TEST(VerifyRun, AdvancesTheUniverseOnEveryTopology) {
  for (const Pattern& start : {soup_on(Topology("T70,20"), 1), Pattern(glider())}) {
    Universe universe(start);
    EXPECT_TRUE(verify_run(universe, 600));
    EXPECT_TRUE(same_cells(reference_future(start, 600), universe.snapshot()));
    EXPECT_EQ(universe.generation(), 600U);
  }
}

TEST(VerifyRun, FindsTheFirstWrongGenerationAndCell) {
  // A block far from the glider appears from nowhere at generation 20, within the stretch 15 to 31.
  const Pattern block(draw({"OO", "OO"}, {-50, -70}));
  const auto spoilt = [&](const Pattern& start, std::uint64_t generations) {
    Universe universe(reference_future(start, generations));
    if (universe.generation() >= 20) universe.place({}, block);
    return universe.snapshot();
  };
  const auto check = [&](const verifier::Rerun& rerun) {
    Universe universe{Pattern(glider())};
    const auto spoil = [&](std::uint64_t generation) {
      if (generation == 15) universe.place({}, block);
    };
    return verifier::check_run(universe, 100, nullptr, spoil, rerun);
  };
  EXPECT_TRUE(found(Fault::wrong_cell, "(-50, -70) at generation 20 ", check(spoilt)));
  EXPECT_TRUE(found(Fault::nondeterministic, "at generation 31 ", check(reference_future)));
}

}  // namespace
}  // namespace tilelife::test
