// Engines and arrays under rules that get compiled. Each test has rules of its own, because the
// cache of code is the process's.

#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "kernel/compiled/self_compiling_rule.hpp"
#include "kernel/kernels.hpp"
#include "support/allocation_counter.hpp"
#include "support/boards.hpp"

namespace tilelife::test {
namespace {

class CompiledRules : public testing::Test {
 protected:
  void SetUp() override {
    if (!available_isas().front().starts_with("avx")) {
      GTEST_SKIP() << "no code is generated for this processor";
    }
  }

  static Options alone_on(Engine engine) { return Options().set_engine(engine).set_threads(1); }

  static std::string circuit_after(const Pattern& start, std::uint64_t generations,
                                   const Options& options) {
    Universe life(start, options);
    life.step(generations);
    return life.circuit();
  }

  /// Whether a job that is too brief to pay for compiling finds code for the rule.
  static bool is_in_cache(const Rule& rule) {
    detail::SelfCompilingRule probe(rule);
    probe.expect_work(1 << 21, detail::kernels_for("").lanes);
    return probe.walks != nullptr;
  }
};

TEST_F(CompiledRules, AUniverseSaysWhichCircuitRan) {
  const Pattern start = soup_on(Topology(":T256"), 1, Rule("B35678/S2467"));
  const Options packed = alone_on(Engine::packed);
  EXPECT_EQ(circuit_after(start, 10, packed), "general");
  EXPECT_EQ(circuit_after(start, 5000, packed), "compiled");
  EXPECT_EQ(circuit_after(start, 100, packed), "compiled");
  EXPECT_EQ(circuit_after(start, 10, without_shortcuts(packed).set_isa("sse4")), "general");
  EXPECT_EQ(circuit_after(start, 1, alone_on(Engine::bytes)), "none");
  EXPECT_EQ(circuit_after(Pattern(start).set_rule({}), 10, packed), "life");
}

TEST_F(CompiledRules, ASurveyOfSoupsCompilesItsRule) {
  const Rule rule("B2-a/S12");
  const auto make = [&](std::uint64_t seed) {
    return Pattern::soup(16, 16, 0.5, seed).set_rule(rule).set_topology({});
  };
  settle_soups(
      make, 1, 1000, 10'000, false, [](const SoupEnd&) {}, alone_on(Engine::automatic));
  EXPECT_TRUE(is_in_cache(rule));
}

TEST_F(CompiledRules, TakeOverInTheMiddleOfARun) {
  struct Case {
    Engine engine;
    const char* grid;
    const char* rule;
  };
  for (const auto& [engine, grid, rule] :
       {Case{Engine::packed, ":T600,64", "B2ce3ai/S234k"},
        Case{Engine::packed, ":K600*,64", "B2ek3-j/S1c23"},
        Case{Engine::sparse, ":P200,200", "B2in34/S13-a"},
        Case{Engine::sparse, "", "B012-a4/S0135k"}, Case{Engine::hashlife, "", "B2-c3/S1e24"}}) {
    SCOPED_TRACE(rule);
    const Topology topology = *grid == 0 ? Topology() : Topology(grid);
    const Pattern start = topology.is_bounded()
                              ? soup_on(topology, 1, Rule(rule))
                              : Pattern::soup(400, 400, 0.4).set_topology({}).set_rule(Rule(rule));
    // The general circuits, which other tests hold to the reference.
    Universe general(start, alone_on(engine).set_isa("sse4"));
    Universe life(start, alone_on(engine));
    life.step(1);
    EXPECT_EQ(life.circuit(), "general");
    while (life.circuit() == "general" && life.generation() < 20'000) life.step(8);
    EXPECT_EQ(life.circuit(), "compiled");
    life.step(20);
    general.step(life.generation());
    EXPECT_EQ(life.digest(), general.digest());
  }
}

TEST_F(CompiledRules, AStepperCompilesInItsFirstCallAndAllocatesInNoOther) {
  const Pattern start = soup_on(Topology(":T1024"), 1, Rule("B2a3-n/S23-e4w"));
  std::vector<std::uint8_t> cells = matrix_of(start);
  const CellView view(cells.data(), 1024, 1024);
  Stepper stepper(start.rule(), Boundary::torus, alone_on(Engine::automatic));
  EXPECT_FALSE(is_in_cache(start.rule()));
  stepper.step_in_place(view, 2);
  EXPECT_TRUE(is_in_cache(start.rule()));
  EXPECT_TRUE(cells == matrix_of(reference_future(start, 2)));
  const std::size_t after_first = allocations();
  for (int i = 0; i < 100; ++i) stepper.step_in_place(view, 2);
  EXPECT_EQ(allocations(), after_first);
}

/// As systemd's MemoryDenyWriteExecute does, for this process alone.
bool forbid_new_code() {
  std::array<sock_filter, 6> filter{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog program{filter.size(), filter.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

TEST_F(CompiledRules, GiveWayToTheGeneralCircuitsWhereCodeIsForbidden) {
  if (prctl(PR_GET_SECCOMP) < 0) GTEST_SKIP() << "this system has no seccomp to forbid it with";
  const auto run_without_code = [] {
    const Pattern start = soup_on(Topology(":T600,20"), 1, Rule("B2k3-c/S2-n35"));
    if (!forbid_new_code()) return 1;
    Universe life(start, without_shortcuts(alone_on(Engine::packed)));
    life.step(10);
    if (life.circuit() != "general") return 2;
    return same_cells(reference_future(start, 10), life.snapshot()) ? 0 : 3;
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::_Exit(run_without_code()), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace tilelife::test
