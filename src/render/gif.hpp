#pragma once

#include <memory>
#include <string>

#include "render/image.hpp"
#include "render/picture_file.hpp"

struct GifFileType;

namespace tilelife::render {

/// Writes an animated GIF that loops for ever. Errors, throughout: write_failed.
class GifWriter {
 public:
  GifWriter(const std::filesystem::path& path, const Layout& layout, const Palette& palette,
            const std::string& description);
  GifWriter(const GifWriter&) = delete;
  GifWriter& operator=(const GifWriter&) = delete;

  /// Stores only the rectangle that has changed since the frame before.
  void add_frame(Image image, int centiseconds);

  /// Only now does the file appear. No frame may follow.
  void finish();

 private:
  struct Close {
    void operator()(GifFileType* file) const noexcept;
  };

  void check(int status) const;

  Image previous_;
  PictureFile file_;
  std::unique_ptr<GifFileType, Close> gif_;  // Last, because closing it writes to the file.
};

}  // namespace tilelife::render
