// The only file that knows nlohmann/json, which spells the strings and the real numbers.

#include "cli/terminal/json_object.hpp"

#include <nlohmann/json.hpp>

namespace tilelife::cli {

std::string JsonObject::spell(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string JsonObject::spell(double real) { return nlohmann::json(real).dump(); }

std::string JsonObject::spell(Point point) {
  return spell(JsonObject().add("x", point.x).add("y", point.y));
}

std::string JsonObject::spell(const Box& box) {
  return spell(JsonObject()
                   .add("x", box.x)
                   .add("y", box.y)
                   .add("width", box.width)
                   .add("height", box.height));
}

}  // namespace tilelife::cli
