// tilelife render: a picture of one generation, or an animation of many.

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <functional>

#include "cli/options/command.hpp"
#include "cli/options/engine_options.hpp"
#include "cli/options/input.hpp"
#include "cli/options/output.hpp"
#include "cli/options/perturbation.hpp"
#include "cli/options/values.hpp"
#include "cli/terminal/console.hpp"
#include "cli/terminal/progress.hpp"
#include "render/gif.hpp"
#include "render/png.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::cli {
namespace {

/// What the options ask of a picture.
struct PictureOrder {
  std::string path;
  bool animated = false;
  std::uint64_t generations = 0;
  std::uint64_t frame_step = 1;
  int frame_centiseconds = 0;
  std::optional<Box> window;
  render::Wishes wishes;
  bool inverted = false;
  Options engine;
};

std::int64_t parse_coordinate(std::string_view text) {
  const bool negative = text.starts_with('-');
  const std::uint64_t distance = parse_count(text.substr(negative ? 1 : 0));
  if (distance > kMaxCoordinate) refuse("{} is past the limit of 2^62", quote(text));
  return (negative ? -1 : 1) * static_cast<std::int64_t>(distance);
}

/// `X,Y,WxH`, or `X,Y,W,H`.
Box parse_window(std::string_view text) {
  std::vector<std::string> fields(1);
  for (const char c : text) {
    if (c == ',') fields.emplace_back();
    if (c != ',' && c != ' ') fields.back() += c;
  }
  if (fields.size() != 3 && fields.size() != 4) {
    refuse("{} is not a window such as -20,0,640x480: its top-left cell and size", quote(text));
  }
  const Size size = parse_size(fields.size() == 3 ? fields[2] : fields[2] + 'x' + fields[3]);
  const Box window{parse_coordinate(fields[0]), parse_coordinate(fields[1]), size.width,
                   size.height};
  if (std::max(render::Coordinate{window.x} + window.width,
               render::Coordinate{window.y} + window.height) > kMaxCoordinate + 1) {
    refuse("{} reaches past the limit of 2^62", quote(text));
  }
  return window;
}

bool names_animation(const std::filesystem::path& path) {
  std::string extension = path.extension();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (extension != ".png" && extension != ".gif") {
    refuse("render needs -o with a file that ends in .png or .gif");
  }
  return extension == ".gif";
}

std::uint64_t read_frame_step(const Arguments& arguments, std::uint64_t generations) {
  constexpr std::uint64_t kUsualFrames = 1000;
  constexpr std::uint64_t kMostFrames = 100'000;
  const std::optional<std::uint64_t> step = arguments.get("--every", parse_positive_count);
  // Odd, so that blinkers blink.
  if (!step) return generations <= kUsualFrames ? 1 : ((generations - 1) / kUsualFrames + 1) | 1U;
  if (generations / *step > kMostFrames) {
    refuse("{} frames are too many: the limit is {}; give a larger --every",
           group_digits(generations / *step), group_digits(kMostFrames));
  }
  return *step;
}

render::Wishes read_wishes(const Arguments& arguments, bool animated) {
  if (arguments.has("--cell") && arguments.has("--pixels"))
    refuse("give either --cell or --pixels");
  if (arguments.has("--grid") && arguments.has("--no-grid"))
    refuse("give either --grid or --no-grid");
  const auto parse_pixels = [](std::string_view text) {
    const Size size = parse_size(text);
    render::require_possible(size.width, size.height);
    return size;
  };
  const auto parse_cell = [](std::string_view text) {
    return parse_positive(text, render::kMostPixelsOnSide);
  };
  render::Wishes wishes{.most_pixels = arguments.get("--pixels", parse_pixels)
                                           .value_or(animated ? Size{800, 800} : Size{1600, 1600}),
                        .cell_pixels = arguments.get("--cell", parse_cell)};
  if (arguments.has("--grid") || arguments.has("--no-grid")) wishes.grid = arguments.has("--grid");
  return wishes;
}

PictureOrder read_order(const Arguments& arguments) {
  PictureOrder order{.path = arguments.text("--output").value_or("")};
  order.animated = names_animation(order.path);
  order.generations =
      arguments.get("--generations", parse_count).value_or(order.animated ? 100 : 0);
  if (order.animated) {
    order.frame_step = read_frame_step(arguments, order.generations);
    // Browsers slow a GIF down that asks for more.
    const auto parse_rate = [](std::string_view text) { return parse_positive(text, 50); };
    const std::uint64_t rate = arguments.get("--fps", parse_rate).value_or(10);
    order.frame_centiseconds = static_cast<int>((100 + rate / 2) / rate);
  } else if (arguments.has("--every") || arguments.has("--fps")) {
    refuse("--every and --fps are for animations; name a file that ends in .gif");
  }
  order.window = arguments.get("--window", parse_window);
  order.wishes = read_wishes(arguments, order.animated);
  order.inverted = arguments.has("--invert");
  order.engine = read_engine_options(arguments);
  if (is_the_input(order.path, arguments)) refuse("-o names the input; name another file");
  require_writable(order.path);
  return order;
}

class Renderer {
 public:
  /// Refuses all that can be known to fail before the run.
  Renderer(const PictureOrder& order, Pattern start)
      : order_(order),
        start_(std::move(start)),
        board_(start_.topology()),
        last_(last_generation(start_.generation(), order.generations)),
        area_(order.window ? std::nullopt : render::area_of_interest(start_)) {
    if (order.window) require_on_board(*order.window);
    plan(order.wishes);
  }

  void draw() { order_.animated ? animation() : still(); }

  [[nodiscard]] const render::Layout& layout() const noexcept { return layout_; }

 private:
  using FrameHandler = std::function<void(const Pattern& frame)>;

  void require_on_board(const Box& window) const {
    const auto misses = [](std::int64_t first, std::uint64_t length, std::uint64_t side) {
      return side != 0 &&
             (render::Coordinate{first} + length <= 0 || render::Coordinate{first} >= side);
    };
    if (misses(window.x, window.width, board_.width()) ||
        misses(window.y, window.height, board_.height())) {
      refuse("--window is empty: it lies off the {}x{} board", board_.width(), board_.height());
    }
  }

  [[nodiscard]] bool frame_is_fixed() const { return order_.window || board_.is_bounded(); }

  void plan(const render::Wishes& wishes) {
    window_ = order_.window.value_or(render::with_margin(area_.value_or(Box{0, 0, 1, 1}), board_));
    layout_ = render::plan_layout(window_, wishes, frame_is_fixed());
    // A density for each block; a byte a pixel for two frames.
    require_memory(sizeof(float) * layout_.view.columns * layout_.view.rows +
                   2 * layout_.width() * layout_.height());
  }

  /// A run is not thrown away because the pattern has outgrown the scale that was asked for.
  void plan_after_run() {
    try {
      plan(order_.wishes);
    } catch (const Error& error) {
      plan({.most_pixels = order_.wishes.most_pixels});
      warn(fmt::format("drawing at {} instead, as {}", layout_.describe_scale(), error.what()));
    }
  }

  void require_memory(std::uint64_t bytes) const {
    const std::uint64_t given = order_.engine.max_memory();
    const std::uint64_t cap = given != 0 ? given : default_max_memory();
    if (bytes <= cap) return;
    throw Error(ErrorKind::limit,
                fmt::format("the picture needs more memory than the memory cap of {}",
                            describe_bytes(cap)));
  }

  /// Passes on the start, every `step`th generation and the last.
  void play(Pattern start, std::uint64_t step, const FrameHandler& handle) const {
    ProgressLine progress("generations", last_, start.generation());
    handle(start);
    if (start.generation() == last_) return;  // So a board that no engine holds can still be drawn.
    Universe universe(start, order_.engine);
    start = {};
    while (universe.generation() < last_) {
      universe.step(std::min(step, last_ - universe.generation()), nullptr,
                    [&](std::uint64_t generation) { progress.show(generation); });
      handle(universe.snapshot());
    }
  }

  [[nodiscard]] std::vector<float> sample(const Pattern& frame) const {
    return render::sample(frame, layout_.view, order_.engine.threads());
  }

  [[nodiscard]] render::Image paint(const Pattern& frame, const std::vector<float>& densities,
                                    const render::Tone& tone) const {
    return render::paint(densities, render::sample_states(frame, layout_.view), layout_, tone,
                         palette_);
  }

  [[nodiscard]] std::string caption(const std::string& generations) const {
    return fmt::format("{}{}, {}, {}x{} cells from ({}, {}), {}", rule_.name(), to_string(board_),
                       generations, window_.width, window_.height, window_.x, window_.y,
                       layout_.describe_scale());
  }

  void still() {
    Pattern last;
    play(std::exchange(start_, {}), order_.generations, [&](const Pattern& frame) {
      if (frame.generation() == last_) last = frame;
    });
    if (!frame_is_fixed() && order_.generations != 0) {
      // An empty picture keeps the frame of the start.
      if (const std::optional<Box> area = render::area_of_interest(last)) area_ = area;
      plan_after_run();
    }
    const std::vector<float> densities = sample(last);
    if (std::ranges::max(densities) == 0) warn("there are no live cells in the picture");
    render::Tone tone;
    tone.include(densities);
    render::write_png(order_.path, paint(last, densities, tone), palette_,
                      caption(fmt::format("generation {}", last_)));
  }

  void animation() {
    render::Tone tone;
    if (!frame_is_fixed()) {
      // A rehearsal finds the frame that holds the whole run, and how dense it ends.
      Pattern last;
      play(start_, order_.frame_step, [&](const Pattern& frame) {
        if (frame.generation() == last_) last = frame;
        const std::optional<Box> area = render::area_of_interest(frame);
        if (area) area_ = render::hull(area_.value_or(*area), *area);
      });
      plan_after_run();
      tone.include(sample(last));
    }
    const std::uint64_t first = start_.generation();
    render::GifWriter gif(
        order_.path, layout_, palette_,
        caption(fmt::format("generations {} to {} by {}", first, last_, order_.frame_step)));
    play(std::exchange(start_, {}), order_.frame_step, [&](const Pattern& frame) {
      const std::vector<float> densities = sample(frame);
      if (frame.generation() == first) tone.include(densities);
      gif.add_frame(paint(frame, densities, tone), order_.frame_centiseconds);
    });
    gif.finish();
  }

  const PictureOrder& order_;
  Pattern start_;
  Rule rule_ = start_.rule();
  render::Palette palette_{render::state_colours(rule_, order_.inverted)};
  Topology board_;
  std::uint64_t last_;
  std::optional<Box> area_;  // What to frame, if no window was given.
  Box window_;
  render::Layout layout_;
};

ExitStatus run_render(const Arguments& arguments) {
  const PictureOrder order = read_order(arguments);
  Pattern start = perturbed(read_input(arguments).pattern, arguments);
  if (order.generations != 0) require_masks_and_fields(start.perturbation(), start.rule());
  // A soup takes no memory until an engine holds it, so one of any size could be drawn for ever.
  // The engine also gives the fixed cells their states.
  if (arguments.has("--random") || start.perturbation().has_fixed_cells()) {
    start = Universe(start, order.engine).snapshot();
  }
  Renderer renderer(order, std::move(start));
  renderer.draw();
  if (can_show_status()) {
    const render::Layout& layout = renderer.layout();
    const std::string frames =
        order.frame_step == 1 ? "" : fmt::format(", {} generations a frame", order.frame_step);
    remark(fmt::format("{}: {}x{} pixels, {}{}\n", escape_name(order.path), layout.width(),
                       layout.height(), layout.describe_scale(), frames));
  }
  return kSuccess;
}

}  // namespace

Command render_command() {
  const OptionGroup own{
      "Options",
      {{"-o,--output", "FILE", "A .png for one generation, or a .gif for an animation"},
       {"-g,--generations", "N", "How far to go. Default: 0 for a PNG, 100 for a GIF"},
       {"--window", "X,Y,WxH", "The cells to show. Default: the board, or all the live cells"},
       {"--pixels", "WxH", "The largest picture. Default: 1600 for a PNG, 800 for a GIF"},
       {"--cell", "N", "Instead of --pixels, draw each cell N pixels wide"},
       {"--grid", "", "Draw lines between the cells. Default: from 8 pixels a cell"},
       {"--no-grid", "", "Draw none"},
       {"--every", "N", "The generations in one frame. Default: 1, or enough for 1000 frames"},
       {"--fps", "N", "Frames a second, up to 50. Default: 10"}}};
  return {.name = "render",
          .summary = "Draw a pattern as a PNG or an animated GIF",
          .groups = {own, input_option_group(), perturbation_option_group(), engine_option_group()},
          .examples = {"tilelife render gun.rle -g 120 -o gun.gif",
                       "tilelife render breeder.mc -g 2^20 -o breeder.png",
                       "tilelife render big.pbm --window 1000,2000,320x200 --cell 4 -o detail.png"},
          .run = run_render};
}

}  // namespace tilelife::cli
