// Visiting a quadtree in reading order: a row of squares is cut into an upper and a lower row of
// smaller ones, until they are leaves.

#include "cells/quadtree/quadtree.hpp"

#include <algorithm>
#include <vector>

namespace tilelife::detail {
namespace {

class RowWalk {
 public:
  RowWalk(const NodeStore& store, const Rect& window, SpanVisitor visitor)
      : store_(store), window_(window), visitor_(visitor) {}

  /// `row` holds squares of one level and one top, from left to right.
  void descend(const std::vector<Square>& row) {
    if (row.empty()) return;
    if (row[0].level == kLeafLevel) return visit_leaves(row);
    std::vector<Square> half;
    for (std::size_t west = 0; west < 4; west += 2) {
      half.clear();
      for (const Square& square : row) {
        for (std::size_t i = west; i < west + 2; ++i) {
          const Square quarter = square.quarter(i, store_.quarters(square.ref)[i]);
          if (shows(quarter)) half.push_back(quarter);
        }
      }
      descend(half);
    }
  }

 private:
  [[nodiscard]] bool shows(const Square& square) const {
    return square.ref != kEmpty && square.left < window_.right && square.top < window_.bottom &&
           square.left + square.side() > window_.left && square.top + square.side() > window_.top;
  }

  void visit_leaves(const std::vector<Square>& row) {
    const auto top = static_cast<std::int64_t>(row[0].top);
    const std::int64_t end = std::min(window_.bottom, top + kLeafSide);
    for (std::int64_t y = std::max(window_.top, top); y < end; ++y) {
      std::int64_t x = 0;
      for (const Square& square : row) {
        const std::uint64_t cells = store_.leaf(square.ref).rows[static_cast<std::size_t>(y - top)];
        if (cells == 0) continue;
        if ((square.left - x) / 64 > std::ssize(words_)) flush(x, y);
        if (words_.empty()) x = static_cast<std::int64_t>(square.left);
        const auto offset = static_cast<std::size_t>(square.left - x);
        if (offset / 64 == words_.size()) words_.push_back(0);
        words_.back() |= cells << offset % 64;
      }
      flush(x, y);
    }
  }

  void flush(std::int64_t x, std::int64_t y) {
    if (!words_.empty()) visitor_({x, y, words_});
    words_.clear();
  }

  const NodeStore& store_;
  Rect window_;
  SpanVisitor visitor_;
  std::vector<std::uint64_t> words_;
};

}  // namespace

Rect Quadtree::extent() const noexcept {
  if (root_.ref == kEmpty) return {};
  const auto clamped = [](Int128 value) {
    return static_cast<std::int64_t>(std::clamp<Int128>(value, kPlane.left, kPlane.right));
  };
  return {clamped(root_.left), clamped(root_.top), clamped(root_.left + root_.side()),
          clamped(root_.top + root_.side())};
}

void Quadtree::visit(const Rect& window, SpanVisitor visitor) const {
  if (!window.empty()) RowWalk(*store_, window, visitor).descend({root_});
}

}  // namespace tilelife::detail
