// What we write, opened by the programs whose formats they are, and the other way round.

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "io/strings.hpp"
#include "support/process.hpp"
#include "tilelife/tilelife.hpp"

namespace tilelife::test {
namespace {

std::string body_of(const std::string& rle) {
  std::string body = rle.substr(rle.find('\n', rle.find("rule")));
  std::erase(body, '\n');
  return body;
}

/// bgolly writes only after a step, and this rule changes nothing.
std::string body_seen_by_bgolly(const std::string& path, const std::string& grid) {
  const TempDir dir;
  const ProcessResult result = run_process({"bgolly", "-a", "HashLife", "-r", "B/S012345678" + grid,
                                            "-m", "1", "-o", dir / "out.rle", path});
  return result.status == 0 ? body_of(read_file(dir / "out.rle")) : result.err;
}

TEST(OtherTools, BgollyReadsWhatWeWrite) {
  TILELIFE_NEED_PROGRAM("bgolly");
  const TempDir dir;
  const Pattern soup = Pattern::soup(201, 37, 0.4, 5);
  const std::string body = body_of(save_string(soup, Format::rle));
  for (const std::string grid : {"", ":T201,37", ":P201,37"}) {
    const Pattern board = Pattern(soup).set_topology(Topology(grid));
    for (const Format format :
         {Format::rle, Format::mc, Format::life105, Format::life106, Format::cells}) {
      if (!can_hold(format, board)) continue;
      save(board, dir / "a", FileOptions().set_format(format).set_compressed(grid == ":T201,37"));
      EXPECT_EQ(body_seen_by_bgolly(dir / "a", grid), body) << to_string(format) << grid;
    }
    for (const char* const name : {"checkpoint.rle", "checkpoint.mc"}) {
      Checkpoint(dir / name, board).save(board);
      EXPECT_EQ(body_seen_by_bgolly(dir / name, grid), body) << name << grid;
    }
  }
}

TEST(OtherTools, BgollyRunsTheRuleAndGridThatWeWrite) {
  TILELIFE_NEED_PROGRAM("bgolly");
  const TempDir dir;
  for (const char* const rule : {"B36/S23", "B2/S34H", "B13/S012V", "B2-a3/S12i", "MAPARYXfg"}) {
    const Pattern board =
        Pattern::soup(20, 12, 0.4).set_rule(Rule(rule)).set_topology(Topology(":K20*,12"));
    Universe life(board, Options().set_engine(Engine::reference));
    life.step(5);
    for (const char* const name : {"a.rle", "a.lif", "a.mc"}) {
      // bgolly runs a lopsided rule wrongly from a macrocell file, also from one that it wrote.
      if (std::string_view(rule).starts_with("MAP") && std::string_view(name) == "a.mc") continue;
      save(board, dir / name);
      run_process({"bgolly", "-a", "HashLife", "-m", "5", "-o", dir / "out.rle", dir / name});
      EXPECT_EQ(body_of(read_file(dir / "out.rle")),
                body_of(save_string(life.snapshot(), Format::rle)))
          << rule << " in " << name;
      std::filesystem::remove(dir / "out.rle");
    }
  }
}

TEST(OtherTools, NetpbmAgreesOnPixelsAndOnWhichAreBlack) {
  TILELIFE_NEED_PROGRAM("pamtopnm");
  const auto as_plain = [](const std::string& image) {
    return run_process({"pamtopnm", "-plain"}, image).out;
  };
  const TempDir dir;
  const Pattern soup = Pattern::soup(77, 5, 0.5);
  Checkpoint(dir / "a", soup).save(soup);
  for (const std::string& image :
       {save_string(soup, Format::pbm), read_file(dir / "a"), save_string(soup, Format::pgm)}) {
    EXPECT_EQ(load_string(as_plain(image)).live_cells(), soup.live_cells());
  }
  for (const Format format : {Format::pbm, Format::pgm}) {
    EXPECT_EQ(run_process({"pnminvert"}, save_string(soup, format)).out,
              save_string(soup, format, FileOptions().set_inverted(true)));
  }
  // Netpbm makes the live cells black, which in a grey image is dead.
  const std::string deep = run_process({"pamdepth", "65535"}, save_string(soup, Format::pbm)).out;
  EXPECT_EQ(load_string(deep, FileOptions().set_inverted(true)).live_cells(), soup.live_cells());
}

TEST(OtherTools, NumpyReadsOursAndWeReadAllOfItsOwn) {
  const std::string python = "/usr/bin/python3";  // The one that the system's packages are for.
  TILELIFE_NEED(has_program(python) && run_process({python, "-c", "import numpy"}).status == 0,
                "NumPy");
  const TempDir ours;
  const TempDir theirs;
  const Pattern soup = Pattern::soup(131, 70, 0.5);
  for (const char* const name : {"a.npy", "a.csv", "a.json"}) save(soup, ours / name);
  const ProcessResult result = run_process({python, "-c", R"(
import json, os, sys, numpy as np
os.chdir(sys.argv[1])
a = np.load("a.npy")
assert np.array_equal(a, np.loadtxt("a.csv", delimiter=","))
assert np.array_equal(a, json.load(open("a.json")))
os.chdir(sys.argv[2])
for kind in "b1 i1 u1 <i2 >u2 >i4 <u4 <i8 >i8 <f2 >f2 <f4 >f4 <f8 >f8".split():
    for order in "CF":
        np.save(kind + order, a.astype(kind, order=order))
for version in 2, 3:
    np.lib.format.write_array(open(f"version{version}", "wb"), a, (version, 0))
np.savetxt("floats.txt.gz", a, header="A soup")
np.savetxt("packed.txt", a, fmt="%d", delimiter="")
np.set_printoptions(threshold=a.size)
for name, array in ("ints", a.astype(int)), ("floats", a * 1.0), ("bools", a == 1):
    print(array, file=open(name + ".str", "w"))
    print(repr(array), file=open(name + ".repr", "w"))
)",
                                            ours.path(), theirs.path()});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(theirs.names().size(), 40);
  for (const std::string& name : theirs.names()) {
    EXPECT_EQ(load(theirs / name).live_cells(), soup.live_cells()) << name;
  }
}

}  // namespace
}  // namespace tilelife::test
