#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "support/process.hpp"

namespace tilelife::test {

using Words = std::vector<std::string>;

inline ProcessResult run_tilelife(Words arguments, std::string_view input = {}) {
  arguments.insert(arguments.begin(), TILELIFE_PROGRAM);
  return run_process(arguments, input);
}

/// Runs a shell script in which "$0" is the program and "$1" is `argument`.
inline ProcessResult run_script(const std::string& script, const std::string& argument = {}) {
  return run_process({"sh", "-c", script, TILELIFE_PROGRAM, argument});
}

/// The text of a number, plain string, null or flat object in the program's JSON.
inline std::string json_field(const ProcessResult& result, const std::string& key) {
  const std::string label = '"' + key + "\":";
  const std::size_t found = result.out.find(label);
  if (found == std::string::npos) return "no " + key + " in: " + result.out + result.err;
  const std::string rest = result.out.substr(found + label.size());
  return rest.substr(0, rest.starts_with('{') ? rest.find('}') + 1 : rest.find_first_of(",}"));
}

/// Succeeds if the program gave this status, named the cause, and printed no result.
inline testing::AssertionResult failed_with(const ProcessResult& result, int status,
                                            std::string_view cause) {
  if (result.status == status && result.out.empty() &&
      result.err.find(cause) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "expected '" << cause << "', but the status was "
                                     << result.status << ": " << result.out << result.err;
}

}  // namespace tilelife::test
