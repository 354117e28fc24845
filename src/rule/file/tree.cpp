// Golly's rule trees. A node has a depth and a child for each state. The deepest ask about the
// first neighbour, and those of depth 1 ask about the cell itself and hold next states.

#include <vector>

#include "base/text.hpp"
#include "rule/file/ordered_builder.hpp"
#include "rule/file/sections.hpp"

namespace tilelife::detail {
namespace {

constexpr std::array<Offset, 8> kTreeOrder{
    {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}, {0, -1}, {-1, 0}, {1, 0}, {0, 1}}};

class TreeReader {
 public:
  Rule read(RuleLines& lines) {
    while (const auto line = lines.next()) {
      if (line->find('=') != std::string_view::npos) {
        read_setting(*line);
      } else {
        read_node(*line);
      }
    }
    require_settings();
    if (depths_.size() != nodes_) {
      fail(ErrorKind::bad_input, "the tree ends after {} of its {} nodes", depths_.size(), nodes_);
    }
    if (depths_.back() != neighbours_ + 1) {
      fail(ErrorKind::bad_input, "the tree's last node must be its root, of depth {}",
           neighbours_ + 1);
    }
    return build();
  }

 private:
  static constexpr unsigned kMostNodes = 1 << 21;

  void read_setting(std::string_view line) {
    const std::string key = fold_spelling(cut_until(line, "="));
    if (!depths_.empty()) fail(ErrorKind::bad_input, "{} must come before the nodes", quote(key));
    if (key == "num_states") {
      states_ = number_within(line, key, 2, Rule::kMaxStates);
    } else if (key == "num_nodes") {
      nodes_ = number_within(line, key, 1, kMostNodes);
    } else if (key == "num_neighbors" && (line == "4" || line == "8")) {
      neighbours_ = line == "4" ? 4 : 8;
    } else if (key == "num_neighbors") {
      fail(ErrorKind::bad_input, "num_neighbors must be 4 or 8, not {}", quote(line));
    } else {
      fail(ErrorKind::bad_input, "a tree has no setting {}", quote(key));
    }
  }

  void require_settings() const {
    if (states_ == 0 || neighbours_ == 0 || nodes_ == 0) {
      fail(ErrorKind::bad_input, "a tree must start with num_states, num_neighbors and num_nodes");
    }
  }

  void read_node(std::string_view line) {
    require_settings();
    if (depths_.size() == nodes_) {
      fail(ErrorKind::bad_input, "the tree has more than its {} nodes", nodes_);
    }
    const unsigned depth = number_within(cut_until(line), "a node's depth", 1, neighbours_ + 1);
    for (unsigned state = 0; state < states_; ++state) {
      if (line.empty()) {
        fail(ErrorKind::bad_input, "the node has {} children, not {}", state, states_);
      }
      children_.push_back(depth == 1 ? number_within(cut_until(line), "a state", 0, states_ - 1)
                                     : earlier_node(cut_until(line), depth - 1));
    }
    if (!line.empty()) fail(ErrorKind::bad_input, "the node has more than {} children", states_);
    depths_.push_back(static_cast<std::uint8_t>(depth));
  }

  [[nodiscard]] unsigned earlier_node(std::string_view word, unsigned depth) const {
    const auto node = parse_number<unsigned>(word);
    if (!node || *node >= depths_.size() || depths_[*node] != depth) {
      fail(ErrorKind::bad_input, "{} is not an earlier node of depth {}", quote(word), depth);
    }
    return *node;
  }

  /// The root, where `lowest(next states)` stands for a node of depth 1.
  Ref copy_into(OrderedBuilder& builder, FunctionRef<Ref(std::span<const Ref>)> lowest) const {
    std::vector<Ref> copies(nodes_);
    std::vector<Ref> next(states_);
    for (std::size_t node = 0; node < nodes_; ++node) {
      const auto children = std::span(children_).subspan(node * states_, states_);
      if (depths_[node] == 1) {
        copies[node] = lowest(children);
        continue;
      }
      for (unsigned state = 0; state < states_; ++state) next[state] = copies[children[state]];
      copies[node] = builder.ask(builder.neighbours()[neighbours_ + 1 - depths_[node]], next);
    }
    return copies.back();
  }

  [[nodiscard]] Rule build() const {
    OrderedBuilder builder(
        {states_, neighbours_ == 4 ? Neighbourhood::von_neumann : Neighbourhood::moore},
        std::span(kTreeOrder).last(neighbours_));
    // To ask for the cell's own state first takes a copy of the tree for each state.
    constexpr std::size_t kMostCopiedChildren = 1 << 22;
    if (children_.size() * states_ > kMostCopiedChildren) {
      return builder.finish_as_it_is(copy_into(builder, [&](std::span<const Ref> next) {
        return builder.ask({0, 0}, next);
      }));
    }
    std::vector<Ref> roots(states_);
    for (unsigned own = 0; own < states_; ++own) {
      roots[own] = copy_into(builder, [&](std::span<const Ref> next) { return next[own]; });
    }
    return builder.finish(std::move(roots));
  }

  unsigned states_ = 0;
  unsigned neighbours_ = 0;
  unsigned nodes_ = 0;
  std::vector<std::uint8_t> depths_;
  std::vector<Ref> children_;
};

}  // namespace

Rule read_rule_tree(RuleLines& lines) { return TreeReader().read(lines); }

}  // namespace tilelife::detail
