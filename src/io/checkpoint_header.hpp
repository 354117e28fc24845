#pragma once

// The comment that turns a Netpbm, RLE or macrocell file into a checkpoint; see
// docs/checkpoints.md. Nothing here needs the cells, so that the MPI library can use it for boards
// that no one process holds.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/perturbation_comment.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/topology.hpp"

namespace tilelife::detail {

/// What tells one run from another.
struct RunIdentity {
  Rule rule;
  Topology topology;
  std::uint64_t start_generation = 0;
  std::uint64_t start_digest = 0;  ///< With the fixed cells in their states.
  std::string perturbation;        ///< As perturbation_fields() gives it.
};

struct CheckpointHeader {
  RunIdentity run;
  std::uint64_t generation = 0;
  std::uint64_t digest = 0;
};

/// The header lies within this many bytes from the start of a file.
inline constexpr std::size_t kCheckpointHeadBytes = 4096;

/// The whole line with its end, and any comment that stores the rule. It goes below the first line.
std::string checkpoint_comment(const CheckpointHeader& header);

/// The header among the comments below the first line of `head`, if there is one.
/// Errors: bad_input if it is damaged; unsupported for a later version.
std::optional<CheckpointHeader> find_checkpoint_header(std::string_view head,
                                                       const std::optional<StoredRule>& stored);

/// Errors: bad_input, naming the difference, unless there is a header and it belongs to `run`.
void require_same_run(const std::optional<CheckpointHeader>& header, const RunIdentity& run);

/// Errors: bad_input unless `digest`, that of the cells in the file, is the header's.
void require_digest(const CheckpointHeader& header, std::uint64_t digest);

/// Errors: bad_input, always, saying that the checkpoint is damaged and how that showed.
[[noreturn]] void refuse_damaged_checkpoint(std::string_view symptom);

}  // namespace tilelife::detail
