#pragma once

#include <concepts>
#include <memory>

namespace tilelife::detail {

template <class Signature>
class FunctionRef;

/// A callable parameter that, unlike std::function, never allocates. It must not outlive the call.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <std::invocable<Args...> Callable>
  FunctionRef(const Callable& callable) noexcept  // NOLINT(google-explicit-constructor)
      : callable_(std::addressof(callable)), call_([](const void* erased, Args... args) -> Result {
          return (*static_cast<const Callable*>(erased))(args...);
        }) {}

  Result operator()(Args... args) const { return call_(callable_, args...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Args...);
};

}  // namespace tilelife::detail
