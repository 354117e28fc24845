// Many boards of one size.

#include "tilelife/batch.hpp"

#include <nanobind/stl/unique_ptr.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "python/bindings.hpp"
#include "python/buffers.hpp"
#include "python/shared.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife::python {
namespace {

/// Keeps a 3-D array of at least one board in place.
class LentBoards {
 public:
  LentBoards(nb::handle array, std::string_view name, LentArray::Access access)
      : all_(array), first_(first_board(all_, access), name, access) {}

  [[nodiscard]] BatchView view() const noexcept {
    return {first_.view(), static_cast<std::size_t>(all_.shape[0]), all_.strides[0]};
  }

  [[nodiscard]] BatchView part(std::size_t first, std::size_t count) const noexcept {
    const CellView board = first_.view();
    void* const data = static_cast<std::byte*>(board.data()) +
                       static_cast<std::ptrdiff_t>(first) * all_.strides[0];
    return {{data, board.type(), board.width(), board.height(), board.x_stride(), board.y_stride()},
            count,
            all_.strides[0]};
  }

  [[nodiscard]] double cells() const noexcept {
    return first_.cells() * static_cast<double>(all_.shape[0]);
  }

  void require_room_for(const Rule& rule) const { first_.require_room_for(rule); }

 private:
  static nb::object first_board(Buffer& all, LentArray::Access access) {
    if (access == LentArray::kRead) all.separate_cells();
    return nb::handle(all.obj)[nb::int_(0)];
  }

  Buffer all_;
  LentArray first_;
};

/// For an array of int64 without gaps.
std::span<const std::int64_t> numbers_in(const Buffer& buffer) {
  return {static_cast<const std::int64_t*>(buffer.buf), static_cast<std::size_t>(buffer.len) / 8};
}

using SharedBatch = Shared<Batch>;

/// The array has a board for each of the numbers. Calls copy(batch, first number, boards) for each
/// run of consecutive numbers.
template <class Copy>
void copy_boards(SharedBatch& shared, nb::handle array_of_numbers, const LentBoards& boards,
                 const Copy& copy) {
  const Buffer buffer(array_of_numbers);
  const std::span numbers = numbers_in(buffer);
  shared.with_lock(boards.cells(), [&](Batch& batch) {
    for (std::size_t start = 0, end = 1; start < numbers.size(); start = end++) {
      while (end < numbers.size() && numbers[end] == numbers[end - 1] + 1) ++end;
      copy(batch, static_cast<std::size_t>(numbers[start]), boards.part(start, end - start));
    }
  });
}

/// The three arrays have one size.
void flip_cells(SharedBatch& shared, nb::handle boards, nb::handle xs, nb::handle ys) {
  const Buffer board(boards);
  const Buffer x(xs);
  const Buffer y(ys);
  try {
    shared.with_lock([&](Batch& batch) {
      batch.flip(numbers_in(board).data(), numbers_in(x).data(), numbers_in(y).data(),
                 numbers_in(board).size());
    });
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::bad_input) throw;
    throw nb::index_error(error.what());
  }
}

}  // namespace

void bind_batch(nb::module_& module) {
  module.def("step_batch", [](nb::handle array, nb::handle result, std::uint64_t generations,
                              const Rule& rule, std::string_view boundary, const Options& options) {
    const LentBoards in(array, "the array", LentArray::kRead);
    const LentBoards out(result, "out", LentArray::kWrite);
    out.require_room_for(rule);
    work_on(in.cells() * (static_cast<double>(generations) + 1), [&] {
      step_batch(in.view(), out.view(), generations, rule, parse_boundary(boundary), options);
    });
  });

  using Self = SharedBatch;
  nb::class_<Self>(module, "Batch")
      .def("__init__",
           [](Self* self, std::size_t count, Sides size, const Rule& rule,
              std::string_view boundary, const Options& options) {
             new (self)
                 Self(Batch(count, {size[0], size[1]}, rule, parse_boundary(boundary), options),
                      static_cast<double>(count) * padded_cells(size[0], size[1]));
           })
      .def("copy",
           [](Self& self) {
             return std::make_unique<Self>(self.with_lock(std::mem_fn(&Batch::copy)), self.cells());
           })
      .def("write",
           [](Self& self, nb::handle numbers, nb::handle array) {
             copy_boards(self, numbers, LentBoards(array, "the array", LentArray::kRead),
                         std::mem_fn(&Batch::write));
           })
      .def("read",
           [](Self& self, nb::handle numbers, nb::handle array) {
             const LentBoards out(array, "out", LentArray::kWrite);
             copy_boards(self, numbers, out,
                         [&](const Batch& batch, std::size_t first, const BatchView& boards) {
                           out.require_room_for(batch.rule(first));
                           batch.read(first, boards);
                         });
           })
      .def("flip", flip_cells)
      .def("distance",
           [](Self& self, nb::handle array) {
             const LentBoards targets(array, "the target", LentArray::kRead);
             return bytes_of(self.with_lock(
                 [&](const Batch& batch) { return batch.distance(targets.view()); }));
           })
      .def("set_rules",
           [](Self& self, std::vector<Rule> rules) {
             self.with_lock([&](Batch& batch) {
               if (rules.size() == 1) rules.resize(batch.count(), Rule(rules.front()));
               batch.set_rules(rules);
             });
           })
      .def("set_perturbations",
           [](Self& self, const std::vector<Perturbation>& given,
              const std::vector<std::uint64_t>& seeds) {
             self.with_lock([&](Batch& batch) {
               given.size() == 1 ? batch.set_perturbation(given.front(), seeds)
                                 : batch.set_perturbations(given, seeds);
             });
           })
      .def("set_generation",
           [](Self& self, std::uint64_t generation) {
             self.with_lock(0, [&](Batch& batch) { batch.set_generation(generation); });
           })
      .def("step",
           [](Self& self, std::uint64_t generations) {
             self.with_lock(self.cells() * static_cast<double>(generations),
                            [&](Batch& batch) { batch.step(generations); });
           })
      .def("generation",
           [](Self& self) { return self.with_lock(0, std::mem_fn(&Batch::generation)); })
      .def("options", [](Self& self) { return self.with_lock(0, std::mem_fn(&Batch::options)); })
      .def("state_counts",
           [](Self& self) { return bytes_of(self.with_lock(std::mem_fn(&Batch::state_counts))); })
      .def("populations",
           [](Self& self) { return bytes_of(self.with_lock(std::mem_fn(&Batch::populations))); });
}

}  // namespace tilelife::python
