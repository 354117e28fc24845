#include "platform/program/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>
#include <tuple>

namespace tilelife::cli {

bool is_terminal(StandardStream stream) noexcept { return isatty(static_cast<int>(stream)) != 0; }

Size terminal_size(StandardStream stream) noexcept {
  winsize size{};
  const bool known = ioctl(static_cast<int>(stream), TIOCGWINSZ, &size) == 0;
  return known && size.ws_col != 0 && size.ws_row != 0 ? Size{size.ws_col, size.ws_row}
                                                       : Size{80, 24};
}

void write_directly(StandardStream stream, std::string_view text) noexcept {
  std::ignore = write(static_cast<int>(stream), text.data(), text.size());
}

}  // namespace tilelife::cli
