#include "tilelife/options.hpp"

#include "base/copy_on_write.hpp"
#include "engine/shortcuts.hpp"

namespace tilelife {

using detail::edit;

struct Options::Values {
  Engine engine = Engine::automatic;
  unsigned threads = 0;
  bool pinned = false;
  Placement placement = Placement::compact;
  std::string isa;
  unsigned device = 0;
  std::uint64_t max_memory = 0;
  bool in_place = false;
  std::uint64_t tile_width = 0;
  std::uint64_t tile_height = 0;
  unsigned pass_depth = 0;
  bool takes_shortcuts = true;
};

Options::Options() noexcept = default;

const Options::Values& Options::values() const noexcept {
  static const Values defaults;
  return values_ ? *values_ : defaults;
}

Options& Options::set_engine(Engine engine) {
  edit(values_).engine = engine;
  return *this;
}

Options& Options::set_threads(unsigned threads) {
  edit(values_).threads = threads;
  return *this;
}

Options& Options::set_pinned(bool pinned) {
  edit(values_).pinned = pinned;
  return *this;
}

Options& Options::set_placement(Placement placement) {
  edit(values_).placement = placement;
  return set_pinned(true);
}

Options& Options::set_isa(std::string_view isa) {
  edit(values_).isa = isa;
  return *this;
}

Options& Options::set_device(unsigned device) {
  edit(values_).device = device;
  return *this;
}

Options& Options::set_max_memory(std::uint64_t bytes) {
  edit(values_).max_memory = bytes;
  return *this;
}

Options& Options::set_in_place(bool in_place) {
  edit(values_).in_place = in_place;
  return *this;
}

Options& Options::set_tile_size(std::uint64_t width, std::uint64_t height) {
  Values& fresh = edit(values_);
  fresh.tile_width = width;
  fresh.tile_height = height;
  return *this;
}

Options& Options::set_pass_depth(unsigned generations) {
  edit(values_).pass_depth = generations;
  return *this;
}

Engine Options::engine() const noexcept { return values().engine; }
unsigned Options::threads() const noexcept { return values().threads; }
bool Options::pinned() const noexcept { return values().pinned; }
Placement Options::placement() const noexcept { return values().placement; }
std::string Options::isa() const { return values().isa; }
unsigned Options::device() const noexcept { return values().device; }
std::uint64_t Options::max_memory() const noexcept { return values().max_memory; }
bool Options::in_place() const noexcept { return values().in_place; }
std::uint64_t Options::tile_width() const noexcept { return values().tile_width; }
std::uint64_t Options::tile_height() const noexcept { return values().tile_height; }
unsigned Options::pass_depth() const noexcept { return values().pass_depth; }

Options detail::Shortcuts::turned_off(Options options) {
  edit(options.values_).takes_shortcuts = false;
  return options;
}

bool detail::Shortcuts::are_on(const Options& options) noexcept {
  return options.values().takes_shortcuts;
}

}  // namespace tilelife
