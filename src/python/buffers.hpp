#pragma once

// Arrays come through the buffer protocol, so one build serves every version of NumPy. nanobind's
// ndarray would allocate for each call, and it refuses strides that are not whole elements.

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

#include "python/bindings.hpp"
#include "python/shared.hpp"
#include "tilelife/cell_view.hpp"
#include "tilelife/machine.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::python {

struct Buffer : Py_buffer {
  explicit Buffer(nb::handle array) : Py_buffer() { hold(array); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { PyBuffer_Release(this); }

  /// The library refuses a board whose cells share memory, as those of numpy.broadcast_to do. This
  /// holds a copy of such an array instead. Errors: limit past the memory cap.
  void separate_cells() {
    if (ndim < 2 || len == 0 || !cells_overlap()) return;
    if (static_cast<std::uint64_t>(len) > default_max_memory()) {
      throw Error(ErrorKind::limit, "memory cannot hold a copy of the broadcast array");
    }
    const nb::object copy = nb::handle(obj).attr("copy")();
    PyBuffer_Release(this);
    hold(copy);
  }

 private:
  void hold(nb::handle array) {
    if (PyObject_GetBuffer(array.ptr(), this, PyBUF_RECORDS_RO) != 0) throw nb::python_error();
  }

  /// Unless one of the last two axes steps over all that the other covers.
  [[nodiscard]] bool cells_overlap() const noexcept {
    const auto stride = [&](int axis) { return std::abs(static_cast<double>(strides[axis])); };
    const bool is_by_rows = stride(ndim - 1) <= stride(ndim - 2);
    auto covered = static_cast<double>(itemsize);
    for (const int axis : {ndim - (is_by_rows ? 1 : 2), ndim - (is_by_rows ? 2 : 1)}) {
      if (shape[axis] > 1 && stride(axis) < covered) return true;
      covered += stride(axis) * static_cast<double>(shape[axis] - 1);
    }
    return false;
  }
};

/// Keeps a 2-D array's memory in place. It is made and destroyed with the GIL held.
class LentArray {
 public:
  enum Access { kRead, kWrite };

  /// `cells` is an array, or a tilelife.Bits.
  /// Errors: ValueError or TypeError, which call the array `name`.
  LentArray(nb::handle cells, std::string_view name, Access access)
      : buffer_(is_bits(cells) ? nb::getattr(cells, "array") : nb::borrow(cells)) {
    if (buffer_.ndim != 2) {
      throw Error(ErrorKind::bad_input, std::string(name) + " must be 2-D, but is " +
                                            std::to_string(buffer_.ndim) + "-D");
    }
    if (access == kWrite && buffer_.readonly != 0) {
      throw Error(ErrorKind::bad_input, std::string(name) + " is read-only");
    }
    if (access == kRead) buffer_.separate_cells();
    view_ = {buffer_.buf,
             cell_type(name),
             static_cast<std::size_t>(buffer_.shape[1]),
             static_cast<std::size_t>(buffer_.shape[0]),
             buffer_.strides[1],
             buffer_.strides[0]};
    if (is_bits(cells)) view_ = as_bits(cells, std::string(name));
  }

  [[nodiscard]] CellView view() const noexcept { return view_; }
  [[nodiscard]] double cells() const noexcept {
    return padded_cells(view_.width(), view_.height());
  }

  /// The library takes booleans and signed bytes for unsigned bytes, so it cannot check this.
  /// Errors: bad_input if an element cannot hold each of the rule's states.
  void require_room_for(const Rule& rule) const {
    const char code = std::string_view(buffer_.format).back();
    if (rule.states() <= (code == '?' ? 2 : code == 'b' ? 128 : Rule::kMaxStates)) return;
    throw Error(ErrorKind::bad_input, std::string("an array of ") +
                                          (code == '?' ? "bool" : "int8") +
                                          " cannot hold the rule's " +
                                          std::to_string(rule.states()) + " states; use uint8");
  }

 private:
  static bool is_bits(nb::handle cells) { return PyObject_CheckBuffer(cells.ptr()) == 0; }

  [[nodiscard]] CellView as_bits(nb::handle bits, const std::string& name) const {
    const auto width = nb::cast<std::size_t>(bits.attr("width"));
    const bool is_big = nb::cast<std::string>(bits.attr("bitorder")) == "big";
    if (width > 8 * view_.width() * static_cast<std::size_t>(buffer_.itemsize)) {
      throw Error(ErrorKind::bad_input,
                  name + " has too few columns for " + std::to_string(width) + " bits");
    }
    if (view_.width() > 1 && view_.x_stride() != buffer_.itemsize) {
      throw Error(ErrorKind::bad_input,
                  "the elements in each row of " + name + " must be adjacent to hold bits");
    }
    return {buffer_.buf, is_big ? CellType::bit_big : CellType::bit_little,
            width,       view_.height(),
            1,           view_.y_stride()};
  }

  [[nodiscard]] CellType cell_type(std::string_view name) const {
    std::string_view code = buffer_.format;
    if (code.find_first_of("@=<^") == 0) code.remove_prefix(1);  // All are little-endian here.
    if (code == "f") return CellType::float32;
    if (code == "d") return CellType::float64;
    if (code.size() != 1 || code.find_first_of("?bBhHiIlLqQ") != 0) {
      throw nb::type_error(
          (std::string(name) + " must hold bool, integers, float32 or float64, in native order")
              .c_str());
    }
    if (buffer_.itemsize <= 2) return buffer_.itemsize == 1 ? CellType::int8 : CellType::int16;
    return buffer_.itemsize == 4 ? CellType::int32 : CellType::int64;
  }

  Buffer buffer_;
  CellView view_;
};

}  // namespace tilelife::python
