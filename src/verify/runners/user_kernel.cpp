#include "verify/runners/user_kernel.hpp"

#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "platform/shared_library.hpp"

namespace tilelife::detail::verifier {
namespace {

void require_callable(bool is_set) {
  if (!is_set) fail(ErrorKind::bad_input, "the kernel is an empty function");
}

template <class Element, class Kernel>
UserKernel::Call with_pointers(Kernel kernel) {
  require_callable(kernel != nullptr);
  return [kernel = std::move(kernel)](const void* in, void* out, std::size_t width,
                                      std::size_t height, std::uint64_t generations) {
    kernel(static_cast<const Element*>(in), static_cast<Element*>(out), width, height, generations);
  };
}

}  // namespace

UserKernel UserKernel::of(std::function<void(ConstCellView, CellView)> kernel) {
  require_callable(kernel != nullptr);
  UserKernel result = of([kernel = std::move(kernel)](ConstCellView in, CellView out,
                                                      std::uint64_t) { kernel(in, out); });
  result.single_generation = true;
  return result;
}

UserKernel UserKernel::of(std::function<void(ConstCellView, CellView, std::uint64_t)> kernel) {
  require_callable(kernel != nullptr);
  return of([kernel = std::move(kernel)](const std::uint8_t* in, std::uint8_t* out,
                                         std::size_t width, std::size_t height,
                                         std::uint64_t generations) {
    kernel({in, width, height}, {out, width, height}, generations);
  });
}

UserKernel UserKernel::of(ByteKernel kernel) {
  return {.callable = with_pointers<std::uint8_t>(std::move(kernel))};
}

UserKernel UserKernel::of(BitKernel kernel) {
  return {.callable = with_pointers<std::uint64_t>(std::move(kernel)), .layout = CellLayout::bits};
}

UserKernel::Call UserKernel::load() const {
  if (!is_in_library()) return Call(std::cref(callable));
  using Function = void(const void*, void*, std::size_t, std::size_t, std::uint64_t);
  auto* const function = reinterpret_cast<Function*>(load_symbol(library, name));
  if (function == nullptr) {
    fail(ErrorKind::bad_input, "{} exports no function {}; in C++, declare it extern \"C\"",
         escape_name(library.string()), quote(name));
  }
  return function;
}

}  // namespace tilelife::detail::verifier
