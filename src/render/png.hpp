#pragma once

#include <filesystem>
#include <string>

#include "render/image.hpp"

namespace tilelife::render {

/// Writes 8-bit greys, or else the palette and its entries, whole or not at all. Errors:
/// write_failed.
void write_png(const std::filesystem::path& path, const Image& image, const Palette& palette,
               const std::string& description);

}  // namespace tilelife::render
