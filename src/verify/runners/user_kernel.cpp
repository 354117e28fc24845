#include "verify/runners/user_kernel.hpp"

#include <stdexcept>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cells/for_languages.hpp"
#include "platform/shared_library.hpp"
#include "verify/runners/placeholders.hpp"
#include "verify/trial.hpp"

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

UserKernel::Call in_one_call(const BoardFunctions& parts) {
  return [parts](const void* in, void* out, std::size_t width, std::size_t height,
                 std::uint64_t generations) {
    const auto board = parts.make(in, width, height);
    // Some runs are split, which shows whether the board survives from one call to the next.
    const bool is_split = generations % 4 == 3;
    if (is_split) parts.advance(board.get(), 1);
    parts.advance(board.get(), generations - (is_split ? 1 : 0));
    parts.read(board.get(), out);
  };
}

}  // namespace

std::unique_ptr<void, void (*)(void*)> BoardFunctions::make(const void* cells, std::size_t width,
                                                            std::size_t height) const {
  void* const board = setup(cells, width, height);
  if (board == nullptr) throw std::runtime_error("its setup function returned null");
  return {board, free};
}

UserKernel UserKernel::of(std::function<void(ConstCellView, CellView)> kernel) {
  require_callable(kernel != nullptr);
  UserKernel result = of([kernel = std::move(kernel)](ConstCellView in, CellView out,
                                                      std::uint64_t) { kernel(in, out); });
  result.takes_generations = false;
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

UserKernel UserKernel::of(const ProgramKernel& program) {
  if (fold_spelling(program.command).empty()) fail(ErrorKind::bad_input, "the command is empty");
  require_known_placeholders(program.command);
  require_known_placeholders(program.header);
  UserKernel kernel{.program = program};
  if (program.format == Format::automatic) kernel.program.format = Format::text;
  kernel.takes_generations = kernel.takes("{generations}");
  return kernel;
}

bool UserKernel::takes(std::string_view placeholder) const noexcept {
  return program.command.find(placeholder) != std::string::npos ||
         program.header.find(placeholder) != std::string::npos;
}

void UserKernel::require_fit_for(const Rule& rule) const {
  if (rule.has_chance()) {
    fail(ErrorKind::unsupported,
         "a kernel cannot be checked under a rule with chance, since its random numbers would "
         "differ; make each probability 0 or 1 in both");
  }
  if (layout == CellLayout::bits && !is_program() && rule.states() > 2) {
    fail(ErrorKind::unsupported, "the layout of bits cannot hold the rule's {} states; use bytes",
         rule.states());
  }
  if (!takes_generations && detail::asks_if_generation_is_odd(rule)) {
    fail(ErrorKind::unsupported,
         "the rule asks whether the generation is odd, so the kernel must take a number of "
         "generations, and start from an even one");
  }
}

UserKernel::Loaded UserKernel::load() const {
  if (!is_in_library()) return {Call(std::cref(callable))};
  using Function = void(const void*, void*, std::size_t, std::size_t, std::uint64_t);
  if (void* const whole = load_symbol(library, function)) {
    return {reinterpret_cast<Function*>(whole)};
  }

  const std::string stem =
      function.substr(0, function.size() - (function.ends_with("_step") ? 5 : 0));
  const auto find = [&]<class Part>(Part& part, std::string_view suffix) {
    const std::string symbol = fmt::format("{}_{}", stem, suffix);
    part = reinterpret_cast<Part>(load_symbol(library, symbol));
    if (part != nullptr) return;
    fail(ErrorKind::bad_input, "{} exports no function {}, nor {}; in C++, declare it extern \"C\"",
         escape_name(library.string()), quote(function), quote(symbol));
  };
  BoardFunctions parts{};
  find(parts.setup, "setup");
  find(parts.advance, "advance");
  find(parts.read, "read");
  find(parts.free, "free");
  return {in_one_call(parts), parts};
}

}  // namespace tilelife::detail::verifier
