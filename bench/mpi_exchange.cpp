// mpirun -n 2 tilelife_mpi_exchange
//
// Times the halo exchange alone, packing and the vote included, and fits the latency and the
// bandwidth of a message. With the ranks on two nodes it measures a network.

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "bench/probes.hpp"
#include "mpi/block_bits.hpp"
#include "mpi/halo_exchange.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail::mpi {
namespace {

struct Sample {
  double bytes = 0;  ///< What each rank sends, and also receives.
  double seconds = 0;
};

Sample time_exchange(const Communicator& ranks, std::uint64_t width, unsigned depth) {
  const Topology torus(Boundary::torus, width, std::uint64_t{4} * depth * ranks.size());
  const Partition partition(torus, ranks.size(), {.halo_depth = depth});
  Context context(Rule(), torus, Options().set_threads(1));
  detail::PackedCore block(context, {.area = partition.block(ranks.rank())});
  block.start({});
  std::deque<detail::PackedCore> patches;
  for (const auto& patch : partition.patches(ranks.rank())) {
    patches.emplace_back(context, detail::CoreShape::for_copy(patch.with_halo)).start({});
  }
  const auto read_block = [&](const detail::Rect& part, detail::BitRows to) {
    detail::mpi::read_bits(block, part, to);
  };
  HaloExchange halos(ranks, partition, /*planes=*/1);
  halos.allocate();

  std::vector<double> timings(101);
  for (double& seconds : timings) {
    seconds = seconds_for([&] {
      halos.start(read_block, false);
      halos.finish(patches);
      halos.drain();
    });
  }
  std::ranges::sort(timings);
  return {static_cast<double>(width * depth) / 4, timings[timings.size() / 2]};
}

/// Least squares of the relative errors, since the samples span four orders of magnitude.
void fit_and_print(const std::vector<Sample>& samples) {
  double uu = 0;
  double uv = 0;
  double vv = 0;
  double u_sum = 0;
  double v_sum = 0;
  for (const auto& [bytes, seconds] : samples) {
    const double u = 1 / seconds;
    const double v = bytes / seconds;
    uu += u * u;
    uv += u * v;
    vv += v * v;
    u_sum += u;
    v_sum += v;
  }
  const double latency = (u_sum * vv - v_sum * uv) / (uu * vv - uv * uv);
  const double per_byte = (v_sum * uu - u_sum * uv) / (uu * vv - uv * uv);
  fmt::print("{:>10} {:>12} {:>12}\n", "bytes", "measured us", "fitted us");
  for (const auto& [bytes, seconds] : samples) {
    fmt::print("{:10.0f} {:12.1f} {:12.1f}\n", bytes, 1e6 * seconds,
               1e6 * (latency + bytes * per_byte));
  }
  fmt::print("latency {:.1f} us, bandwidth {:.1f} GB/s\n", 1e6 * latency, 1e-9 / per_byte);
}

void measure_exchanges() {
  const Communicator ranks(MPI_COMM_WORLD);
  std::vector<Sample> samples;
  for (unsigned scale = 1; scale <= 128; scale *= 2) {
    samples.push_back(time_exchange(ranks, std::uint64_t{2048} * scale, scale));
  }
  if (ranks.is_root()) fit_and_print(samples);
}

}  // namespace
}  // namespace tilelife::detail::mpi

// NOLINTNEXTLINE(bugprone-exception-escape): ending the process ends the job.
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  tilelife::detail::mpi::measure_exchanges();
  MPI_Finalize();
}
