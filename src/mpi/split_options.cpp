#include "base/copy_on_write.hpp"
#include "base/fail.hpp"
#include "mpi/partition.hpp"

namespace tilelife {

using detail::edit;
using detail::mpi::SplitSettings;

SplitSettings SplitSettings::of(const tilelife::mpi::SplitOptions& options) noexcept {
  return options.settings_ ? *options.settings_ : SplitSettings();
}

void SplitSettings::require_fit(int ranks) const {
  if (rank_columns == 0 || static_cast<unsigned>(ranks) % rank_columns == 0) return;
  fail(ErrorKind::bad_input, "{} columns of ranks do not divide a rank count of {}", rank_columns,
       ranks);
}

namespace mpi {

SplitOptions::SplitOptions() noexcept = default;

SplitOptions& SplitOptions::set_rank_columns(unsigned columns) {
  edit(settings_).rank_columns = columns;
  return *this;
}

SplitOptions& SplitOptions::set_halo_depth(unsigned cells) {
  edit(settings_).halo_depth = cells;
  return *this;
}

}  // namespace mpi
}  // namespace tilelife
