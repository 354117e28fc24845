// Encodes a walk for x86-64, under the System V calling convention.

#include "kernel/compiled/machine_code.hpp"

#include <array>
#include <cstddef>
#include <span>

namespace tilelife::detail {

WalkProgram walk_program(const Circuit& circuit, WalkKind kind, std::size_t lanes) {
  const std::size_t registers = lanes == 8 ? 32 : 16;
  return allocate_registers(plan_walk(circuit, kind, registers * 5 / 8), registers);
}

}  // namespace tilelife::detail

#ifdef __x86_64__

// A program may hold another version of Xbyak, whose inline functions would be merged with these.
#define Xbyak tilelife_xbyak
#include <xbyak/xbyak.h>

namespace tilelife::detail {
namespace {

class WalkEncoder : Xbyak::CodeGenerator {
 public:
  /// Given a buffer, Xbyak maps no memory and changes no protection.
  WalkEncoder(std::vector<std::uint8_t>& buffer, std::size_t lanes, std::size_t plane_pitch)
      : CodeGenerator(buffer.size(), buffer.data()),
        vector_bytes_(8 * lanes),
        plane_pitch_(plane_pitch) {}

  /// Returns the size.
  std::size_t encode(const WalkProgram& program) {
    endbr64();
    if (program.stack_slots != 0) {
      push(rbp);
      mov(rbp, rsp);
      sub(rsp, static_cast<std::uint32_t>(program.stack_slots * vector_bytes_));
      and_(rsp, -static_cast<std::uint32_t>(vector_bytes_));
    }
    lea(three_strides_, ptr[stride_ + stride_ * 2]);
    lea(five_strides_, ptr[stride_ + stride_ * 4]);
    for (const Instruction& instruction : program.instructions) encode(instruction);
    L(done_);
    if (program.stack_slots != 0) leave();
    vzeroupper();
    ret();
    if (reads_ones_) {
      L(ones_);
      for (std::size_t i = 0; i < vector_bytes_; ++i) db(0xFF);
    }
    return getSize();
  }

 private:
  void encode(const Instruction& instruction) {
    const auto& [operation, result, middle, last, table] = instruction;
    switch (operation) {
      case Opcode::copy:
        if (!is_register(result)) return vmovups(address(result), vector(last));
        return is_register(last) ? vmovaps(vector(result), vector(last))
                                 : vmovups(vector(result), address(last));
      case Opcode::logic:
        return is_register(last)
                   ? encode_gate(table, vector(result), vector(middle), vector(last))
                   : encode_gate(table, vector(result), vector(middle), address(last));
      case Opcode::left_by_one:  // More ports can add than can shift.
        return vpaddq(vector(result), vector(last), vector(last));
      case Opcode::right_by_one: return vpsrlq(vector(result), vector(last), 1);
      case Opcode::right_by_63: return vpsrlq(vector(result), vector(last), 63);
      case Opcode::left_by_63: return vpsllq(vector(result), vector(last), 63);
      case Opcode::begin_turn: return L(turn_);
      case Opcode::leave_if_done: cmp(rows_, 2); return je(done_, T_NEAR);
      case Opcode::end_turn:
        advance_columns();
        sub(rows_, 4);
        return jne(turn_, T_NEAR);
    }
  }

  void advance_columns() {
    if (plane_pitch_ != 0) {
      for (const Xbyak::Reg64& column : columns_) lea(column, ptr[column + 4 * vector_bytes_]);
      return;
    }
    for (const Xbyak::Reg64& column : std::span(columns_).first(4))
      lea(column, ptr[column + stride_ * 4]);
  }

  void encode_gate(std::uint8_t table, const Xbyak::Xmm& result, const Xbyak::Xmm& b,
                   const Xbyak::Operand& c) {
    const bool is_wide = result.isZMM();
    switch (table) {
      case Gate::kB& Gate::kC: return is_wide ? vpandq(result, b, c) : vpand(result, b, c);
      case Gate::kB | Gate::kC: return is_wide ? vporq(result, b, c) : vpor(result, b, c);
      case Gate::kB ^ Gate::kC: return is_wide ? vpxorq(result, b, c) : vpxor(result, b, c);
      case ~Gate::kB& Gate::kC: return is_wide ? vpandnq(result, b, c) : vpandn(result, b, c);
      default: break;
    }
    if (is_wide) return vpternlogq(result, b, c, table);
    // What is left is NOT, or one of the gates above on the same signal twice.
    if (table == 0) return vpxor(result, b, b);
    if (table == Gate::kB) return vmovaps(result, b);
    reads_ones_ = true;
    vpxor(result, b, ptr[rip + ones_]);
  }

  static bool is_register(Place place) { return place.area == Place::Area::registers; }

  [[nodiscard]] Xbyak::Xmm vector(Place place) const {
    const auto index = static_cast<int>(place.index);
    if (vector_bytes_ == 64) return Xbyak::Zmm(index);
    return Xbyak::Ymm(index);
  }

  [[nodiscard]] Xbyak::Address address(Place place) const {
    if (place.area == Place::Area::stack) return ptr[rsp + place.index * vector_bytes_];
    const Xbyak::Reg64& column =
        columns_[static_cast<int>(place.area) - static_cast<int>(Place::Area::west)];
    if (plane_pitch_ != 0)
      return ptr[column + place.index * vector_bytes_ + place.plane * plane_pitch_];
    switch (place.index) {
      case 0: return ptr[column];
      case 3: return ptr[column + three_strides_];
      case 5: return ptr[column + five_strides_];
      default: return ptr[column + stride_ * static_cast<int>(place.index)];
    }
  }

  // The arguments, and two more registers that a function need not keep. A diagram's walk has
  // its extras in place of the stride.
  std::array<Xbyak::Reg64, 5> columns_{rdi, rsi, rdx, rcx, r8};
  Xbyak::Reg64 stride_ = r8;
  Xbyak::Reg64 rows_ = r9;
  Xbyak::Reg64 three_strides_ = r10;
  Xbyak::Reg64 five_strides_ = r11;

  std::size_t vector_bytes_;
  std::size_t plane_pitch_;
  Xbyak::Label turn_;
  Xbyak::Label done_;
  Xbyak::Label ones_;
  bool reads_ones_ = false;
};

}  // namespace

std::optional<Arity> gates_of_machine(std::size_t lanes) noexcept {
  if (lanes < 4) return std::nullopt;
  return lanes == 8 ? Arity::three : Arity::two;
}

std::vector<std::uint8_t> machine_code(const WalkProgram& program, std::size_t lanes,
                                       std::size_t plane_pitch) {
  constexpr std::size_t kLongestInstruction = 15;
  constexpr std::size_t kBytesOfFrame = 256;
  std::vector<std::uint8_t> code(kBytesOfFrame + kLongestInstruction * program.instructions.size());
  code.resize(WalkEncoder(code, lanes, plane_pitch).encode(program));
  return code;
}

}  // namespace tilelife::detail

#undef Xbyak

#else

namespace tilelife::detail {

std::optional<Arity> gates_of_machine(std::size_t /*lanes*/) noexcept { return std::nullopt; }

std::vector<std::uint8_t> machine_code(const WalkProgram& /*program*/, std::size_t /*lanes*/,
                                       std::size_t /*plane_pitch*/) {
  return {};
}

}  // namespace tilelife::detail

#endif
