#include "python/numbers.hpp"

#include <optional>
#include <string>

#include "tilelife/error.hpp"

namespace tilelife::python {
namespace {

nb::object index_of(nb::handle value) {
  PyObject* const number = PyNumber_Index(value.ptr());
  if (number == nullptr) throw nb::python_error();
  return nb::steal(number);
}

std::string digits_of(nb::handle number) { return nb::str(number).c_str(); }

std::optional<std::int64_t> coordinate_of(nb::handle value) {
  constexpr std::int64_t kLimit = std::int64_t{1} << 62;
  std::int64_t number = 0;
  if (!nb::try_cast(index_of(value), number) || number < -kLimit || number > kLimit) return {};
  return number;
}

}  // namespace

std::uint64_t count_of(const char* name, nb::handle value, unsigned bits) {
  const nb::object number = index_of(value);
  std::uint64_t count = 0;
  if (nb::try_cast(number, count) && (bits == 64 || count >> bits == 0)) return count;
  if (number < nb::int_(0)) {
    throw Error(ErrorKind::bad_input,
                name + (" must not be negative, but is " + digits_of(number)));
  }
  throw Error(ErrorKind::limit, name + (" is too large: " + digits_of(number)));
}

Point point_of(nb::handle x, nb::handle y) {
  const std::optional<std::int64_t> column = coordinate_of(x);
  const std::optional<std::int64_t> row = coordinate_of(y);
  if (column && row) return {*column, *row};
  throw Error(ErrorKind::limit,
              "(" + digits_of(x) + ", " + digits_of(y) + ") is beyond the limit of 2^62");
}

nb::object integer_of(Count count) {
  if (count.high() == 0) return nb::int_(count.low());
  return (nb::int_(count.high()) << nb::int_(64)) + nb::int_(count.low());
}

}  // namespace tilelife::python
