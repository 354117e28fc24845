// Many boards of one size.

#include "tilelife/batch.hpp"

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstdint>
#include <mutex>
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
  LentBoards(const py::object& array, std::string_view name, LentArray::Access access)
      : first_(array[py::int_(0)], name, access), all_(array) {}

  [[nodiscard]] BatchView view() const noexcept {
    return {first_.view(), static_cast<std::size_t>(all_.shape[0]), all_.strides[0]};
  }

 private:
  LentArray first_;
  Buffer all_;
};

/// Python's threads take turns at it.
class SharedBatch {
 public:
  SharedBatch(std::size_t count, Sides size, std::string_view boundary, const Options& options)
      : batch_(count, {size[0], size[1]}, Rule(), parse_boundary(boundary), options) {}

  template <class Action>
  auto with_lock(const Action& action) {
    const GilReleased released;
    const std::lock_guard lock(mutex_);
    return action(batch_);
  }

 private:
  Batch batch_;
  std::mutex mutex_;
};

}  // namespace

void bind_batch(py::module_& module) {
  module.def(
      "step_batch", [](const py::object& array, const py::object& result, std::uint64_t generations,
                       const Rule& rule, std::string_view boundary, const Options& options) {
        const LentBoards in(array, "the array", LentArray::kRead);
        const LentBoards out(result, "out", LentArray::kWrite);
        const GilReleased released;
        step_batch(in.view(), out.view(), generations, rule, parse_boundary(boundary), options);
      });

  using Self = SharedBatch;
  py::class_<Self>(module, "Batch")
      .def(py::init<std::size_t, Sides, std::string_view, const Options&>())
      .def("write",
           [](Self& self, const py::object& array) {
             const LentBoards boards(array, "the array", LentArray::kRead);
             self.with_lock([&](Batch& batch) { batch.write(0, boards.view()); });
           })
      .def("read",
           [](Self& self, const py::object& array) {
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
             self.with_lock([&](Batch& batch) { batch.step(generations); });
           })
      .def("generation",
           [](Self& self) {
             return self.with_lock([](const Batch& batch) { return batch.generation(); });
           })
      .def("populations", [](Self& self) {
        const auto counts = self.with_lock([](const Batch& batch) { return batch.populations(); });
        return py::bytearray(reinterpret_cast<const char*>(counts.data()), 8 * counts.size());
      });
}

}  // namespace tilelife::python
