#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "cells/cell_set.hpp"
#include "engine/context.hpp"
#include "tilelife/cell_view.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::detail {

/// One engine's side of a Universe: the cells, in whatever layout it likes, and all work on them.
/// What is written, and the cell of get(), have been checked to lie on the board. Const members may
/// be called from any number of threads.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// Says how many generations the coming calls of advance() will ask for in all.
  virtual void prepare(std::uint64_t /*generations*/) {}

  /// Does as many of `remaining` generations as it naturally does at once, and returns how many.
  /// That is 0 only after a stop request. If it throws, it has done none.
  virtual std::uint64_t advance(std::uint64_t remaining, StopToken stop) = 0;

  // As in Universe.
  [[nodiscard]] virtual Uint128 population() const = 0;
  [[nodiscard]] virtual Rect bounds() const = 0;
  [[nodiscard]] virtual std::uint64_t digest() const = 0;
  virtual void read(Point origin, CellView out) const = 0;
  virtual void write(Point origin, ConstCellView cells) = 0;
  virtual void place(const CellSet& cells) = 0;

  // These work through read() and write(), unless the engine has a better way.
  [[nodiscard]] virtual unsigned get(Point cell) const;
  [[nodiscard]] virtual Uint128 distance(const CellSet& other) const;
  virtual void combine(Operation operation, const CellSet& other) {
    combine_by_rows(operation, other);
  }

  /// As count_states(), for more than two.
  [[nodiscard]] virtual std::vector<Uint128> state_counts(unsigned states) const;

  /// Gives the fixed cells their states. `corner` is as in BackendStart.
  void hold(const Perturbation& perturbation, Point corner = {});

  /// Whether the engine does that by itself, from the start and after every change.
  [[nodiscard]] virtual bool holds_fixed_cells() const noexcept { return false; }

  /// Follows a change of the context's perturbation, or returns false if it would have to start
  /// again. If it throws, nothing has changed.
  virtual bool follow_perturbation() { return false; }

  /// The cells, safe from later changes.
  [[nodiscard]] virtual std::shared_ptr<const CellSet> snapshot() const = 0;

  /// The same, but valid only until the next change, which may save a copy.
  [[nodiscard]] virtual std::shared_ptr<const CellSet> borrow() const { return snapshot(); }

  /// Changes how much of the memory cap is left to others, for an engine that can forget things.
  /// Errors: limit if the cells cannot be kept in the rest.
  virtual void set_reserved(std::uint64_t /*bytes*/) {}

  [[nodiscard]] virtual Engine engine() const noexcept = 0;
  [[nodiscard]] virtual unsigned threads() const noexcept { return 1; }

  /// The largest tile of the last step, for the engines that update every cell in tiles.
  [[nodiscard]] virtual Rect largest_tile() const noexcept { return {}; }

  /// The generations in each pass of the last step. It is 0 if each call of advance() is a pass.
  [[nodiscard]] virtual std::uint64_t pass_depth() const noexcept { return 0; }

  /// Whether it runs a diagram as generated code.
  [[nodiscard]] virtual bool has_machine_code() const noexcept { return false; }

  /// Whether it has passed over generations that no engine ran.
  [[nodiscard]] virtual bool has_jumped() const noexcept { return false; }

 protected:
  void combine_by_rows(Operation operation, const CellSet& other);
};

struct UniverseAccess {
  [[nodiscard]] static const Backend& backend(const Universe& universe) noexcept;
  [[nodiscard]] static const Context& context(const Universe& universe) noexcept;
};

struct BackendStart {
  std::shared_ptr<const CellSet> cells;
  std::uint64_t generation = 0;

  /// The bytes of the memory cap that an engine which grows must leave to others.
  std::uint64_t reserved = 0;

  /// Where the cells lie on the board that the noise and the masks refer to. It is other than
  /// (0, 0) only for a block, and so only for a device, or for `bytes` under a diagram.
  Point corner{};

  /// The size of that board, round which the cells may wrap. Only the latter needs it.
  std::optional<Size> board{};
};

/// A backend holds on to its context. Errors: limit, before anything large is allocated.
using BackendMaker = std::unique_ptr<Backend>(Context& context, const BackendStart& start);

BackendMaker make_reference_backend, make_bytes_backend, make_packed_backend, make_sparse_backend,
    make_hashlife_backend, make_gpu_backend;

/// The same engines for rules that are diagrams. `packed` takes those too.
BackendMaker make_reference_for_diagram, make_bytes_for_diagram, make_sparse_for_diagram,
    make_auto_for_diagram;

/// Replaces the context's perturbation. An engine may choose its layout by that, and then the
/// backend starts again from its cells. If this throws, nothing has changed.
void perturb_backend(std::unique_ptr<Backend>& backend, Context& context,
                     const Perturbation& perturbation, std::uint64_t generation, Point corner = {});

}  // namespace tilelife::detail
