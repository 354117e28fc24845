#pragma once

#include <cstdint>

#include "core/bitmap.hpp"
#include "engine/context.hpp"

namespace tilelife::detail {

/// A pass of one generation that goes straight from one bitmap to another, in bands of rows.
class DirectPass {
 public:
  DirectPass(Context& context, const Rect& board);

  /// Whether this is the faster way to do `generations`, and can do them.
  [[nodiscard]] bool suits(std::uint64_t generations) const noexcept;

  [[nodiscard]] unsigned threads() const noexcept { return threads_; }

  /// Returns false, leaving `to` useless, if a stop request cut the pass short.
  bool run(const Bitmap& from, Bitmap& to, StopToken stop) const;

 private:
  Context& context_;
  Rect board_;
  std::int64_t bands_;
  unsigned threads_;
};

}  // namespace tilelife::detail
