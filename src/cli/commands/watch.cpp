// tilelife watch: a player in the terminal. The engine steps on another thread while the last
// snapshot is on show, so keys answer at once however slow a generation is.

#include <algorithm>
#include <future>

#include "cli/options/command.hpp"
#include "cli/options/engine_options.hpp"
#include "cli/options/input.hpp"
#include "cli/options/perturbation.hpp"
#include "cli/options/values.hpp"
#include "cli/terminal/console.hpp"
#include "platform/program/screen.hpp"
#include "render/camera.hpp"

namespace tilelife::cli {
namespace {

constexpr std::uint64_t kMostFramesPerSecond = 30;
constexpr std::uint64_t kTopSpeed = std::uint64_t{1} << 60;

/// One generation, with what is slow to find out about it.
struct Scene {
  explicit Scene(const Universe& universe)
      : cells(universe.snapshot()),
        population(universe.population()),
        area(render::area_of_interest(cells)) {}

  Pattern cells;
  Count population;
  std::optional<Box> area;
};

class BackgroundStepper {
 public:
  explicit BackgroundStepper(Universe& universe) : universe_(universe) {}
  BackgroundStepper(const BackgroundStepper&) = delete;
  BackgroundStepper& operator=(const BackgroundStepper&) = delete;
  ~BackgroundStepper() { hurry(); }

  [[nodiscard]] bool busy() const noexcept { return next_.valid(); }

  void start(std::uint64_t generations) {
    stop_ = false;
    next_ = std::async(std::launch::async, [this, generations] {
      universe_.step(generations, &stop_);
      return Scene(universe_);
    });
  }

  /// Settles for the generations done so far.
  void hurry() noexcept { stop_ = true; }

  /// The new scene, once it is ready. Errors: those of Universe::step.
  std::optional<Scene> collect() {
    const bool ready =
        busy() && next_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    return ready ? std::optional(next_.get()) : std::nullopt;
  }

 private:
  Universe& universe_;
  std::atomic<bool> stop_ = false;
  std::future<Scene> next_;  // Last, because its destructor waits for the thread.
};

struct PlayerSettings {
  std::uint64_t last_generation = kMaxGeneration;
  std::uint64_t speed = 0;  ///< Generations a second.
  bool paused = false;
  bool braille = true;
  unsigned threads = 1;
};

class Player {
 public:
  Player(Universe& universe, const PlayerSettings& settings)
      : settings_(settings), scene_(universe), stepper_(universe) {
    camera_.set_braille(settings.braille);
  }

  void play() {
    while (!quit_) {
      if (std::optional<Scene> next = stepper_.collect()) {
        scene_ = std::move(*next);
        changed_ = true;
      }
      start_next_frame();
      if (std::exchange(changed_, false) || screen_.is_stale()) draw();
      for (const int key : screen_.read_keys(patience())) press(key);
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] std::uint64_t generations_left() const {
    return settings_.last_generation - scene_.cells.generation();
  }
  [[nodiscard]] bool running() const { return !settings_.paused && generations_left() != 0; }

  void start_next_frame() {
    if (stepper_.busy() || generations_left() == 0) return;
    if (steps_wanted_ != 0) {
      stepper_.start(std::min(std::exchange(steps_wanted_, 0), generations_left()));
    } else if (running() && Clock::now() >= next_frame_) {
      const std::uint64_t generations = (settings_.speed - 1) / kMostFramesPerSecond + 1;
      const std::chrono::duration<double> interval(static_cast<double>(generations) /
                                                   static_cast<double>(settings_.speed));
      // A late frame is not made up for.
      next_frame_ = std::max(Clock::now(),
                             next_frame_ + std::chrono::duration_cast<Clock::duration>(interval));
      stepper_.start(std::min(generations, generations_left()));
    }
  }

  /// Never long, because a resize may be signalled to another thread.
  [[nodiscard]] std::chrono::milliseconds patience() const {
    using std::chrono::milliseconds;
    if (stepper_.busy()) return milliseconds(4);
    if (!running()) return milliseconds(100);
    return std::clamp(std::chrono::ceil<milliseconds>(next_frame_ - Clock::now()), milliseconds(0),
                      milliseconds(100));
  }

  /// All but the status line.
  [[nodiscard]] Size picture_size() const {
    const Size size = screen_.size();
    return {size.width, size.height - 1};
  }

  void press(int key) {
    changed_ = true;
    // clang-format off
    switch (key) {
      case 'q': case 'Q': case kEscape: case kHangUp: quit_ = true; break;
      case ' ': case 'p': set_paused(!settings_.paused); break;
      case 'n': case '.': case '\n': set_paused(true); ++steps_wanted_; break;
      case '+': case '=': set_speed(settings_.speed * 2); break;
      case '-': case '_': set_speed(settings_.speed / 2); break;
      case 'h': case kLeft: pan(-1, 0); break;
      case 'l': case kRight: pan(1, 0); break;
      case 'k': case kUp: pan(0, -1); break;
      case 'j': case kDown: pan(0, 1); break;
      case 'i': case ']': zoom(1); break;
      case 'o': case '[': zoom(-1); break;
      case 'f': following_ = true; fitted_to_ = {}; break;
      case 'b': camera_.set_braille(!camera_.braille()); break;
      case '?': shows_keys_ = !shows_keys_; break;
      default: break;
    }
    // clang-format on
  }

  void set_paused(bool paused) {
    if (paused && !settings_.paused) stepper_.hurry();
    settings_.paused = paused;
  }

  void set_speed(std::uint64_t speed) {
    if (speed < settings_.speed && !settings_.paused) stepper_.hurry();
    settings_.speed = std::clamp<std::uint64_t>(speed, 1, kTopSpeed);
    next_frame_ = Clock::now();
  }

  void pan(int right, int down) {
    camera_.pan(right, down, picture_size());
    following_ = false;
  }

  void zoom(int steps) {
    camera_.zoom(steps);
    following_ = false;
  }

  void draw() {
    const Size size = picture_size();
    if (following_ && scene_.area) {
      if (std::exchange(fitted_to_, size) != size) camera_.fit(*scene_.area, size);
      camera_.follow(*scene_.area, size);
    }
    std::vector<std::string> lines =
        render::draw_text(scene_.cells, camera_.view(size), camera_.glyphs(), settings_.threads,
                          Screen::allows_colour());
    lines.push_back(status_line(size.width));
    print(screen_.changes_for(lines));
  }

  [[nodiscard]] std::string status_line(std::size_t width) const {
    std::string text =
        "q quit  space pause  n step  +- speed  arrows pan  io zoom  f fit  b blocks";
    if (!shows_keys_) {
      const std::string speed = describe_amount(static_cast<double>(settings_.speed)) + "/s";
      const char* const halt = generations_left() == 0 ? "end, " : "paused, ";
      text = fmt::format("generation {}  population {}  {}{}  {}",
                         group_digits(scene_.cells.generation()), group_digits(scene_.population),
                         running() ? "" : halt, speed, camera_.describe());
      constexpr std::string_view kHint = "  ? keys  q quit";
      if (text.size() + kHint.size() <= width)
        text.append(width - kHint.size() - text.size(), ' ').append(kHint);
    }
    // Whole fields are dropped where they can be, since half a number would mislead.
    if (text.size() > width) text.resize(std::min(width, text.rfind("  ", width)));
    text.resize(width, ' ');
    return Screen::highlighted(text);
  }

  PlayerSettings settings_;
  Scene scene_;
  render::Camera camera_;
  Size fitted_to_;
  Clock::time_point next_frame_ =
      Clock::now() + std::chrono::milliseconds(300);  // To see the start.
  std::uint64_t steps_wanted_ = 0;
  bool following_ = true;
  bool shows_keys_ = false;
  bool changed_ = true;
  bool quit_ = false;
  BackgroundStepper stepper_;
  Screen screen_;  // Last, so that the terminal is back before the engine is waited for.
};

ExitStatus run_watch(const Arguments& arguments) {
  const Options options = read_engine_options(arguments);
  const auto parse_speed = [](std::string_view text) { return parse_positive(text, kTopSpeed); };
  const std::optional<std::uint64_t> generations = arguments.get("--generations", parse_count);
  PlayerSettings settings{.speed = arguments.get("--speed", parse_speed).value_or(15),
                          .paused = arguments.has("--paused"),
                          .braille = !arguments.has("--blocks"),
                          .threads = options.threads()};
  Screen::require_terminal();
  Universe universe(perturbed(read_input(arguments).pattern, arguments), options);
  require_masks_and_fields(universe.perturbation(), universe.rule());
  if (generations) settings.last_generation = last_generation(universe.generation(), *generations);
  Player(universe, settings).play();
  return kSuccess;
}

}  // namespace

Command watch_command() {
  const OptionGroup own{"Options",
                        {{"-g,--generations", "N", "Stop after this many. Default: never"},
                         {"--speed", "N", "Generations a second. Default: 15"},
                         {"--paused", "", "Start paused"},
                         {"--blocks", "", "Draw with blocks alone, for a font without Braille"}}};
  return {.name = "watch",
          .summary = "Play a pattern in the terminal; press ? for the keys",
          .groups = {own, input_option_group(), perturbation_option_group(), engine_option_group()},
          .examples = {"tilelife watch acorn.rle",
                       "tilelife watch --random 0.35 --size 160x88 --boundary torus --speed 30"},
          .run = run_watch};
}

}  // namespace tilelife::cli
