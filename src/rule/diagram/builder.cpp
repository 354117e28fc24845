#include "rule/diagram/builder.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/split_mix.hpp"
#include "base/text.hpp"
#include "rule/rule_table.hpp"

namespace tilelife::detail {
namespace {

void check_question(const Question& question, const RuleShape& shape) {
  if (!shape.sees(question.dx, question.dy)) {
    fail(ErrorKind::bad_input, "the cell ({}, {}) is not in the {} neighbourhood of radius {}",
         question.dx, question.dy, to_string(shape.neighbourhood), shape.radius);
  }
  if (const auto states = question.states.list();
      !states.empty() && states.back() >= shape.states) {
    fail(ErrorKind::bad_input, "a rule with {} states cannot count state {}", shape.states,
         states.back());
  }
  const Threshold& threshold = question.threshold;
  std::ranges::for_each(threshold.fields, check_field_name);
  if (question.kind > Question::Kind::below || threshold.constant > kCertain ||
      threshold.fields.size() > shape.states || !std::ranges::is_sorted(threshold.fields)) {
    fail(ErrorKind::bad_input, "the rule has a question that makes no sense");
  }
}

bool can_be_table(const Diagram& diagram) {
  return diagram.shape().states == 2 && diagram.shape().radius == 1 &&
         std::ranges::all_of(diagram.questions(), [](const Question& question) {
           return question.kind <= Question::Kind::count;
         });
}

Rule table_of(const Diagram& diagram) {
  return make_rule([&](unsigned cells) {
    const auto at = [&](int dx, int dy) { return cells >> (4 - dx - 3 * dy) & 1; };
    return diagram.next_state([&](const Question& question) {
      if (question.kind == Question::Kind::cell) return at(question.dx, question.dy);
      unsigned count = 0;
      for (int i = 0; i < 9; ++i) {
        const int dx = i % 3 - 1;
        const int dy = i / 3 - 1;
        if (i != 4 && diagram.shape().sees(dx, dy) && question.states.has(at(dx, dy))) ++count;
      }
      return count;
    }) != 0;
  });
}

}  // namespace

void check_field_name(std::string_view name) {
  constexpr std::string_view kLetters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  if (name.empty() || name.size() > 64 ||
      name.find_first_not_of(kLetters) != std::string_view::npos) {
    fail(ErrorKind::bad_input,
         "a field's name has from 1 to 64 letters, digits and underscores, unlike {}", quote(name));
  }
}

DiagramBuilder::DiagramBuilder(const RuleShape& shape) : depths_(kFirstNode) {
  shape.check();
  all_.shape_ = shape;
}

std::uint32_t DiagramBuilder::number_of(const Question& question) {
  if (const auto known = question_numbers_.find(question); known != question_numbers_.end()) {
    return known->second;
  }
  check_question(question, all_.shape_);
  all_.questions_.push_back(question);
  answers_.push_back(question.answers(all_.shape_));
  return question_numbers_[question] = static_cast<std::uint32_t>(answers_.size() - 1);
}

void DiagramBuilder::check(Ref ref) const {
  if (ref < all_.shape_.states || (ref >= kFirstNode && ref < all_.end())) return;
  fail(ErrorKind::bad_input, "a rule with {} states cannot lead to {} {}", all_.shape_.states,
       ref < kFirstNode ? "state" : "node", ref);
}

Ref DiagramBuilder::ask(const Question& question, std::span<const Branch> branches) {
  const std::uint32_t number = number_of(question);
  std::vector<Branch> merged;
  std::uint16_t depth = 0;
  for (const Branch branch : branches) {
    check(branch.next);
    if (!merged.empty() && branch.last <= merged.back().last) {
      fail(ErrorKind::bad_input, "the rule lists the answers to a question out of order");
    }
    if (!merged.empty() && merged.back().next == branch.next) merged.pop_back();
    merged.push_back(branch);
    depth = std::max(depth, depths_[branch.next]);
  }
  if (merged.empty() || merged.back().last != answers_[number] - 1) {
    fail(ErrorKind::bad_input, "the rule does not list the {} answers to a question",
         answers_[number]);
  }
  if (merged.size() == 1) return merged[0].next;
  if (question.kind == Question::Kind::below && question.threshold.fields.empty() &&
      question.threshold.constant % kCertain == 0) {
    return merged[question.threshold.constant / kCertain].next;
  }

  std::uint64_t hash = number;
  for (const Branch branch : merged) hash = split_mix(hash + branch.next, branch.last);
  for (auto [known, end] = nodes_by_hash_.equal_range(hash); known != end; ++known) {
    const Ref node = known->second;
    if (all_.question_of(node) == number && std::ranges::equal(all_.branches(node), merged)) {
      return node;
    }
  }
  if (depth == Diagram::kMostDepth || all_.branches_.size() + merged.size() > kMostBranches) {
    fail(ErrorKind::limit, "the rule has more than {} branches, or {} questions in a row",
         kMostBranches, Diagram::kMostDepth);
  }
  const Ref node = all_.end();
  all_.nodes_.push_back({number, static_cast<std::uint32_t>(all_.branches_.size()),
                         static_cast<std::uint32_t>(merged.size())});
  all_.branches_.insert(all_.branches_.end(), merged.begin(), merged.end());
  depths_.push_back(static_cast<std::uint16_t>(depth + 1));
  nodes_by_hash_.emplace(hash, node);
  return node;
}

Ref DiagramBuilder::ask(const Question& question, FunctionRef<Ref(std::uint32_t)> next) {
  std::vector<Branch> branches(question.answers(all_.shape_));
  for (std::uint32_t answer = 0; answer < branches.size(); ++answer) {
    branches[answer] = {answer, next(answer)};
  }
  return ask(question, branches);
}

Ref DiagramBuilder::keep_state() {
  return ask(Question::about(0, 0), [](std::uint32_t state) { return state; });
}

// Nodes and questions are numbered as a walk from the root meets them, so equal rules are equal
// however they were built.
Ref DiagramBuilder::copy_into(Diagram& to, Ref ref, std::vector<Ref>& nodes,
                              std::vector<std::uint32_t>& questions) const {
  if (ref < kFirstNode) return ref;
  if (nodes[ref] != 0) return nodes[ref];
  for (const Branch branch : all_.branches(ref)) copy_into(to, branch.next, nodes, questions);
  std::uint32_t& number_after = questions[all_.question_of(ref)];
  if (number_after == 0) {
    to.questions_.push_back(all_.questions_[all_.question_of(ref)]);
    number_after = static_cast<std::uint32_t>(to.questions_.size());
  }
  nodes[ref] = to.end();
  to.nodes_.push_back({number_after - 1, static_cast<std::uint32_t>(to.branches_.size()),
                       static_cast<std::uint32_t>(all_.branches(ref).size())});
  for (const auto [last, next] : all_.branches(ref)) {
    to.branches_.push_back({last, next < kFirstNode ? next : nodes[next]});
  }
  return nodes[ref];
}

Rule DiagramBuilder::finish(Ref root, std::string notation) const {
  check(root);
  Diagram diagram;
  diagram.shape_ = all_.shape_;
  diagram.notation = std::move(notation);
  std::vector<Ref> nodes(all_.end());
  std::vector<std::uint32_t> questions(all_.questions_.size());
  diagram.root_ = copy_into(diagram, root, nodes, questions);
  return can_be_table(diagram) ? table_of(diagram) : RuleAccess::make(std::move(diagram));
}

}  // namespace tilelife::detail
