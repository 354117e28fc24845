#include "render/gif.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <new>
#include <span>
#include <string_view>

namespace tilelife::render {
namespace {

int write_gif_bytes(GifFileType* gif, const GifByteType* data, int count) {
  return static_cast<PictureFile*>(gif->UserData)->write(data, count) ? count : 0;
}

struct Patch {
  std::size_t left;
  std::size_t top;
  std::size_t right;
  std::size_t bottom;
};

/// Never empty, because a frame cannot be.
Patch changed_part(const Image& before, const Image& after) {
  if (before.pixels.empty()) return {0, 0, after.width, after.height};
  Patch patch{after.width, after.height, 0, 0};
  for (std::size_t y = 0; y < after.height; ++y) {
    const std::span old_row(before.row(y), before.width);
    const std::span new_row(after.row(y), after.width);
    if (std::equal(old_row.begin(), old_row.end(), new_row.begin())) continue;
    const auto first = std::mismatch(old_row.begin(), old_row.end(), new_row.begin()).first;
    const auto last = std::mismatch(old_row.rbegin(), old_row.rend(), new_row.rbegin()).first;
    patch = {std::min<std::size_t>(patch.left, first - old_row.begin()), std::min(patch.top, y),
             std::max<std::size_t>(patch.right, old_row.rend() - last), y + 1};
  }
  return patch.bottom == 0 ? Patch{0, 0, 1, 1} : patch;
}

}  // namespace

void GifWriter::Close::operator()(GifFileType* file) const noexcept {
  EGifCloseFile(file, nullptr);
}

GifWriter::GifWriter(const std::filesystem::path& path, const Layout& layout,
                     const Palette& palette, const std::string& description)
    : file_(path), gif_(EGifOpen(&file_, write_gif_bytes, nullptr)) {
  if (!gif_) throw std::bad_alloc();
  std::vector<GifColorType> colours(std::bit_ceil(palette.colours().size()));
  std::ranges::transform(palette.colours(), colours.begin(), [](Colour colour) {
    return GifColorType{red_of(colour), green_of(colour), blue_of(colour)};
  });
  const ColorMapObject map{.ColorCount = static_cast<int>(colours.size()),
                           .BitsPerPixel = std::countr_zero(colours.size()),
                           .Colors = colours.data()};
  EGifSetGifVersion(gif_.get(), true);
  check(EGifPutScreenDesc(gif_.get(), static_cast<int>(layout.width()),
                          static_cast<int>(layout.height()), 8, 0, &map));

  constexpr std::string_view kLooping = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> kForEver{1, 0, 0};
  check(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
  check(EGifPutExtensionBlock(gif_.get(), kLooping.size(), kLooping.data()));
  check(EGifPutExtensionBlock(gif_.get(), kForEver.size(), kForEver.data()));
  check(EGifPutExtensionTrailer(gif_.get()));
  check(EGifPutComment(gif_.get(), description.c_str()));
}

void GifWriter::add_frame(Image image, int centiseconds) {
  const GraphicsControlBlock control{.DisposalMode = DISPOSE_DO_NOT,
                                     .DelayTime = centiseconds,
                                     .TransparentColor = NO_TRANSPARENT_COLOR};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  check(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));

  const Patch patch = changed_part(previous_, image);
  const auto width = static_cast<int>(patch.right - patch.left);
  check(EGifPutImageDesc(gif_.get(), static_cast<int>(patch.left), static_cast<int>(patch.top),
                         width, static_cast<int>(patch.bottom - patch.top), false, nullptr));
  for (std::size_t y = patch.top; y < patch.bottom; ++y) {
    check(EGifPutLine(gif_.get(), &image.pixels[y * image.width + patch.left], width));
  }
  previous_ = std::move(image);
}

void GifWriter::finish() {
  gif_.reset();
  file_.commit();
}

void GifWriter::check(int status) const {
  if (status == GIF_OK) return;
  const char* const cause = GifErrorString(gif_->Error);
  file_.fail(cause != nullptr ? cause : "out of memory");
}

}  // namespace tilelife::render
