// Reading and writing files in the page cache, beside cat and bgolly. TMPDIR says where.

#include <filesystem>
#include <vector>

#include "suite.hpp"
#include "support/process.hpp"

namespace tilelife::suite {
namespace {

/// A soup, and a file that holds it.
struct SoupFile {
  SoupFile(Format format, std::uint64_t side) : options(FileOptions().set_format(format)) {
    Pattern soup = Pattern::soup(side, side, 0.5);
    if (!is_matrix(format)) soup.set_topology({});
    save(soup, path, options);
  }

  void time(benchmark::State& state, const std::function<void()>& action) const {
    action();
    while (state.KeepRunning()) action();
    state.counters["bytes"] = {static_cast<double>(std::filesystem::file_size(path)),
                               benchmark::Counter::kIsIterationInvariantRate};
  }

  test::TempDir dir;
  std::string path = dir / "soup";
  std::string copy = dir / "copy";
  FileOptions options;
};

std::string file_benchmark(Format format, std::uint64_t side, const std::string& what) {
  return "file/" + to_string(format) + "/" + std::to_string(side) + "/" + what;
}

void add_reading_and_writing(Format format, std::uint64_t side) {
  add(file_benchmark(format, side, "read"), [=](benchmark::State& state) {
    const SoupFile file(format, side);
    file.time(state, [&] { benchmark::DoNotOptimize(load(file.path)); });
  });
  add(file_benchmark(format, side, "write"), [=](benchmark::State& state) {
    const SoupFile file(format, side);
    const Pattern soup = load(file.path);
    file.time(state, [&] { save(soup, file.copy, file.options); });
  });
}

/// Times a shell script, in which "$0" is the file and "$1" a place for a copy.
void add_peer(Format format, std::uint64_t side, const std::string& name,
              const std::string& script) {
  add(file_benchmark(format, side, name), [=](benchmark::State& state) {
    const SoupFile file(format, side);
    file.time(state, [&] {
      const test::ProcessResult result =
          test::run_process({"sh", "-c", script, file.path, file.copy});
      if (result.status != 0) state.SkipWithError(result.err.c_str());
    });
  });
}

}  // namespace

void add_file_benchmarks() {
  add_reading_and_writing(Format::rle, 4096);
  add_peer(Format::rle, 4096, "bgolly", R"(bgolly -m 0 "$0")");

  constexpr std::uint64_t kLargeImage = 32768;
  add_reading_and_writing(Format::pbm, kLargeImage);
  add_peer(Format::pbm, kLargeImage, "cat_read", R"(cat "$0" > /dev/null)");
  add_peer(Format::pbm, kLargeImage, "cat_write",
           R"(cat "$0" > "$1.new" && sync "$1.new" && mv "$1.new" "$1")");
  add_peer(Format::pbm, kLargeImage, "cat_unsynced", R"(rm -f "$1" && cat "$0" > "$1")");

  // The second has ten times the cells of the first, so equal rates mean linear time.
  for (const Format format :
       {Format::json, Format::text, Format::csv, Format::pbm, Format::pgm, Format::npy, Format::rle,
        Format::cells, Format::life105, Format::life106, Format::mc}) {
    for (const std::uint64_t side : {1000, 3162}) add_reading_and_writing(format, side);
  }
}

}  // namespace tilelife::suite
