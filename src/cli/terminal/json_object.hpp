#pragma once

#include <fmt/ranges.h>

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tilelife/geometry.hpp"

namespace tilelife::cli {

/// A JSON object with its keys in the order in which they were added. nlohmann/json spells its
/// values, but cannot hold them: it would round a population past 2^64, which `hashlife` reaches.
class JsonObject {
 public:
  /// An empty optional is `null`, as is a real number that is not finite.
  template <class T>
  JsonObject& add(std::string_view key, const T& value) {
    members_.push_back(fmt::format("{}:{}", spell(key), spell(value)));
    return *this;
  }

  /// `null` unless `is_known`.
  template <class T>
  JsonObject& add_if(bool is_known, std::string_view key, const T& value) {
    return add(key, is_known ? std::optional(value) : std::nullopt);
  }

  [[nodiscard]] std::string line() const { return spell(*this) + '\n'; }

 private:
  static std::string spell(std::string_view text);
  static std::string spell(double real);
  static std::string spell(Point point);
  static std::string spell(const Box& box);
  static std::string spell(Count count) { return to_string(count); }
  static std::string spell(const JsonObject& object) {
    return fmt::format("{{{}}}", fmt::join(object.members_, ","));
  }
  static std::string spell(std::integral auto whole) { return fmt::to_string(whole); }  // Or bool.

  template <class T>
  static std::string spell(const std::optional<T>& value) {
    return value ? spell(*value) : "null";
  }

  template <class T>
  static std::string spell(const std::vector<T>& values) {
    std::vector<std::string> items(values.size());
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = spell(values[i]);
    return fmt::format("[{}]", fmt::join(items, ","));
  }

  std::vector<std::string> members_;
};

}  // namespace tilelife::cli
