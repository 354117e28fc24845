#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tilelife/geometry.hpp"

namespace tilelife::cli {

/// A JSON object on one line, with its keys in the order in which they were added. Unlike a
/// nlohmann::json, it holds integers of 128 bits exactly.
class JsonObject {
 public:
  JsonObject& add_null(std::string_view key);
  JsonObject& add_bool(std::string_view key, bool value);
  JsonObject& add_count(std::string_view key, Count value);
  JsonObject& add_integer(std::string_view key, std::int64_t value);
  JsonObject& add_integers(std::string_view key, const std::vector<std::int64_t>& values);
  JsonObject& add_string(std::string_view key, std::string_view value);
  JsonObject& add_strings(std::string_view key, const std::vector<std::string>& values);
  JsonObject& add_object(std::string_view key, const JsonObject& value);
  JsonObject& add_objects(std::string_view key, const std::vector<JsonObject>& values);

  /// `null` if there is no value, or it is not finite.
  JsonObject& add_real(std::string_view key, std::optional<double> value);

  /// `{"x", "y", "width", "height"}`, or `null`.
  JsonObject& add_box(std::string_view key, const std::optional<Box>& box);

  [[nodiscard]] std::string text() const { return '{' + members_ + '}'; }

 private:
  JsonObject& add(std::string_view key, std::string_view json);

  std::string members_;
};

}  // namespace tilelife::cli
