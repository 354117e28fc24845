// What the program does on a terminal: progress, huge boards and `watch`.

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <optional>

#include "cli/program.hpp"
#include "platform/descriptor.hpp"
#include "tilelife/geometry.hpp"

namespace tilelife::test {
namespace {

/// A shell script on a pseudo-terminal of its own. "$0" is the program.
class Terminal {
 public:
  explicit Terminal(const std::string& script, Size size = {80, 24})
      : master_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
    std::array<char, 64> name{};
    if (unlockpt(master_.number()) != 0 ||
        ptsname_r(master_.number(), name.data(), name.size()) != 0) {
      throw std::runtime_error("no pseudo-terminal");
    }
    slave_ = detail::Descriptor(open(name.data(), O_RDWR | O_NOCTTY | O_CLOEXEC));
    resize(size);
    process_.emplace(
        Words{"setsid", "sh", "-c",
              R"(export TERM=xterm; unset NO_COLOR; exec <"$1" >"$1" 2>"$1"; )" + script,
              TILELIFE_PROGRAM, name.data()});
  }

  /// Waits for `text`, after whatever was found last.
  testing::AssertionResult shows(std::string_view text) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    while (output_.find(text, passed_) == std::string::npos) {
      if (std::chrono::steady_clock::now() > deadline) {
        return testing::AssertionFailure()
               << "no '" << text
               << "' in: " << testing::PrintToString(output_.substr(passed_, 4000));
      }
      read_some(100);
    }
    passed_ = output_.find(text, passed_) + text.size();
    return testing::AssertionSuccess();
  }

  void type(std::string_view keys) const {
    ASSERT_EQ(write(master_.number(), keys.data(), keys.size()), std::ssize(keys));
  }

  void resize(Size size) const {
    const winsize window{.ws_row = static_cast<unsigned short>(size.height),
                         .ws_col = static_cast<unsigned short>(size.width)};
    ioctl(master_.number(), TIOCSWINSZ, &window);
  }

  void send(int signal) const { kill(process_.value().id(), signal); }

  [[nodiscard]] bool echoes() const {
    termios mode{};
    return tcgetattr(slave_.number(), &mode) == 0 && (mode.c_lflag & ECHO) != 0;
  }

  /// Waits for the end, and returns the status.
  int finish() {
    const int status = process_.value().wait().status;
    while (read_some(20)) {
    }
    return status;
  }

  [[nodiscard]] const std::string& output() const { return output_; }

 private:
  bool read_some(int milliseconds) {
    pollfd request{.fd = master_.number(), .events = POLLIN};
    std::array<char, 4096> buffer{};
    if (poll(&request, 1, milliseconds) <= 0) return false;
    const ssize_t count = read(master_.number(), buffer.data(), buffer.size());
    if (count > 0) output_.append(buffer.data(), count);
    return count > 0;
  }

  detail::Descriptor master_;
  detail::Descriptor slave_;  // Keeps the terminal, and its mode, after the script.
  std::optional<Process> process_;
  std::string output_;
  std::size_t passed_ = 0;
};

const std::string kEndlessRun =
    R"(exec "$0" run --random 0.4 --size 64 --engine packed --threads 1 -g 1e15)";
constexpr std::string_view kScreenRestored = "\x1B[?25h\x1B[?1049l";

/// A script that watches a glider, paused.
std::string watch_glider(const TempDir& folder, const std::string& options = {}) {
  return R"(exec "$0" watch --paused ')" + folder.write("a.rle", "bo$2bo$3o!") + "' " + options;
}

TEST(Progress, ShowsOnATerminalUnlessQuiet) {
  // The others start first, so they have run for longer when the line has been drawn twice.
  Terminal quiet(kEndlessRun + " --quiet");
  Process piped({"sh", "-c", kEndlessRun, TILELIFE_PROGRAM});
  Terminal shown(kEndlessRun);
  for (int i = 0; i < 2; ++i) {
    ASSERT_TRUE(shown.shows(" of 1,000,000,000,000,000 generations (0%), "));
    ASSERT_TRUE(shown.shows("/s, "));
    ASSERT_TRUE(shown.shows(" left"));
  }
  shown.send(SIGINT);
  EXPECT_TRUE(shown.shows("    \rtilelife: stopped at generation"));
  EXPECT_EQ(shown.output().find('\x1B'), std::string::npos);
  quiet.send(SIGINT);
  EXPECT_EQ(quiet.finish(), 130);
  EXPECT_EQ(quiet.output().find("generations"), std::string::npos);
  kill(piped.id(), SIGINT);
  EXPECT_EQ(piped.wait().err.find("generations"), std::string::npos);
}

TEST(HugeBoard, IsSummarisedOnATerminalUnlessAskedFor) {
  Terminal huge(R"(exec "$0" run --random 0.4 --size 512)");
  EXPECT_TRUE(huge.shows("-o FILE"));
  EXPECT_TRUE(huge.shows("\"population\":"));
  EXPECT_EQ(huge.finish(), 0);
  EXPECT_LT(huge.output().size(), 1000);
  EXPECT_TRUE(Terminal(R"(exec "$0" run --random 0.4 --size 512 -o -)").shows("x = 512"));
  EXPECT_TRUE(Terminal(R"(exec "$0" run --random 0.4 --size 32)").shows("x = 32"));
}

TEST(Watch, RefusesWithoutATerminal) {
  EXPECT_TRUE(failed_with(run_tilelife({"watch", "-"}, "3o!"), 2, "needs a terminal"));
  Terminal dumb(R"(TERM=dumb exec "$0" watch --random 0.4 --size 8)");
  EXPECT_TRUE(dumb.shows("tilelife render"));
  EXPECT_EQ(dumb.finish(), 2);
}

TEST(Watch, DrawsTheCellsAtEveryZoom) {
  const TempDir folder;
  Terminal terminal(watch_glider(folder));
  ASSERT_TRUE(terminal.shows("\x1B[11;1H" + std::string(40, ' ') + "██  "));
  ASSERT_TRUE(terminal.shows("\x1B[12;1H" + std::string(42, ' ') + "██  "));
  ASSERT_TRUE(terminal.shows("\x1B[13;1H" + std::string(38, ' ') + "██████  "));
  terminal.type("o");
  ASSERT_TRUE(terminal.shows("  ▀▄ "));
  ASSERT_TRUE(terminal.shows(" ▀▀▀ "));
  terminal.type("o");
  ASSERT_TRUE(terminal.shows(" ⢀⣢ "));
}

TEST(Watch, ColoursTheStates) {
  const TempDir folder;
  folder.write("A.rule", "@RULE A\n@TILELIFE\n/2/3\n@COLORS\n0 0 0 0\n1 255 0 0\n2 0 0 255\n");
  const std::string watch =
      R"(exec "$0" watch --paused )" + folder.write("a.rle", "x = 2, y = 2, rule = A\nAB$BB!");
  Terminal terminal(watch);
  ASSERT_TRUE(terminal.shows("\x1B[38;5;196;48;5;16m"));
  ASSERT_TRUE(terminal.shows("██\x1B[38;5;21;48;5;16m██"));
  Terminal plain("export NO_COLOR=1; " + watch);
  EXPECT_TRUE(plain.shows("  ████  "));
}

TEST(Watch, AnswersItsKeysAndFollowsAResize) {
  const TempDir folder;
  Terminal terminal(watch_glider(folder, "-g 9"));
  ASSERT_TRUE(terminal.shows("generation 0  population 5  paused, 15/s  1:1  (1, 1)"));
  EXPECT_FALSE(terminal.echoes());
  for (const auto& [keys, status] : {std::pair("nn", "generation 2 "),
                                     {"++-", "paused, 30/s"},
                                     {"\x1B[C\x1B[A", "(6, -1)"},
                                     {"ooo", "1:2 "},
                                     {"f", "1:1  (1, 2)"},
                                     {" ", "generation 9  population 5  end"},
                                     {"?", "space pause"}}) {
    terminal.type(keys);
    ASSERT_TRUE(terminal.shows(status));
  }
  terminal.resize({100, 40});
  ASSERT_TRUE(terminal.shows("\x1B[40;1H\x1B[7mq quit"));
  terminal.resize({1, 1});
  ASSERT_TRUE(terminal.shows("\x1B[1;1H\x1B[7mq\x1B[m"));
  terminal.type("q");
  EXPECT_TRUE(terminal.shows(kScreenRestored));
  EXPECT_EQ(terminal.finish(), 0);
  EXPECT_TRUE(terminal.echoes());
}

TEST(Watch, RestoresTheTerminalOnASignal) {
  const TempDir folder;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGUSR1}) {
    Terminal terminal("export NO_COLOR=1; " + watch_glider(folder));
    ASSERT_TRUE(terminal.shows("\x1B[24;1Hgeneration 0"));
    terminal.send(signal);
    EXPECT_TRUE(terminal.shows(kScreenRestored));
    EXPECT_EQ(terminal.finish(), signal == SIGUSR1 ? -signal : 128 + signal);
    EXPECT_TRUE(terminal.echoes());
  }
}

TEST(Watch, RestoresTheTerminalBeforeAnErrorIsTold) {
  // The glider flies off the plane.
  Terminal terminal(R"(printf '#CXRLE Pos=4611686018427387900,0\nbo$2bo$3o!' | )"
                    R"("$0" watch - --speed 1000)");
  EXPECT_TRUE(terminal.shows(kScreenRestored));
  EXPECT_TRUE(terminal.shows("2^62"));
  EXPECT_EQ(terminal.finish(), 2);
  EXPECT_TRUE(terminal.echoes());
}

}  // namespace
}  // namespace tilelife::test
