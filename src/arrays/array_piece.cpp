#include "arrays/array_piece.hpp"

#include <algorithm>

namespace tilelife::detail {

void ArrayPiece::step(const ArraySurface& from, ArraySurface& to, std::uint64_t generations,
                      const Place& place) {
  const Rect cells = from.extent();
  // Over several generations, the array itself holds those in between.
  const bool can_stream = context_.rule.is_table() && context_.perturbation.empty() &&
                          generations != 0 && (generations == 1 || to.writes_everywhere());
  const bool is_folded =
      (generations != 1 || !can_stream) &&
      make_core(cells.moved(place.origin.x, place.origin.y), place.board, can_stream);
  const KernelRule& rule =
      context_.rule_supplier.for_call(cells, generations, is_folded, is_repeated_);
  if (!is_folded) {
    for (std::uint64_t done = 0; done < generations; ++done)
      stream(rule, done == 0 ? from : to, to);
    return;
  }
  core_->write(cells, from);
  core_->run(rule, place.generation, generations);
  core_->copy_out(cells, to);
}

bool ArrayPiece::make_core(const Rect& area, Size board, bool can_stream) {
  if (core_ && core_->area() == area) return true;
  try {
    core_.emplace(context_, CoreShape::for_copy(area));
    if (can_stream && core_->bytes_needed() > context_.cap.bytes()) return core_.reset(), false;
    context_.cap.require(core_->bytes_needed(), "a copy of the array");
    core_->start(board);
  } catch (...) {
    core_.reset();
    throw;
  }
  return true;
}

void ArrayPiece::stream(const KernelRule& rule, const ArraySurface& from, ArraySurface& to) {
  const Rect cells = from.extent();
  const std::int64_t asked = count_asked_tiles(context_.options, cells.bottom);
  const std::int64_t bands =
      asked != 0 ? std::min<std::int64_t>(asked, std::max(8U, context_.executor.threads()))
                 : count_tasks(context_.executor, cells.bottom, kConversionWork * cells_in(cells));
  const std::size_t words = round_up(RowStream::words_needed(cells.right), kCacheLine / 8);
  stream_scratch_.reserve(8 * words * static_cast<std::size_t>(bands));
  streams_.clear();
  auto* scratch = reinterpret_cast<std::uint64_t*>(stream_scratch_.data());
  const Band rows{0, cells.bottom};
  for (std::int64_t band = 0; band < bands; ++band, scratch += words) {
    streams_.emplace_back(context_.kernels, from, cells, context_.torus, rows.part(band, bands),
                          std::span(scratch, words));
  }
  for_each_band(context_.executor, rows, bands,
                [&](Band /*band*/, std::size_t task) { streams_[task].step(rule, to); });
}

}  // namespace tilelife::detail
