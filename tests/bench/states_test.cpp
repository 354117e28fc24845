// Studies under rules that are not tables.

#include <gtest/gtest.h>

#include <algorithm>

#include "bench/studies.hpp"
#include "support/boards.hpp"
#include "support/diagram_rules.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

BenchOptions study_of(const Rule& rule) {
  return quick().set_sizes({{70, 30}}).set_threads({1}).set_rules({rule}).set_repeats(1);
}

TEST(BenchStates, TheDefaultEngineAgreesWithTheReferenceUnderEveryKindOfRule) {
  const BenchReport report = bench(study_of({}).set_rules(diagrams::all()));
  const BenchReport reference =
      bench(study_of({}).set_rules(diagrams::all()).set_engines({Engine::reference}));
  ASSERT_EQ(report.row_count(), diagrams::all().size());
  for (std::size_t i = 0; i < report.row_count(); ++i) {
    EXPECT_NE(report.row(i).engine, Engine::reference);
    EXPECT_EQ(report.row(i).digest, reference.row(i).digest) << i;
  }
  EXPECT_TRUE(mentions(report.text(), "user rule with 17 states"));
}

TEST(BenchStates, AKernelGetsEveryStateAndIsHeldToThem) {
  // Its calls start from generation 0, which this rule can tell.
  const Rule rule = diagrams::checkered();
  std::vector<Count> counts;
  const auto right = [&](ConstCellView in, CellView out, std::uint64_t generations) {
    if (counts.empty()) counts = Pattern(in, rule).state_counts();
    reference_future(Pattern(in, rule), generations).read({}, out);
  };
  const auto wrong = [&](ConstCellView in, CellView out, std::uint64_t generations) {
    right(in, out, generations);
    auto* const cells = static_cast<std::uint8_t*>(out.data());
    std::replace(cells, cells + out.width() * out.height(), 4, 200);
  };
  const BenchReport report =
      bench(study_of(rule).add_kernel("right", right).add_kernel("wrong", wrong));
  ASSERT_EQ(report.row_count(), 3U);
  EXPECT_EQ(report.row(1).fault, Fault::none);
  EXPECT_EQ(report.row(1).digest, report.row(0).digest);
  EXPECT_EQ(report.row(2).fault, Fault::wrong_cell);
  EXPECT_GT(std::ranges::min(counts), 340U);  // The mean is 420, and the standard deviation 18.

  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "step must be even", [&] {
    (void)bench(study_of(rule).set_step(3).add_kernel("right", right));
  }));
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "a rule with chance", [&] {
    (void)bench(study_of(diagrams::forest()).add_kernel("right", right));
  }));
}

}  // namespace
}  // namespace tilelife::test
