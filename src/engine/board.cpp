// Which engine can do what.

#include "engine/board.hpp"

#include "core/fail.hpp"
#include "engine/auto_board.hpp"

namespace tilelife::detail {
namespace {

void require_able(Engine engine, const Topology& topology, bool in_place) {
  const std::string name = to_string(engine);
  const bool is_dense = engine == Engine::bytes || engine == Engine::packed;
  if (is_dense && !topology.is_bounded()) {
    fail(ErrorKind::unsupported,
         "the {} engine needs a bounded board; give the board a size, or choose the auto engine",
         name);
  }
  if (engine == Engine::hashlife && topology != Topology()) {
    fail(ErrorKind::unsupported,
         "the hashlife engine needs the infinite plane; choose the sparse or the auto engine");
  }
  if (in_place && !topology.is_bounded()) {
    fail(ErrorKind::unsupported, "stepping in place needs a bounded board; give the board a size");
  }
  if (in_place && !is_dense && engine != Engine::automatic) {
    fail(ErrorKind::unsupported, "the {} engine cannot step in place; choose packed or bytes",
         name);
  }
}

}  // namespace

std::unique_ptr<Board> make_board(Context& context, const PatternState& pattern) {
  const Topology& topology = pattern.topology;
  const Rect board = cells_of(topology);
  require_able(context.options.engine(), topology, context.options.in_place());
  switch (context.options.engine()) {
    case Engine::reference:
      if (topology.is_bounded()) return make_reference_board(context, board, *pattern.cells);
      return make_reference_plane(context, *pattern.cells, pattern.generation);
    case Engine::bytes: return make_bytes_board(context, board, *pattern.cells);
    case Engine::packed: return make_packed_board(context, board, pattern.cells);
    case Engine::sparse: return make_sparse_board(context, *pattern.cells, pattern.generation);
    case Engine::hashlife: return make_hashlife_board(context, *pattern.cells, pattern.generation);
    case Engine::automatic: break;
  }
  if (context.options.in_place()) return make_packed_board(context, board, pattern.cells);
  if (topology.is_bounded() || topology == Topology()) return make_auto_board(context, pattern);
  return make_sparse_board(context, *pattern.cells, pattern.generation);
}

}  // namespace tilelife::detail
