#include "base/option_table.hpp"

#include <fmt/format.h>

#include <array>
#include <limits>

#include "base/text.hpp"
#include "base/values.hpp"

namespace tilelife::detail {
namespace {

template <unsigned Most = std::numeric_limits<unsigned>::max()>
unsigned parse_unsigned(std::string_view text) {
  return static_cast<unsigned>(parse_between(text, 0, Most));
}

template <auto Setter, auto Parse>
void set_parsed(Options& options, std::string_view text) {
  (options.*Setter)(Parse(text));
}

template <auto Getter>
std::string get_text(const Options& options) {
  const auto value = (options.*Getter)();
  if constexpr (std::is_enum_v<decltype(value)>) {
    return to_string(value);
  } else {
    return fmt::to_string(value);
  }
}

void set_tile_size(Options& options, std::string_view text) {
  const Size size = parse_sides(text);
  options.set_tile_size(size.width, size.height);
}

std::string get_tile_size(const Options& options) {
  return fmt::format("{}x{}", options.tile_width(), options.tile_height());
}

// clang-format off
constexpr auto kOptionRows = std::to_array<OptionRow>({
  {.key = "engine", .flag = "--engine", .value = "E",
   .help = "auto (default), reference, bytes, packed, sparse, hashlife or gpu",
   .set = set_parsed<&Options::set_engine, parse_engine>,
   .get = get_text<&Options::engine>},
  {.key = "threads", .flag = "--threads", .value = "N",
   .help = "Default: the processors that this process may use", .is_amount = true,
   .set = set_parsed<&Options::set_threads, parse_unsigned<kMostThreadsAllowed>>,
   .get = get_text<&Options::threads>},
  {.key = "isa", .flag = "--isa", .value = "X",
   .help = "One of the instruction sets that 'tilelife info' lists",
   .set = set_parsed<&Options::set_isa, fold_spelling>,
   .get = get_text<&Options::isa>},
  {.key = "tile_size", .flag = "--tile-size", .value = "WxH",
   .help = "The cells in one parallel task", .is_amount = true,
   .set = set_tile_size,
   .get = get_tile_size},
  {.key = "device", .flag = "--device", .value = "N",
   .help = "For the gpu engine: one of those that 'tilelife info' lists",
   .set = set_parsed<&Options::set_device, parse_unsigned<>>,
   .get = get_text<&Options::device>},
  {.key = "in_place", .flag = "--in-place", .value = "",
   .help = "Keep one copy of a bounded board instead of two",
   .set = set_parsed<&Options::set_in_place, parse_flag>,
   .get = get_text<&Options::in_place>},
  {.key = "max_memory", .flag = "--max-memory", .value = "SIZE",
   .help = "Refuse work that needs more, such as 500M or 8G", .is_amount = true,
   .set = set_parsed<&Options::set_max_memory, parse_bytes>,
   .get = get_text<&Options::max_memory>},
  {.key = "pass_depth", .flag = "--pass-depth", .value = "N",
   .help = "The most generations per trip to memory", .is_amount = true,
   .set = set_parsed<&Options::set_pass_depth, parse_unsigned<>>,
   .get = get_text<&Options::pass_depth>},
  {.key = "pinned", .flag = "--pin", .value = "",
   .help = "Bind each thread to a processor",
   .set = set_parsed<&Options::set_pinned, parse_flag>,
   .get = get_text<&Options::pinned>},
  {.key = "placement", .flag = "--placement", .value = "P",
   .help = "Pin in this order: compact fills NUMA nodes in turn, spread uses all",
   .set = set_parsed<&Options::set_placement, parse_placement>,
   .get = get_text<&Options::placement>},
});
// clang-format on

}  // namespace

std::span<const OptionRow> option_table() noexcept { return kOptionRows; }

}  // namespace tilelife::detail
