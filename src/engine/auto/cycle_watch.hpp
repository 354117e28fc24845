#pragma once

// Notices that a bounded board has entered a cycle, so that auto can jump over whole periods.
//
// A long run is cut into legs of random lengths, and the board is hashed between them. Two equal
// hashes suggest that the generations between them are a multiple of the period. As with birthdays,
// that takes only about the square root of the period in hashes. The board is then copied, run for
// that many generations, and compared with the copy cell by cell.
//
// Most boards end as ash, whose periods divide 120. So each hash is followed by another that many
// generations later. Where a snapshot costs next to nothing, that lag is tried after every leg.

#include <cstdint>
#include <memory>
#include <optional>
#include <random>
#include <unordered_map>

#include "engine/backend.hpp"

namespace tilelife::detail {

class CycleWatch {
 public:
  /// Shorter calls are not watched.
  static constexpr std::uint64_t kShortestLeg = 1024;

  explicit CycleWatch(const MemoryCap& cap) : cap_(cap) {}

  /// A multiple of the period, proved on the cells; 0 if none is known.
  [[nodiscard]] std::uint64_t period() const noexcept { return period_; }

  /// Whether a period is known, or is being put to the test.
  [[nodiscard]] bool has_lead() const noexcept { return period_ != 0 || suspicion_; }

  /// The length of the leg that starts at this generation.
  std::uint64_t next_leg(std::uint64_t generation);

  /// At the end of a leg. `total_work` is that of the run so far, and `look_work` that of reading
  /// the board once. It looks only as often as keeps that a small share.
  void end_leg(const Backend& board, std::uint64_t generation, double total_work, double look_work,
               bool shares_snapshots);

  /// After the cells have been changed.
  void forget() noexcept;

 private:
  static constexpr std::uint64_t kLagOfAsh = 120;

  void look(const Backend& board, std::uint64_t generation);

  void guess_ash(const Backend& board, std::uint64_t generation);

  /// Null if there is no room.
  [[nodiscard]] std::shared_ptr<const CellSet> copy_of(const Backend& board) const;

  struct Suspicion {
    std::shared_ptr<const CellSet> cells;
    std::uint64_t from;
    std::uint64_t lag;
  };

  const MemoryCap& cap_;
  std::unordered_map<std::uint64_t, std::uint64_t> seen_;  // From hash to generation.
  std::optional<Suspicion> suspicion_;
  bool looks_again_ = false;  // After the lag of ash.
  std::uint64_t period_ = 0;
  std::uint64_t usual_leg_ = kShortestLeg;
  double work_at_last_look_ = 0;
  double looks_apart_ = 100;  // The work between looks, in looks.
  std::minstd_rand random_;   // NOLINT(cert-msc32-c,cert-msc51-cpp): runs should repeat.
};

}  // namespace tilelife::detail
