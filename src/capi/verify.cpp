#include <memory>
#include <string>
#include <vector>

#include "capi/arguments.hpp"
#include "capi/status.hpp"

/// Owns what its failure points to.
// NOLINTNEXTLINE(readability-identifier-naming)
struct tilelife_verdict {
  std::string report;
  std::string fault;
  std::string mistake;
  std::vector<std::uint8_t> board;
  std::optional<tilelife_failure> failure;
};

namespace tilelife::detail::capi {
namespace {

std::unique_ptr<tilelife_verdict> handle_for(const Verdict& verdict) {
  auto handle = std::make_unique<tilelife_verdict>();
  handle->report = verdict.report();
  if (verdict.ok()) return handle;

  handle->fault = to_string(verdict.fault());
  handle->mistake = to_string(verdict.mistake());
  const Topology topology = verdict.board().topology();
  handle->board.resize(topology.width() * topology.height());
  const tilelife_view board =
      tilelife_rows(handle->board.data(), TILELIFE_INT8, topology.width(), topology.height());
  verdict.board().read({}, cell_view(board));

  const Point cell = verdict.cell().value_or(Point{});
  const auto state = [](std::optional<unsigned> known) {
    return known ? static_cast<int>(*known) : -1;
  };
  handle->failure = {.fault = handle->fault.c_str(),
                     .mistake = handle->mistake.c_str(),
                     .board = board,
                     .generations = verdict.generations(),
                     .cell = {cell.x, cell.y},
                     .expected = state(verdict.expected()),
                     .actual = state(verdict.actual())};
  return handle;
}

VerifyOptions verify_options(const tilelife_options& chosen) {
  VerifyOptions options = chosen.verify;
  if (chosen.rule) options.set_rule(*chosen.rule);
  options.set_boundary(chosen.array_boundary());
  if (const std::optional<Topology> grid = chosen.grid()) {
    options.add_size(grid->width(), grid->height());
  }
  if (!chosen.perturbation().empty()) {
    fail(ErrorKind::unsupported, "a kernel cannot be checked under noise or with fixed cells");
  }
  if (chosen.engine.threads() != 0) options.set_threads({chosen.engine.threads()});
  return options;
}

}  // namespace

}  // namespace tilelife::detail::capi

using namespace tilelife;
using namespace tilelife::detail;
using namespace tilelife::detail::capi;

tilelife_status tilelife_verify(tilelife_verdict** verdict, tilelife_kernel kernel, void* context,
                                const tilelife_options* options) {
  std::unique_ptr<tilelife_verdict> handle;
  tilelife_status status = guarded([&] {
    required(kernel, "kernel");
    const auto call = [&](ConstCellView in, CellView out, std::uint64_t generations) {
      kernel(static_cast<const std::uint8_t*>(in.data()), static_cast<std::uint8_t*>(out.data()),
             in.width(), in.height(), generations, context);
    };
    handle = handle_for(verify(call, verify_options(or_defaults(options))));
  });
  if (handle && handle->failure) status = report(TILELIFE_MISMATCH, handle->report);
  if (verdict != nullptr) *verdict = handle.release();
  return status;
}

void tilelife_verdict_free(tilelife_verdict* verdict) { delete verdict; }

const char* tilelife_verdict_report(const tilelife_verdict* verdict) {
  return verdict != nullptr ? verdict->report.c_str() : "";
}

const tilelife_failure* tilelife_verdict_failure(const tilelife_verdict* verdict) {
  return verdict != nullptr && verdict->failure ? &*verdict->failure : nullptr;
}
