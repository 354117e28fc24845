#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string_view>

#include "tilelife/error.hpp"

namespace tilelife::test {

/// Succeeds if `action` throws an Error of this kind whose message contains `cause`.
inline testing::AssertionResult fails_with(ErrorKind kind, std::string_view cause,
                                           const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.kind() == kind && std::string_view(error.what()).find(cause) != std::string::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure()
           << "it failed with kind " << static_cast<int>(error.kind()) << ": " << error.what();
  }
  return testing::AssertionFailure() << "it did not fail";
}

}  // namespace tilelife::test
