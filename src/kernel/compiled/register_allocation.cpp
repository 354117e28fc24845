// The steps are straight-line code, so every value's next use is known. When the registers are
// full, the value that is needed last gives way, which is Belady's rule.
//
// A core issues about as many instructions as it has logic units, so loads and moves cost as much
// as gates. An operand in memory is free, and a value stays there whenever the gate allows it.

#include "kernel/compiled/register_allocation.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <utility>

namespace tilelife::detail {
namespace {

class RegisterAllocator {
 public:
  RegisterAllocator(const WalkPlan& plan, std::size_t registers)
      : plan_(plan), values_(plan.steps.size()), holders_(registers), is_home_(registers) {
    list_uses();
    for (std::size_t i = 0; i < plan.steps.size(); ++i) {
      now_ = static_cast<Signal>(i);
      if (is_needed(now_)) translate(plan.steps[i]);
    }
  }

  WalkProgram program;

 private:
  struct Value {
    std::vector<Signal> uses;  ///< The steps that have yet to read it, the next one last.
    Place in_register;
    Place in_memory;
    Place home;  ///< The register in which the next turn expects it.
  };

  [[nodiscard]] bool is_needed(std::size_t index) const {
    const WalkPlan::Step& step = plan_.steps[index];
    return !values_[index].uses.empty() || step.place.area == Place::Area::out ||
           step.operation >= Opcode::begin_turn;
  }

  void list_uses() {
    const auto end = static_cast<Signal>(plan_.steps.size() - 1);
    for (const auto& [first, next] : plan_.carried) values_[next].uses.push_back(end);
    for (Signal step = end; step-- != 0;) {
      if (!is_needed(step)) continue;
      for (const Signal input : plan_.steps[step].inputs) values_[input].uses.push_back(step);
    }
  }

  void translate(const WalkPlan::Step& step) {
    operands_ = step.inputs;
    switch (step.operation) {
      case Opcode::begin_turn: return begin_turn();
      case Opcode::leave_if_done: return emit({step.operation});
      case Opcode::end_turn: return end_turn();
      case Opcode::logic: return translate_gate(step);
      case Opcode::copy:
        if (step.inputs.empty()) {
          values_[now_].in_memory = step.place;
          return;
        }
        emit({.operation = Opcode::copy, .result = step.place, .last = load(step.inputs[0])});
        return finish_operands();
      default:
        const Place source = load(step.inputs[0]);
        finish_operands();
        return emit({.operation = step.operation, .result = take_register(now_), .last = source});
    }
  }

  void translate_gate(const WalkPlan::Step& step) {
    std::ranges::sort(operands_);
    operands_.erase(std::unique(operands_.begin(), operands_.end()), operands_.end());
    // A register that is about to be free can be overwritten. Of the rest, memory comes last.
    const auto rank = [&](Signal signal) {
      const Value& value = values_[signal];
      if (value.in_register) return std::pair(dies_here(signal) ? 0 : 2, 0);
      return std::pair(operands_.size() == 3 && dies_here(signal) ? 1 : 3, next_use(signal));
    };
    std::ranges::sort(operands_, [&](Signal a, Signal b) {
      return std::pair(rank(a), a) < std::pair(rank(b), b);
    });
    constexpr std::uint8_t kLastInverted = Gate::kB & ~Gate::kC;
    if (table_of(step) == kLastInverted && operands_.size() == 2) {
      std::swap(operands_[0], operands_[1]);
    }

    const std::size_t count = operands_.size();
    Instruction gate{.operation = Opcode::logic, .table = table_of(step)};
    gate.middle = load(operands_[count == 3 ? 1 : 0]);
    const Signal first = operands_.front();
    if (count == 3 && !(values_[first].in_register && dies_here(first))) {
      const Place source = place_of(first);
      gate.result = take_register(now_);
      emit({.operation = Opcode::copy, .result = gate.result, .last = source});
    }
    gate.last = place_of(operands_.back());
    const Place overwritten = values_[first].in_register;
    finish_operands();
    if (!gate.result) gate.result = count == 3 ? occupy(overwritten, now_) : take_register(now_);
    emit(gate);
  }

  /// The step's table, with the operands as the last of the inputs a, b and c.
  [[nodiscard]] std::uint8_t table_of(const WalkPlan::Step& step) const {
    const auto input = [&](std::size_t i) -> std::uint64_t {
      const auto place = std::ranges::find(operands_, step.inputs[i]) - operands_.begin();
      return std::array{Gate::kA, Gate::kB, Gate::kC}[place + (operands_.size() == 3 ? 0 : 1)];
    };
    return static_cast<std::uint8_t>(Gate{{}, step.table}(input(0), input(1), input(2)));
  }

  /// Every turn starts alike, with the carried values in registers and nothing else there.
  void begin_turn() {
    for (const auto& [first, next] : plan_.carried) operands_.push_back(first);
    for (const std::optional<Signal> holder : holders_) {
      if (holder && !is_operand(*holder)) leave_register(*holder);
    }
    for (const auto& [first, next] : plan_.carried) {
      values_[next].home = load(first);
      is_home_[values_[next].home.index] = true;
      leave_stack(first);
    }
    emit({Opcode::begin_turn});
  }

  void end_turn() {
    std::vector<Signal> away;
    for (const auto& [first, next] : plan_.carried) {
      if (holders_[values_[next].home.index] != next) away.push_back(next);
    }
    const auto holder_of_home = [&](Signal signal) { return holders_[values_[signal].home.index]; };
    while (!away.empty()) {
      const auto next = std::ranges::min_element(
          away, {}, [&](Signal signal) { return holder_of_home(signal).has_value(); });
      if (const auto holder = holder_of_home(*next)) spill(*holder);  // Only in a cycle of moves.
      emit({.operation = Opcode::copy, .result = values_[*next].home, .last = place_of(*next)});
      leave_register(*next);
      occupy(values_[*next].home, *next);
      away.erase(next);
    }
    emit({Opcode::end_turn});
  }

  void emit(const Instruction& instruction) { program.instructions.push_back(instruction); }

  [[nodiscard]] bool is_operand(Signal signal) const {
    return std::ranges::find(operands_, signal) != operands_.end();
  }

  [[nodiscard]] bool dies_here(Signal signal) const { return values_[signal].uses.front() == now_; }

  /// The first step after this one that reads it.
  [[nodiscard]] int next_use(Signal signal) const {
    const std::vector<Signal>& uses = values_[signal].uses;
    const auto use = std::find_if(uses.rbegin(), uses.rend(), [&](Signal s) { return s > now_; });
    return use == uses.rend() ? std::numeric_limits<Signal>::max() : *use;
  }

  [[nodiscard]] Place place_of(Signal signal) const {
    return values_[signal].in_register ? values_[signal].in_register : values_[signal].in_memory;
  }

  Place load(Signal signal) {
    const Value& value = values_[signal];
    if (!value.in_register) {
      emit({.operation = Opcode::copy, .result = take_register(signal), .last = value.in_memory});
    }
    return value.in_register;
  }

  /// Frees what the operands that are not needed again have held. Their places stay readable until
  /// the step's instruction, so no spill may take a slot of theirs before it.
  void finish_operands() {
    for (const Signal signal : operands_) {
      std::vector<Signal>& uses = values_[signal].uses;
      while (!uses.empty() && uses.back() == now_) uses.pop_back();
      if (!uses.empty()) continue;
      leave_register(signal);
      leave_stack(signal);
    }
    operands_.clear();
  }

  Place take_register(Signal signal) {
    const Place home = values_[signal].home;
    if (home && !holders_[home.index]) return occupy(home, signal);
    std::size_t best = 0;
    int best_score = -1;
    for (std::size_t index = 0; index < holders_.size(); ++index) {
      if (!holders_[index] && !is_home_[index])
        return occupy({Place::Area::registers, index}, signal);
    }
    for (std::size_t index = 0; index < holders_.size(); ++index) {
      const int score = readiness_to_yield(index);
      if (score <= best_score) continue;
      best = index;
      best_score = score;
    }
    if (const std::optional<Signal> holder = holders_[best]) spill(*holder);
    return occupy({Place::Area::registers, best}, signal);
  }

  [[nodiscard]] int readiness_to_yield(std::size_t index) const {
    constexpr int kFree = std::numeric_limits<int>::max();
    constexpr int kWeightWithoutStore = 4;
    const std::optional<Signal> holder = holders_[index];
    if (!holder) return kFree;
    if (*holder == now_ || is_operand(*holder)) return -1;
    return (next_use(*holder) - now_) * (values_[*holder].in_memory ? kWeightWithoutStore : 1);
  }

  Place occupy(Place place, Signal signal) {
    holders_[place.index] = signal;
    return values_[signal].in_register = place;
  }

  void spill(Signal signal) {
    Value& value = values_[signal];
    if (!value.in_memory) {
      const auto slot =
          std::ranges::find_if(slot_free_after_, [&](int step) { return step < now_; });
      value.in_memory = {Place::Area::stack,
                         static_cast<std::size_t>(slot - slot_free_after_.begin())};
      program.stack_slots = std::max(program.stack_slots, value.in_memory.index + 1);
      slot_free_after_.resize(program.stack_slots);
      slot_free_after_[value.in_memory.index] = std::numeric_limits<int>::max();
      emit({.operation = Opcode::copy, .result = value.in_memory, .last = value.in_register});
    }
    leave_register(signal);
  }

  void leave_register(Signal signal) {
    if (const Place place = std::exchange(values_[signal].in_register, {})) {
      holders_[place.index].reset();
    }
  }

  void leave_stack(Signal signal) {
    if (values_[signal].in_memory.area != Place::Area::stack) return;
    slot_free_after_[std::exchange(values_[signal].in_memory, {}).index] = now_;
  }

  const WalkPlan& plan_;
  Signal now_ = 0;
  std::vector<Signal> operands_;  // Those of the present step, which keep their registers.
  std::vector<Value> values_;
  std::vector<std::optional<Signal>> holders_;  // For each register.
  std::vector<bool> is_home_;
  std::vector<int> slot_free_after_;
};

}  // namespace

WalkProgram allocate_registers(const WalkPlan& plan, std::size_t registers) {
  return RegisterAllocator(plan, registers).program;
}

}  // namespace tilelife::detail
