#pragma once

#include <span>
#include <string_view>

namespace tilelife::detail {

class Utf8Converter {
 public:
  /// From an encoding such as `UTF-16LE`. Errors: unsupported if the system lacks it.
  explicit Utf8Converter(const char* encoding);
  Utf8Converter(const Utf8Converter&) = delete;
  Utf8Converter& operator=(const Utf8Converter&) = delete;
  ~Utf8Converter();

  /// Removes from `in` the whole, valid characters that fit in `out`. Returns the bytes written.
  std::size_t convert(std::string_view& in, std::span<char> out) noexcept;

 private:
  void* handle_;
};

}  // namespace tilelife::detail
