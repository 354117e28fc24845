#pragma once

// The steps of `bench`, which tilelife and tilelife-mpi share.

#include <algorithm>
#include <functional>

#include "command.hpp"
#include "console.hpp"
#include "tilelife/bench.hpp"

namespace tilelife::cli {

/// The option's comma-separated values; none if it was not given.
template <class Parse>
auto read_list(const Arguments& arguments, const std::string& name, const Parse& parse) {
  using List = std::vector<decltype(parse(name))>;
  const auto parse_all = [&](std::string_view text) {
    List values;
    for (std::size_t start = 0; start <= text.size();) {
      const std::size_t end = std::min(text.find(',', start), text.size());
      if (end == start) refuse("the list {} has an empty item", quote(text));
      values.push_back(parse(text.substr(start, end - start)));
      start = end + 1;
    }
    return values;
  };
  return arguments.get(name, parse_all).value_or(List());
}

BenchOptions read_study(const Arguments& arguments);

/// Checks --csv, --plot and --json before the study, so that it is not lost to a typo.
void check_study_output(const Arguments& arguments);

/// Calls `study` under a progress line.
BenchReport run_study(BenchOptions options,
                      const std::function<BenchReport(const BenchOptions&)>& study);

void write_study_output(const Arguments& arguments, const BenchReport& results);

}  // namespace tilelife::cli
