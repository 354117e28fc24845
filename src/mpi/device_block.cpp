#include "mpi/device_block.hpp"

#include "engine/engine_table.hpp"

namespace tilelife::detail::mpi {
namespace {

CellView view_of_bits(BitRows rows, const Rect& size) noexcept {
  return {rows.data + rows.bit / 8,
          CellType::bit_little,
          static_cast<std::size_t>(size.width()),
          static_cast<std::size_t>(size.height()),
          1,
          static_cast<std::ptrdiff_t>(rows.pitch)};
}

}  // namespace

DeviceBlock::DeviceBlock(const Context& board, const Rect& area, const Options& options)
    : corner_{area.left, area.top},
      context_(board.rule,
               Topology(board.topology.boundary(), static_cast<std::uint64_t>(area.width()),
                        static_cast<std::uint64_t>(area.height())),
               options) {}

void DeviceBlock::load(const CellSet& cells, std::uint64_t generation) {
  backend_.reset();  // The device may have no room for both.
  backend_ = make_backend(context_,
                          {.cells = borrowed(cells), .generation = generation, .corner = corner_});
}

void DeviceBlock::perturb(const Perturbation& perturbation, std::uint64_t generation) {
  perturb_backend(backend_, context_, perturbation, generation, corner_);
}

void DeviceBlock::run(std::uint64_t generations) {
  while (generations != 0) generations -= backend_->advance(generations, {});
}

void DeviceBlock::download(const Rect& part, BitRows to) const {
  read({part.left, part.top}, view_of_bits(to, part));
}

void DeviceBlock::upload(const Rect& part, BitRows from) {
  backend_->write(in_block({part.left, part.top}), view_of_bits(from, part));
}

void DeviceBlock::read(Point origin, CellView out) const { backend_->read(in_block(origin), out); }

void DeviceBlock::write(Point origin, ConstCellView cells) {
  backend_->write(in_block(origin), cells);
  backend_->hold(context_.perturbation, corner_);
}

}  // namespace tilelife::detail::mpi
