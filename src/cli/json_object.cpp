// The only file that knows nlohmann/json, which spells the strings and the real numbers.

#include "json_object.hpp"

#include <nlohmann/json.hpp>

namespace tilelife::cli {
namespace {

std::string dump(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

JsonObject& JsonObject::add(std::string_view key, std::string_view json) {
  if (!members_.empty()) members_ += ',';
  members_.append(dump(key)).append(":").append(json);
  return *this;
}

JsonObject& JsonObject::add_null(std::string_view key) { return add(key, "null"); }

JsonObject& JsonObject::add_bool(std::string_view key, bool value) { return add(key, dump(value)); }

JsonObject& JsonObject::add_count(std::string_view key, Count value) {
  return add(key, to_string(value));
}

JsonObject& JsonObject::add_integer(std::string_view key, std::int64_t value) {
  return add(key, dump(value));
}

JsonObject& JsonObject::add_integers(std::string_view key,
                                     const std::vector<std::int64_t>& values) {
  return add(key, dump(values));
}

JsonObject& JsonObject::add_string(std::string_view key, std::string_view value) {
  return add(key, dump(value));
}

JsonObject& JsonObject::add_strings(std::string_view key, const std::vector<std::string>& values) {
  return add(key, dump(values));
}

JsonObject& JsonObject::add_object(std::string_view key, const JsonObject& value) {
  return add(key, value.text());
}

JsonObject& JsonObject::add_objects(std::string_view key, const std::vector<JsonObject>& values) {
  std::string items;
  for (const JsonObject& value : values) items += (items.empty() ? "" : ",") + value.text();
  return add(key, '[' + items + ']');
}

JsonObject& JsonObject::add_real(std::string_view key, std::optional<double> value) {
  return value ? add(key, dump(*value)) : add_null(key);
}

JsonObject& JsonObject::add_box(std::string_view key, const std::optional<Box>& box) {
  if (!box) return add_null(key);
  return add_object(key, JsonObject()
                             .add_integer("x", box->x)
                             .add_integer("y", box->y)
                             .add_count("width", box->width)
                             .add_count("height", box->height));
}

}  // namespace tilelife::cli
