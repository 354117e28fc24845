#pragma once

#include <filesystem>
#include <memory>

#include "tilelife/export.hpp"
#include "tilelife/io.hpp"
#include "tilelife/pattern.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife {

/// The file in which a run keeps its latest state, to carry on from after it was stopped or killed.
/// It is an ordinary PBM, PGM, RLE or macrocell file, which tilelife::load() reads too.
///
///     const tilelife::Checkpoint checkpoint("run.ckpt", start);
///     tilelife::Universe life(checkpoint.exists() ? checkpoint.load() : start);
///     while (life.generation() < last) {
///       life.step(1000);
///       checkpoint.save(life.snapshot());
///     }
///
/// A run is known by its start: the cells, generation, rule, topology and perturbation.
/// The engine, the threads and how far it goes are no part of that.
///
/// Thread safety: may be used from any number of threads.
class TILELIFE_API Checkpoint {
 public:
  /// Changes nothing on the disk, and does not hold on to the cells of `start`. Of the options,
  /// only the name and the memory cap count.
  ///
  /// Errors: write_failed if `path` cannot be written, or is a pipe or a device; bad_input or
  /// unsupported if the start cannot be stepped under its perturbation.
  Checkpoint(const std::filesystem::path& path, const Pattern& start,
             const FileOptions& options = {});

  [[nodiscard]] bool exists() const;

  /// The state that was saved last, with the perturbation of the start.
  ///
  /// Errors: bad_input if the file is no checkpoint, is cut short or altered, or belongs to another
  /// run; unsupported if a later release wrote it in a newer form; limit.
  [[nodiscard]] Pattern load() const;

  /// Replaces the file, whole or not at all, with a later state of the run.
  ///
  /// Errors: bad_input if `now` has another rule, topology or perturbation than the start, or an
  /// earlier generation; write_failed.
  void save(const Pattern& now) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace tilelife
