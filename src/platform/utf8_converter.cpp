#include "platform/utf8_converter.hpp"

#include <cstdint>

#include "base/fail.hpp"

// The C library's own. In a conda environment <iconv.h> is GNU libiconv's, which would rename these
// and need another library.
extern "C" {
void* iconv_open(const char* to, const char* from);
std::size_t iconv(void* handle, char** in, std::size_t* in_left, char** out, std::size_t* out_left);
int iconv_close(void* handle);
}

namespace tilelife::detail {

Utf8Converter::Utf8Converter(const char* encoding) : handle_(iconv_open("UTF-8", encoding)) {
  if (reinterpret_cast<std::intptr_t>(handle_) != -1) return;
  fail(ErrorKind::unsupported, "this system cannot convert {}; save the file as UTF-8", encoding);
}

Utf8Converter::~Utf8Converter() { iconv_close(handle_); }

std::size_t Utf8Converter::convert(std::string_view& in, std::span<char> out) noexcept {
  char* from = const_cast<char*>(in.data());
  char* to = out.data();
  std::size_t in_left = in.size();
  std::size_t out_left = out.size();
  iconv(handle_, &from, &in_left, &to, &out_left);
  in = {from, in_left};
  return out.size() - out_left;
}

}  // namespace tilelife::detail
