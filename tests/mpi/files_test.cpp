// The ranks' files, against those of a single process.

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "mpi/teams.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"
#include "support/perturbations.hpp"
#include "support/temp_dir.hpp"

namespace tilelife::test {
namespace {

/// Two columns where the team allows, so that rows are shared out too.
mpi::SplitOptions grid_for(MPI_Comm team) {
  return mpi::SplitOptions().set_rank_columns(size_of(team) % 2 == 0 ? 2 : 1);
}

std::string bytes_saved(const Pattern& pattern, FileOptions options, Format format) {
  std::ostringstream out;
  save(pattern, out, options.set_format(format));
  return out.str();
}

std::string shared_file(const std::string& name, const std::string& contents) {
  on_rank_0([&] { std::ofstream(shared_path(name), std::ios::binary) << contents; });
  return shared_path(name);
}

void expect_loaded_alike(MPI_Comm team, const std::string& path, const FileOptions& options) {
  Format expected_format = Format::automatic;
  const Pattern expected = load(path, options, &expected_format);
  Format format = Format::automatic;
  const auto universe = mpi::Universe::load(team, path, options, {}, grid_for(team), &format);
  EXPECT_EQ(universe.digest(), expected.digest()) << path;
  EXPECT_EQ(format, expected_format);
  EXPECT_EQ(universe.rule(), expected.rule());
  EXPECT_EQ(universe.topology(), expected.topology());
  EXPECT_EQ(universe.generation(), expected.generation());
}

TEST(SplitFiles, AreByteForByteThoseOfOneProcess) {
  on_each_team([](MPI_Comm team) {
    const Pattern board = soup_on({Boundary::torus, 83, 5}, 3, Rule("B013/S012")).set_generation(7);
    const mpi::Universe universe(team, board, {}, grid_for(team));
    for (const Format format : {Format::pbm, Format::rle, Format::npy}) {
      const std::string path =
          shared_path(std::to_string(size_of(team)) + ": " + to_string(format));
      const FileOptions options = FileOptions().set_format(format).set_inverted(size_of(team) > 4);
      universe.save(path, options);
      EXPECT_EQ(read_file(path), bytes_saved(board, options, format));
      expect_loaded_alike(team, path, options);
    }
  });
}

TEST(SplitFiles, KeepTheNoiseAndAskForTheMask) {
  const Pattern mask = Pattern::soup(83, 5, 0.1, 9);
  const Perturbation noise = Perturbation().set_flip_probability(0.1).set_keep_dead(mask);
  const Pattern start = soup_on({Boundary::torus, 83, 5}, 3, Rule("B36/S23"));
  mpi::Universe first(MPI_COMM_WORLD, Pattern(start).set_perturbation(noise));
  first.step(5);
  for (const Format format : {Format::pbm, Format::rle}) {
    const std::string path = shared_path("noisy." + to_string(format));
    first.save(path);
    EXPECT_EQ(read_file(path), bytes_saved(perturbed_future(start, noise, 5), {}, format));
    auto second = mpi::Universe::load(MPI_COMM_WORLD, path);
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "keep-dead mask", [&] { second.step(); }));
    second.set_perturbation(second.perturbation().set_keep_dead(mask));
    second.step(7);
    EXPECT_EQ(second.digest(), perturbed_future(start, noise, 12).digest());
  }
}

TEST(SplitFiles, MayHaveLongPaths) {
  const std::string folder = shared_path(std::string(250, 'd'));
  on_rank_0([&] { std::filesystem::create_directory(folder); });
  const Pattern board = soup_on({Boundary::dead, 20, 20}, 0);
  mpi::Universe(MPI_COMM_WORLD, board).save(folder + "/board.pbm");
  EXPECT_EQ(mpi::Universe::load(MPI_COMM_WORLD, folder + "/board.pbm").digest(), board.digest());
}

TEST(SplitFiles, LargeOnesTravelInManyParts) {
  for (const Size size : {Size{3001, 1700}, Size{2'200'003, 2}}) {
    const Pattern board = soup_on({Boundary::dead, size.width, size.height}, 4);
    const mpi::Universe universe(MPI_COMM_WORLD, board);
    std::stringstream stream;
    universe.save(stream, FileOptions().set_format(Format::pbm));
    universe.save(shared_path("large.pbm"));
    on_rank_0([&] {
      EXPECT_TRUE(stream.str() == bytes_saved(board, {}, Format::pbm));
      EXPECT_TRUE(stream.str() == read_file(shared_path("large.pbm")));
    });
    EXPECT_EQ(mpi::Universe::load(MPI_COMM_WORLD, stream).digest(), board.digest());
    expect_loaded_alike(MPI_COMM_WORLD, shared_path("large.pbm"), {});
  }
}

TEST(SplitFiles, ArePlacedAsOneProcessPlacesThem) {
  const std::string noisy = shared_file("noisy.pbm", "P4 # padded with ones\n3 2\n\xBF\x7F\n");
  const std::string soup =
      shared_file("soup.pbm", bytes_saved(soup_on({Boundary::dead, 77, 19}, 0), {}, Format::pbm));
  const std::string cases = TILELIFE_TEST_DATA "/cases/";
  on_each_team([&](MPI_Comm team) {
    const auto larger = FileOptions().set_size(99, 41).set_boundary(Boundary::torus);
    expect_loaded_alike(team, noisy, {});
    expect_loaded_alike(team, soup,
                        FileOptions(larger).set_rule(Rule("B36/S23")).set_inverted(true));
    expect_loaded_alike(team, cases + "pbm_plain.pbm", {});
    expect_loaded_alike(team, cases + "rle_position_generation.rle", larger);
  });
}

TEST(SplitFiles, ABadOneFailsOnEveryRank) {
  const auto refuses = [](std::string_view cause, const std::string& path) {
    return fails_with(ErrorKind::bad_input, cause,
                      [&] { static_cast<void>(mpi::Universe::load(MPI_COMM_WORLD, path)); });
  };
  EXPECT_TRUE(refuses("absent.pbm: cannot read: No such file", shared_path("absent.pbm")));
  EXPECT_TRUE(
      refuses("short.pbm: the file ends after 2 of", shared_file("short.pbm", "P4 8 3 ab")));
  EXPECT_TRUE(refuses("goes on after", shared_file("long.pbm", "P4 8 3 abcd")));
  EXPECT_TRUE(refuses("CRLF", shared_file("crlf.pbm", "P4 8 3\r\nab ")));
  EXPECT_TRUE(refuses("height", shared_file("header.pbm", "P4 8 x abcd")));
  EXPECT_TRUE(refuses("line 2", shared_file("bad.rle", "x = 3, y = 1\no?o!")));
  // As on a node that does not mount the folder.
  const std::string good = shared_file("good.pbm", "P4 8 7 abcdefg");
  EXPECT_TRUE(refuses("rank 4: /absent: cannot read: No such", rank_in() == 4 ? "/absent" : good));
}

TEST(SplitFiles, AWriteThatFailsOnOneRankLeavesTheOldFile) {
  const mpi::Universe universe(MPI_COMM_WORLD, soup_on({Boundary::dead, 8000, 700}, 0));
  on_rank_0([] { std::filesystem::create_directory(shared_path("full")); });
  for (const int victim : {5, 0}) {
    const std::string path = shared_file("full/board", "old");
    const auto format = FileOptions().set_format(victim == 0 ? Format::rle : Format::pbm);
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit small{550'000, before.rlim_max};  // Within the band of rank 5.
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);
    if (rank_in() == victim) setrlimit(RLIMIT_FSIZE, &small);
    EXPECT_TRUE(fails_with(ErrorKind::write_failed, "board: cannot write: File too large",
                           [&] { universe.save(path, format); }));
    setrlimit(RLIMIT_FSIZE, &before);
    on_rank_0([&] {
      EXPECT_EQ(read_file(path), "old");
      EXPECT_EQ(std::distance(std::filesystem::directory_iterator(shared_path("full")), {}), 1);
    });
  }
}

TEST(SplitCheckpoints, ResumeOnAnyNumberOfRanksAndWithoutMpi) {
  // Under B0 a pattern file lists other cells at odd generations.
  const Pattern start = soup_on({Boundary::torus, 61, 23}, 1, Rule("B013/S012"));
  const Pattern saved = reference_future(start, 11);
  for (const std::string name : {"run.ckpt", "run.rle", "run.mc", "run.pbm.gz"}) {
    const std::string by_ranks = shared_path("ranks-" + name);
    const std::string by_one = shared_path("one-" + name);
    mpi::Universe writer(MPI_COMM_WORLD, start);
    const mpi::Checkpoint checkpoint(by_ranks, writer);
    EXPECT_FALSE(checkpoint.exists());
    writer.step(11);
    checkpoint.save(writer);
    EXPECT_TRUE(checkpoint.exists());
    on_rank_0([&] {
      EXPECT_TRUE(same_cells(saved, Checkpoint(by_ranks, start).load()));
      Checkpoint(by_one, start).save(saved);
      EXPECT_EQ(read_file(by_ranks), read_file(by_one));
    });
    on_each_team([&](MPI_Comm team) {
      mpi::Universe reader(team, start, {}, grid_for(team));
      const mpi::Checkpoint found(by_ranks, reader);
      EXPECT_TRUE(found.exists());
      reader = found.load(std::move(reader));
      reader.step(20 - reader.generation());
      EXPECT_EQ(reader.digest(), reference_future(start, 20).digest()) << name;
    });
    expect_loaded_alike(MPI_COMM_WORLD, by_ranks, FileOptions().set_size(100, 30));
  }
}

TEST(SplitCheckpoints, ThatAreDamagedOrAnothersAreRefused) {
  const Pattern start = soup_on({Boundary::dead, 64, 20}, 1);
  const std::string path = shared_path("whole.ckpt");
  on_rank_0([&] { Checkpoint(path, start).save(reference_future(start, 3)); });
  const auto refuses = [](std::string_view cause, const std::string& file, const Pattern& run) {
    return fails_with(ErrorKind::bad_input, cause, [&] {
      mpi::Universe universe(MPI_COMM_WORLD, run);
      const mpi::Checkpoint checkpoint(file, universe);
      universe = checkpoint.load(std::move(universe));
    });
  };
  std::string bytes = read_file(path);
  bytes.back() ^= 1;
  EXPECT_TRUE(refuses("do not match its digest", shared_file("flipped.ckpt", bytes), start));
  bytes.pop_back();
  EXPECT_TRUE(refuses("cut short", shared_file("cut.ckpt", bytes), start));
  EXPECT_TRUE(refuses("not a checkpoint", shared_file("plain.ckpt", "P4 8 1 a"), start));
  EXPECT_TRUE(refuses("other cells", path, soup_on(start.topology(), 2)));
}

TEST(SplitFiles, MayPassTwoToThe32Bytes) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets the environment.
  if (std::getenv("TILELIFE_SLOW_TESTS") == nullptr) GTEST_SKIP() << "needs TILELIFE_SLOW_TESTS=1";
  MPI_Comm pair = MPI_COMM_NULL;  // Each of two blocks has more than 2^31 bytes.
  MPI_Comm_split(MPI_COMM_WORLD, rank_in() < 2 ? 0 : MPI_UNDEFINED, 0, &pair);
  if (pair == MPI_COMM_NULL) return;
  const Pattern board =
      Pattern(glider({189'990, 189'990})).set_topology({Boundary::dead, 190'000, 190'000});
  const Options options = Options().set_in_place(true);
  const std::string path = shared_path("huge.pbm");
  mpi::Universe(pair, board, options).save(path);
  EXPECT_EQ(std::filesystem::file_size(path), 17 + std::uint64_t{190'000} * 190'000 / 8);
  EXPECT_EQ(mpi::Universe::load(pair, path, {}, options).digest(), board.digest());
  MPI_Comm_free(&pair);
}

}  // namespace
}  // namespace tilelife::test
