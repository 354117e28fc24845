#pragma once

// The options that say how generations are computed.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cli/options/command.hpp"
#include "tilelife/options.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::cli {

/// Those that take one value even in a sweep.
std::vector<Option> tuning_options();
Options read_tuning_options(const Arguments& arguments);

/// The tuning options, and the engine, threads, instruction set and tile size.
OptionGroup engine_option_group();

/// Also lets oneTBB run as many threads as were asked for.
Options read_engine_options(const Arguments& arguments);

/// The flags that give these options, each with a space in front.
std::string engine_flags(const Options& options);

/// The value of --max-memory, or 0 for the library's default.
std::uint64_t read_max_memory(const Arguments& arguments);

unsigned parse_threads(std::string_view text);

/// From now on, lets oneTBB run this many threads even if there are fewer processors.
void allow_threads(unsigned threads);

/// Nothing unless the last step really computed every cell of a bounded board.
std::optional<double> cell_updates_per_second(const Universe& universe, std::uint64_t generations,
                                              double seconds);

}  // namespace tilelife::cli
