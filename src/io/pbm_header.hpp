#pragma once

// All that comes before the rows of a binary PBM file. It stands apart for the MPI library, whose
// ranks read and write the rows themselves: ceil(width / 8) bytes each, the first cell in the high
// bit, and 1 for alive.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/bits.hpp"
#include "io/checkpoint_header.hpp"

namespace tilelife::detail {

/// PBM puts a byte's first cell in its high bit, and we put it in the low bit.
inline void reverse_bits_in_bytes(std::span<std::uint64_t> words) noexcept {
  for (std::uint64_t& word : words) word = mirror_bytes(word);
}

struct PbmHeader {
  std::uint64_t width = 0;
  std::uint64_t height = 0;
  std::optional<CheckpointHeader> checkpoint;
  std::optional<PerturbationComment> comment;  ///< A checkpoint needs none.
};

std::string format_pbm_header(const PbmHeader& header);

/// Takes the header from the front of `head`, the start of a file, and so leaves it at the first
/// row. Nothing, with `head` as it was, if the file is no binary PBM.
/// Errors: bad_input, also if `head` ends within the header; those of find_checkpoint_header.
std::optional<PbmHeader> cut_pbm_header(std::string_view& head);

/// Whether a Netpbm image starts here. One file may hold several.
bool starts_like_image(std::string_view text);

}  // namespace tilelife::detail
