// Pictures are decoded again, and compared with the reference engine's cells.

#include <fmt/format.h>
#include <gif_lib.h>
#include <png.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <set>
#include <span>

#include "cli/program.hpp"
#include "support/boards.hpp"
#include "support/diagram_rules.hpp"

namespace tilelife::test {
namespace {

struct Greys {
  std::size_t width = 0;
  std::size_t height = 0;
  std::vector<std::uint8_t> pixels;

  [[nodiscard]] int at(std::size_t x, std::size_t y) const { return pixels.at(y * width + x); }

  /// The cells whose middle pixel is black, in a picture whose top-left cell is `origin`.
  [[nodiscard]] Pattern cells(std::size_t cell_pixels, Point origin = {}) const {
    std::vector<Point> live;
    for (std::size_t y = 0; y < height / cell_pixels; ++y) {
      for (std::size_t x = 0; x < width / cell_pixels; ++x) {
        if (at(x * cell_pixels + cell_pixels / 2, y * cell_pixels + cell_pixels / 2) != 0) continue;
        live.push_back(
            {origin.x + static_cast<std::int64_t>(x), origin.y + static_cast<std::int64_t>(y)});
      }
    }
    return Pattern(live);
  }
};

Greys decode_png(const std::string& path) {
  png_image image{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_file(&image, path.c_str()) == 0) throw std::runtime_error(path);
  image.format = PNG_FORMAT_GRAY;
  Greys greys{image.width, image.height};
  greys.pixels.resize(greys.width * greys.height);
  EXPECT_NE(png_image_finish_read(&image, nullptr, greys.pixels.data(), 0, nullptr), 0);
  return greys;
}

/// The whole picture after each frame.
std::vector<Greys> decode_gif(const std::string& path) {
  const auto close = [](GifFileType* file) { DGifCloseFile(file, nullptr); };
  const std::unique_ptr<GifFileType, decltype(close)> gif(DGifOpenFileName(path.c_str(), nullptr));
  if (!gif || DGifSlurp(gif.get()) != GIF_OK) throw std::runtime_error(path);
  Greys shown{static_cast<std::size_t>(gif->SWidth), static_cast<std::size_t>(gif->SHeight)};
  shown.pixels.resize(shown.width * shown.height);
  std::vector<Greys> frames;
  for (const SavedImage& frame : std::span(gif->SavedImages, gif->ImageCount)) {
    const GifImageDesc& patch = frame.ImageDesc;
    for (int i = 0; i < patch.Width * patch.Height; ++i) {
      shown.pixels.at((patch.Top + i / patch.Width) * shown.width + patch.Left + i % patch.Width) =
          gif->SColorMap->Colors[frame.RasterBits[i]].Red;
    }
    frames.push_back(shown);
  }
  return frames;
}

class Render : public testing::Test {
 protected:
  ProcessResult try_render(const Pattern& pattern, const std::string& name, Words options) {
    save(pattern, folder / "in.rle");
    options.insert(options.begin(), {"render", folder / "in.rle", "-o", folder / name});
    return run_tilelife(options);
  }

  std::string render(const Pattern& pattern, const std::string& name, const Words& options = {}) {
    const ProcessResult result = try_render(pattern, name, options);
    EXPECT_EQ(result.status, 0) << result.err;
    return folder / name;
  }

  TempDir folder;
};

/// The pixels as 0xRRGGBB.
std::vector<std::uint32_t> decode_colours(const std::string& path) {
  png_image image{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_file(&image, path.c_str()) == 0) throw std::runtime_error(path);
  image.format = PNG_FORMAT_BGRA;
  std::vector<std::uint32_t> pixels(std::size_t{image.width} * image.height);
  EXPECT_NE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr), 0);
  for (std::uint32_t& pixel : pixels) pixel &= 0xFFFFFF;
  return pixels;
}

TEST_F(Render, StatesHaveTheRulesColours) {
  const Rule rule =
      load_rule(folder.write("a.rule", "@RULE A\n@TILELIFE\n" + to_string(diagrams::brain()) +
                                           "\n@COLORS\n0 1 2 3\n1 200 0 0\n2 100 0 255\n"));
  const std::vector<int> states{2, 2, 1, 1, 0, 0, 1, 2, 2, 1, 0, 0};
  const Pattern board(ConstCellView(states.data(), 6, 2), rule);
  const std::vector<std::uint32_t> colours{0x010203, 0xC80000, 0x6400FF};
  const std::vector<std::uint32_t> pixels = decode_colours(render(board, "a.png", {"--cell", "1"}));
  const Greys reds = decode_gif(render(board, "a.gif", {"--cell", "1", "-g", "1"})).at(0);
  for (std::size_t i = 0; i < states.size(); ++i) {
    EXPECT_EQ(pixels.at(i), colours[states[i]]) << i;
    EXPECT_EQ(reds.pixels.at(i), colours[states[i]] >> 16) << i;
  }
  EXPECT_EQ(decode_colours(render(board, "a.png", {"--pixels", "3x1"})),
            (std::vector{colours[2], colours[1], colours[0]}));
}

TEST_F(Render, EveryStateHasItsOwnColourByDefault) {
  for (const unsigned count : {3U, 9U, 10U, 256U}) {
    std::vector<int> states(count);
    std::iota(states.begin(), states.end(), 0);
    const Rule rule([](const Rule::Cell& cell) { return cell.state(); }, count);
    const std::vector<std::uint32_t> pixels = decode_colours(
        render(Pattern(ConstCellView(states.data(), count, 1), rule), "a.png", {"--cell", "1"}));
    EXPECT_EQ(std::set(pixels.begin(), pixels.end()).size(), count);
  }
}

TEST_F(Render, ATinyBoardHasLargeCellsInAGrid) {
  const Pattern board = Pattern(glider()).set_topology({Boundary::dead, 3, 3});
  const Greys picture = decode_png(render(board, "a.png"));
  ASSERT_EQ(picture.width, 3 * 96 + 1);
  EXPECT_TRUE(same_cells(board, picture.cells(96)));
  EXPECT_EQ(picture.at(48, 48), 255);
  EXPECT_EQ(picture.at(96, 48), picture.at(288, 288));
  EXPECT_TRUE(picture.at(96, 48) > 0 && picture.at(96, 48) < 255);
  EXPECT_EQ(decode_png(render(board, "a.png", {"--invert"})).at(48, 48), 0);
}

TEST_F(Render, AWindowShowsTheReferencesCells) {
  const Pattern start = Pattern::soup(30, 20, 0.4, 3).set_topology({});
  const Greys picture =
      decode_png(render(start, "a.png", {"-g", "9", "--window", "-11,-10,70x41", "--cell", "3"}));
  EXPECT_EQ((Size{picture.width, picture.height}), (Size{210, 123}));
  EXPECT_TRUE(same_cells(reference_future(start, 9), picture.cells(3, {-11, -10})));
}

TEST_F(Render, DenserBlocksAreDarkerAndALoneCellShows) {
  std::vector<Point> live{{70, 200}};
  for (std::int64_t i = 0; i < 64; ++i) live.insert(live.end(), {{i, 0}, {i, 64}, {i, 65}});
  const Pattern board = Pattern(live).set_topology({Boundary::dead, 256, 256});
  const Greys picture = decode_png(render(board, "a.png", {"--pixels", "4"}));
  ASSERT_EQ(picture.pixels.size(), 16);
  EXPECT_LT(picture.at(0, 1), picture.at(0, 0));
  EXPECT_LT(picture.at(0, 0), picture.at(1, 3));
  EXPECT_LT(picture.at(1, 3), 220);
  EXPECT_EQ(std::ranges::count(picture.pixels, 255), 13);
}

TEST_F(Render, AMacrocellPatternIsNotExpanded) {
  // Sierpinski's triangle, 2^50 cells on a side: each level fills three quarters with the last.
  std::string text = "[M2]\n*$\n";
  for (int level = 4; level <= 50; ++level) {
    text += fmt::format("{0} {1} 0 {1} {1}\n", level, level - 3);
  }
  const ProcessResult result =
      run_tilelife({"render", folder.write("a.mc", text), "-o", folder / "a.png"});
  ASSERT_EQ(result.status, 0) << result.err;
  const Greys picture = decode_png(folder / "a.png");
  const std::size_t side = picture.width;
  EXPECT_GT(side, 800);
  const auto inked = [&](std::size_t left, std::size_t top) {
    int count = 0;
    for (std::size_t i = 0; i < 10'000; ++i) {
      count += picture.at(left + i % 100, top + i / 100) != 255 ? 1 : 0;
    }
    return count;
  };
  EXPECT_GT(inked(0, 0), 100);
  EXPECT_EQ(inked(side - 100, 0), 0);
  EXPECT_GT(inked(side - 100, picture.height - 100), 100);
}

TEST_F(Render, EveryFrameOfAGifIsTheReferences) {
  const Pattern start = soup_on({Boundary::torus, 23, 17}, 5);
  const std::vector<Greys> frames =
      decode_gif(render(start, "a.gif", {"-g", "20", "--every", "3", "--cell", "2"}));
  ASSERT_EQ(frames.size(), 8);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    EXPECT_TRUE(
        same_cells(reference_future(start, std::min<std::size_t>(3 * i, 20)), frames[i].cells(2)));
  }
}

TEST_F(Render, AGifsFrameIsSteadyAndHoldsTheWholeRun) {
  const std::vector<Greys> frames =
      decode_gif(render(Pattern(glider()), "a.gif", {"-g", "40", "--cell", "1"}));
  ASSERT_EQ(frames.size(), 41);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    EXPECT_TRUE(same_cells(reference_future(Pattern(glider()), i), frames[i].cells(1, {-1, -1})));
  }
}

TEST_F(Render, RefusesBeforeTheRunAndKeepsTheOldFile) {
  const Pattern board = soup_on({Boundary::torus, 100, 100}, 1);
  const auto refusal = [&](const std::string& name, Words options) {
    options.insert(options.end(), {"-g", "1e15"});
    return try_render(board, name, options);
  };
  folder.write("a.png", "old");
  EXPECT_TRUE(failed_with(refusal("a.png", {"--cell", "1000"}), 2, "too large"));
  EXPECT_TRUE(failed_with(refusal("a.png", {"--pixels", "1e6"}), 2, "too large"));
  EXPECT_TRUE(failed_with(refusal("a.png", {"--pixels", "0"}), 2, "--pixels"));
  EXPECT_TRUE(failed_with(refusal("a.png", {"--pixels", "150", "--grid"}), 2, "a grid needs"));
  EXPECT_TRUE(failed_with(refusal("a.png", {"--window", "0,0,0x5"}), 2, "--window"));
  EXPECT_TRUE(failed_with(refusal("a.png", {"--window", "100,0,5x5"}), 2, "empty"));
  EXPECT_TRUE(failed_with(refusal("a.png", {"--max-memory", "1M"}), 2, "memory cap"));
  EXPECT_TRUE(failed_with(refusal("a.gif", {"--every", "1"}), 2, "too many"));
  EXPECT_TRUE(failed_with(refusal("a.jpg", {}), 2, ".png or .gif"));
  EXPECT_TRUE(failed_with(refusal("no/a.png", {}), 3, "no/a.png"));
  for (const char* const boundary : {"dead", "infinite"}) {
    EXPECT_TRUE(failed_with(run_tilelife({"render", "--random", "0.3", "--size", "2^30",
                                          "--boundary", boundary, "-o", folder / "a.png"}),
                            2, "memory cap"));
  }
  EXPECT_EQ(read_file(folder / "a.png"), "old");
}

TEST_F(Render, AWriteThatFailsHalfWayLeavesTheOldFile) {
  for (const std::string name : {"a.png", "a.gif"}) {
    const ProcessResult result =
        run_script(R"(ulimit -f 8; exec "$0" render --random 0.5 --size 790 -g 3 -o "$1")",
                   folder.write(name, "old"));
    EXPECT_TRUE(failed_with(result, 3, name));
    EXPECT_EQ(read_file(folder / name), "old");
  }
  EXPECT_EQ(folder.names().size(), 2);
}

TEST(RenderOutput, MayNotBeTheInput) {
  const TempDir dir;
  const std::string path = dir.write("glider.png", "bo$2bo$3o!");
  EXPECT_TRUE(failed_with(run_tilelife({"render", path, "-o", path}), 2, "names the input"));
  EXPECT_TRUE(
      failed_with(run_script(R"("$0" render - -o "$1" <"$1")", path), 2, "names the input"));
  EXPECT_EQ(read_file(path), "bo$2bo$3o!");
}

}  // namespace
}  // namespace tilelife::test
