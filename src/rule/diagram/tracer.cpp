// Turns a user's function into a diagram. The function is called again and again. Each call gets
// the answers of the call before, except that the last answer which can change takes its next
// value.

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>
#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "rule/diagram/builder.hpp"
#include "rule/diagram/possibilities.hpp"
#include "rule/notations.hpp"

namespace tilelife {
namespace detail {

class Tracer {
 public:
  Tracer(const Rule::Function& function, const RuleShape& shape)
      : function_(function), shape_(shape), builder_(shape), keep_(builder_.keep_state()) {}

  // A function that draws random numbers of its own is found only by asking it again.
  Rule trace() {
    constexpr std::size_t kLeastCalls = 4096;
    const Ref root = trace_all_cases();
    for (std::size_t calls = 0; calls < std::max(results_.size(), kLeastCalls);) {
      trace_all_cases();
      calls += results_.size();
    }
    return in_known_notation(builder_.finish(root));
  }

  std::uint32_t answer(const Question& question) {
    const auto asked = std::span(path_).first(depth_);
    if (const auto again = std::ranges::find(asked, question, &Answered::question);
        again != asked.end()) {
      return again->answer;
    }
    if (depth_ == path_.size()) add_question(question);
    if (path_[depth_].question != question) refuse(ErrorKind::bad_input, kUnsteady);
    return path_[depth_++].answer;
  }

  unsigned checked_state(std::int64_t state, std::string_view verb) {
    if (state >= 0 && state < shape_.states) return static_cast<unsigned>(state);
    refuse(ErrorKind::bad_input, fmt::format("{} the state {}, but the states are 0 to {}", verb,
                                             state, shape_.states - 1));
  }

  /// The error is kept, since the function may catch it or pass it through another language.
  [[noreturn]] void refuse(ErrorKind kind, std::string_view problem) {
    if (!refusal_) refusal_ = error(kind, problem);
    throw Error(*refusal_);
  }

 private:
  static constexpr std::string_view kUnsteady =
      "does not always do the same with the same answers; for chance, return probabilities";

  /// The answers to one question of the path, and where those before the present one have led.
  struct Fork {
    std::vector<std::uint32_t> answers;
    std::vector<Branch> branches;
  };

  [[nodiscard]] Error error(ErrorKind kind, std::string_view problem) {
    std::int64_t budget = std::numeric_limits<std::int64_t>::max();
    return {kind,
            fmt::format("the rule's function {}. That is for {}", problem,
                        Possibilities(shape_, std::span(path_).first(depth_), budget).describe())};
  }

  void add_question(const Question& question) {
    if (depth_ == Rule::kMaxQuestions) {
      refuse(ErrorKind::limit,
             fmt::format("asks more than {} different questions", Rule::kMaxQuestions));
    }
    if (!shape_.sees(question.dx, question.dy)) {
      refuse(ErrorKind::bad_input,
             fmt::format("asks for the cell ({}, {}), which is not in the {} neighbourhood of "
                         "radius {}",
                         question.dx, question.dy, to_string(shape_.neighbourhood), shape_.radius));
    }
    try {
      forks_.push_back({Possibilities(shape_, path_, budget_).answers_to(question)});
    } catch (const Error& too_long) {
      refusal_ = too_long;
      throw;
    }
    path_.push_back({question, forks_.back().answers[0]});
  }

  Ref trace_all_cases() {
    constexpr std::int64_t kSearchSteps = 1 << 27;
    budget_ = kSearchSteps;
    // The widest neighbourhoods have more counts than that, and must be of use too.
    const std::size_t most_cases = std::max(Rule::kMaxCases, 4 * (shape_.neighbours() + 1));
    for (std::size_t done = 0;; ++done) {
      Ref next = result_of(call());
      if (done == most_cases) {
        refuse(ErrorKind::limit,
               fmt::format("tells more than {} cases apart; ask for fewer cells or counts",
                           most_cases));
      }
      if (done == results_.size()) results_.push_back(next);
      if (depth_ != path_.size() || next != results_[done]) refuse(ErrorKind::bad_input, kUnsteady);
      for (; !path_.empty(); path_.pop_back(), forks_.pop_back()) {
        auto& [answers, branches] = forks_.back();
        branches.push_back({path_.back().answer, next});
        if (branches.size() < answers.size()) break;
        // Answers that cannot be go the way of those beside them.
        branches.back().last = path_.back().question.answers(shape_) - 1;
        next = builder_.ask(path_.back().question, branches);
      }
      if (path_.empty()) return next;
      path_.back().answer = forks_.back().answers[forks_.back().branches.size()];
    }
  }

  Rule::Next call() {
    depth_ = 0;
    try {
      Rule::Next next = function_(Rule::Cell(*this));
      if (!refusal_) return next;
    } catch (const std::exception& cause) {
      if (!refusal_) {
        std::throw_with_nested(
            error(ErrorKind::bad_input, fmt::format("failed with \"{}\"", cause.what())));
      }
    }
    throw Error(*refusal_);
  }

  /// The states take their shares of the random numbers in order, from the lowest numbers up.
  Ref result_of(Rule::Next next) {
    constexpr double kRounding = 1e-12;
    std::vector<Rule::Chance>& chances = next.chances;
    std::ranges::sort(chances, {}, &Rule::Chance::state);
    std::vector<std::pair<Threshold, Ref>> shares;
    Threshold end;
    double total = 0;
    for (std::size_t i = 0; i < chances.size(); ++i) {
      const auto& [state, probability, field] = chances[i];
      checked_state(state, "returns");
      if (i != 0 && chances[i - 1].state == state) {
        refuse(ErrorKind::bad_input, fmt::format("returns the state {} twice", state));
      }
      total += probability;
      if (!(probability >= 0) || !(total <= 1 + kRounding)) {
        refuse(ErrorKind::bad_input,
               probability >= 0 ? fmt::format("returns probabilities that add up to {}", total)
                                : fmt::format("returns the probability {}", probability));
      }
      Threshold further = end;
      further.constant += static_cast<std::uint64_t>(std::ldexp(probability, kNoiseDigits));
      if (total >= 1 - kRounding) further.constant = kCertain;
      if (!field.name.empty()) {
        further.fields.insert(std::ranges::upper_bound(further.fields, field.name), field.name);
      }
      if (further != end) shares.emplace_back(end = further, static_cast<Ref>(state));
    }
    Ref result = own_state();
    std::ranges::reverse(shares);
    for (const auto& [threshold, state] : shares) {
      result = threshold == Threshold{kCertain}
                   ? state
                   : builder_.ask({.kind = Question::Kind::below, .threshold = threshold},
                                  std::array<Branch, 2>{{{0, result}, {1, state}}});
    }
    return result;
  }

  [[nodiscard]] Ref own_state() const {
    const auto asked = std::ranges::find(path_, Question::about(0, 0), &Answered::question);
    return asked != path_.end() ? asked->answer : keep_;
  }

  const Rule::Function& function_;
  RuleShape shape_;
  DiagramBuilder builder_;
  Ref keep_;
  std::vector<Answered> path_;
  std::vector<Fork> forks_;
  std::size_t depth_ = 0;     // The questions of the path that this call has asked.
  std::vector<Ref> results_;  // Of each case, when it was first traced.
  std::int64_t budget_ = 0;
  std::optional<Error> refusal_;
};

}  // namespace detail

using detail::Question;

unsigned Rule::Cell::at(int dx, int dy) const { return tracer_.answer(Question::about(dx, dy)); }

unsigned Rule::Cell::count(const std::vector<std::int64_t>& states) const {
  if (states.empty()) {
    tracer_.refuse(ErrorKind::bad_input,
                   "counts no state; name the states to count, as in count(1)");
  }
  detail::StateSet set;
  for (const std::int64_t state : states) set.add(tracer_.checked_state(state, "counts"));
  return tracer_.answer(Question::counting(set));
}

bool Rule::Cell::x_odd() const { return tracer_.answer({Question::Kind::x_odd}) != 0; }
bool Rule::Cell::y_odd() const { return tracer_.answer({Question::Kind::y_odd}) != 0; }
bool Rule::Cell::generation_odd() const {
  return tracer_.answer({Question::Kind::generation_odd}) != 0;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it reads as the other questions.
Rule::Field Rule::Cell::field(std::string_view name) const {
  detail::check_field_name(name);
  return {std::string(name)};
}

Rule::Rule(const Function& function, unsigned states, Neighbourhood neighbourhood,
           unsigned radius) {
  const auto reach = static_cast<int>(std::min<unsigned>(radius, std::numeric_limits<int>::max()));
  if (!function) detail::fail(ErrorKind::bad_input, "the rule's function is empty");
  *this = detail::Tracer(function, {states, neighbourhood, reach}).trace();
}

}  // namespace tilelife
