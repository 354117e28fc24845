#include "render/png.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <new>

#include "render/picture_file.hpp"

namespace tilelife::render {
namespace {

/// libpng reports errors by longjmp, so everything with a destructor lives here, outside the frames
/// that it leaves.
class PngEncoder {
 public:
  PngEncoder(const std::filesystem::path& path, const Image& image, const Palette& palette,
             std::string description)
      : file_(path),
        image_(image),
        palette_(palette),
        description_(std::move(description)),
        row_(image.width),
        png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning)),
        info_(png_create_info_struct(png_)) {
    if (palette.is_grey()) return;
    for (const Colour colour : palette.colours()) {
      colours_.push_back({red_of(colour), green_of(colour), blue_of(colour)});
    }
  }
  PngEncoder(const PngEncoder&) = delete;
  PngEncoder& operator=(const PngEncoder&) = delete;
  ~PngEncoder() { png_destroy_write_struct(&png_, &info_); }

  void write() {
    if (info_ == nullptr) throw std::bad_alloc();
    if (!try_writing()) file_.fail(error_.data());
    file_.commit();
  }

 private:
  bool try_writing() {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_set_write_fn(png_, this, on_bytes, [](png_structp) {});
    png_set_IHDR(png_, info_, static_cast<png_uint_32>(image_.width),
                 static_cast<png_uint_32>(image_.height), 8,
                 colours_.empty() ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_PALETTE,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (!colours_.empty())
      png_set_PLTE(png_, info_, colours_.data(), static_cast<int>(colours_.size()));
    png_set_filter(png_, 0, PNG_FILTER_NONE);  // Cells have no gradients to predict.
    const png_text text{.compression = PNG_TEXT_COMPRESSION_NONE,
                        .key = const_cast<char*>("Description"),
                        .text = description_.data()};
    png_set_text(png_, info_, &text, 1);
    png_write_info(png_, info_);
    for (std::size_t y = 0; y < image_.height; ++y) {
      std::transform(image_.row(y), image_.row(y) + image_.width, row_.begin(),
                     [&](std::uint8_t entry) {
                       return colours_.empty() ? blue_of(palette_.colours()[entry]) : entry;
                     });
      png_write_row(png_, row_.data());
    }
    png_write_end(png_, nullptr);
    return true;
  }

  static void on_bytes(png_structp png, png_bytep data, std::size_t count) {
    auto* const encoder = static_cast<PngEncoder*>(png_get_io_ptr(png));
    if (!encoder->file_.write(data, count)) png_error(png, "cannot write");
  }

  static void on_error(png_structp png, png_const_charp message) {
    auto& error = static_cast<PngEncoder*>(png_get_error_ptr(png))->error_;
    std::string_view(message).copy(error.data(), error.size() - 1);
    png_longjmp(png, 1);
  }

  static void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

  PictureFile file_;
  const Image& image_;
  const Palette& palette_;
  std::string description_;
  std::vector<std::uint8_t> row_;
  std::vector<png_color> colours_;  // None for greys.
  std::array<char, 128> error_{};
  png_structp png_;
  png_infop info_;
};

}  // namespace

void write_png(const std::filesystem::path& path, const Image& image, const Palette& palette,
               const std::string& description) {
  PngEncoder(path, image, palette, description).write();
}

}  // namespace tilelife::render
