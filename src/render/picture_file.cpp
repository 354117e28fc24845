#include "render/picture_file.hpp"

#include <fmt/format.h>

#include <utility>

namespace tilelife::render {

template <class Action>
auto PictureFile::naming_file(const Action& action) const {
  try {
    return action();
  } catch (const Error& error) {
    // Quoted, so that a name cannot drive the terminal.
    throw Error(error.kind(), fmt::format("{:?}: {}", path_.native(), error.what()));
  }
}

PictureFile::PictureFile(const std::filesystem::path& path)
    : path_(path), file_(naming_file([&] { return detail::OutputFile(path); })) {}

bool PictureFile::write(const unsigned char* bytes, std::size_t count) noexcept {
  try {
    constexpr std::size_t kBufferBytes = std::size_t{1} << 16;
    buffer_.append(reinterpret_cast<const char*>(bytes), count);
    if (buffer_.size() >= kBufferBytes) file_.write(std::exchange(buffer_, {}));
  } catch (...) {
    failure_ = std::current_exception();
  }
  return !failure_;
}

void PictureFile::fail(const std::string& complaint) const {
  naming_file([&] {
    if (failure_) std::rethrow_exception(failure_);
  });
  throw Error(ErrorKind::write_failed, "cannot make the picture: " + complaint);
}

void PictureFile::commit() {
  if (failure_) fail({});
  naming_file([&] {
    file_.write(buffer_);
    file_.commit();
  });
}

}  // namespace tilelife::render
