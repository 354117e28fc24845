// Many boards of one size.

#include "tilelife/batch.hpp"

#include <cstdint>
#include <string_view>
#include <vector>

#include "python/bindings.hpp"
#include "python/buffers.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife::python {
namespace {

/// Keeps a 3-D array of at least one board in place.
class LentBoards {
 public:
  LentBoards(const nb::object& array, std::string_view name, LentArray::Access access)
      : first_(nb::object(array[nb::int_(0)]), name, access), all_(array) {}

  [[nodiscard]] BatchView view() const noexcept {
    return {first_.view(), static_cast<std::size_t>(all_.shape[0]), all_.strides[0]};
  }

 private:
  LentArray first_;
  Buffer all_;
};

using SharedBatch = Shared<Batch>;

}  // namespace

void bind_batch(nb::module_& module) {
  module.def(
      "step_batch", [](const nb::object& array, const nb::object& result, std::uint64_t generations,
                       const Rule& rule, std::string_view boundary, const Options& options) {
        const LentBoards in(array, "the array", LentArray::kRead);
        const LentBoards out(result, "out", LentArray::kWrite);
        const GilReleased released;
        step_batch(in.view(), out.view(), generations, rule, parse_boundary(boundary), options);
      });

  using Self = SharedBatch;
  nb::class_<Self>(module, "Batch")
      .def("__init__",
           [](Self* self, std::size_t count, Sides size, std::string_view boundary,
              const Options& options) {
             new (self)
                 Self(Batch(count, {size[0], size[1]}, Rule(), parse_boundary(boundary), options),
                      static_cast<double>(count) * padded_cells(size[0], size[1]));
           })
      .def("write",
           [](Self& self, const nb::object& array) {
             const LentBoards boards(array, "the array", LentArray::kRead);
             self.with_lock([&](Batch& batch) { batch.write(0, boards.view()); });
           })
      .def("read",
           [](Self& self, const nb::object& array) {
             const LentBoards boards(array, "out", LentArray::kWrite);
             self.with_lock([&](const Batch& batch) { batch.read(0, boards.view()); });
           })
      .def("set_rules",
           [](Self& self, std::vector<Rule> rules) {
             self.with_lock([&](Batch& batch) {
               if (rules.size() == 1) rules.resize(batch.count(), Rule(rules.front()));
               batch.set_rules(rules);
             });
           })
      .def("set_perturbation",
           [](Self& self, const Perturbation& given, const std::vector<std::uint64_t>& seeds) {
             self.with_lock([&](Batch& batch) { batch.set_perturbation(given, seeds); });
           })
      .def("set_generation",
           [](Self& self, std::uint64_t generation) {
             self.with_lock([&](Batch& batch) { batch.set_generation(generation); });
           })
      .def("step",
           [](Self& self, std::uint64_t generations) {
             self.with_lock(self.cells() * static_cast<double>(generations),
                            [&](Batch& batch) { batch.step(generations); });
           })
      .def("generation",
           [](Self& self) {
             return self.with_lock([](const Batch& batch) { return batch.generation(); });
           })
      .def("populations",
           [](Self& self) { return bytes_of(self.with_lock(std::mem_fn(&Batch::populations))); });
}

}  // namespace tilelife::python
