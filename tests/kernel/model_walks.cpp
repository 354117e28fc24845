#include "kernel/model_walks.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <map>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "kernel/compiled/machine_code.hpp"
#include "rule/synthesis/synthesis.hpp"
#include "support/process.hpp"
#include "support/temp_dir.hpp"

namespace tilelife::test {
namespace {

using Zmm = std::array<std::uint64_t, 8>;

/// Those that a function may change, and last the two of the stack.
constexpr std::array<std::string_view, 11> kScalarNames{"rdi", "rsi", "rdx", "rcx", "r8", "r9",
                                                        "rax", "r10", "r11", "rbp", "rsp"};
constexpr std::size_t kRbp = 9;
constexpr std::size_t kRsp = 10;

/// A vector register, or a sum of scalar registers and a number.
struct ListedOperand {
  /// From text such as `zmm17`, `0x96` or `ZMMWORD PTR [rsi+r8*2]`.
  explicit ListedOperand(std::string text) {
    if (text.starts_with("zmm")) {
      zmm = std::stoul(text.substr(3));
      return;
    }
    if (const std::size_t bracket = text.find('['); bracket != std::string::npos) {
      bytes = text.starts_with("ZMMWORD") ? 64 : text.starts_with("XMMWORD") ? 16 : 8;
      text = text.substr(bracket + 1, text.find(']') - bracket - 1);
    }
    std::istringstream sum(text);
    for (std::string term; std::getline(sum, term, '+');) {
      if (term.starts_with("0x")) {
        number = std::stoull(term, nullptr, 16);
        continue;
      }
      const std::size_t star = term.find('*');
      const auto* const name = std::ranges::find(kScalarNames, term.substr(0, star));
      if (name == kScalarNames.end()) throw std::runtime_error("unknown operand " + text);
      terms.emplace_back(name - kScalarNames.begin(),
                         star == std::string::npos ? 1 : std::stoul(term.substr(star + 1)));
    }
  }

  std::optional<std::size_t> zmm;
  std::vector<std::pair<std::size_t, std::uint64_t>> terms;  ///< Each register and its factor.
  std::uint64_t number = 0;
  std::size_t bytes = 0;  ///< Not 0 if the sum is an address.
};

struct ListedInstruction {
  std::string name;
  std::vector<ListedOperand> operands;
};

/// By address.
using Listing = std::map<std::uint64_t, ListedInstruction>;

Listing disassemble(const std::vector<std::uint8_t>& code) {
  const TempDir folder;
  std::ofstream(folder / "code", std::ios::binary)
      .write(reinterpret_cast<const char*>(code.data()), std::ssize(code));
  std::istringstream lines(run_process({"objdump", "-D", "-bbinary", "-mi386:x86-64", "-Mintel",
                                        "--no-show-raw-insn", folder / "code"})
                               .out);
  Listing listing;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t colon = line.find(":\t");
    if (colon == std::string::npos) continue;
    ListedInstruction& instruction = listing[std::stoull(line, nullptr, 16)];
    std::istringstream words(line.substr(colon + 2));
    words >> instruction.name;
    for (std::string text; std::getline(words >> std::ws, text, ',');) {
      instruction.operands.emplace_back(text);
    }
  }
  return listing;
}

class ModelProcessor {
 public:
  /// The seventh argument goes on the stack, above the return address.
  void call(const Listing& listing, const std::array<std::uint64_t, 6>& arguments) {
    std::copy_n(arguments.begin(), 6, scalars_.begin());
    const std::uint64_t entry = reinterpret_cast<std::uintptr_t>(&stack_.back()) - 8;
    scalars_[kRsp] = scalars_[kRbp] = entry;
    for (auto at = listing.begin(); at != listing.end();) {
      const auto& [name, operands] = at++->second;
      if (name == "ret" && scalars_[kRsp] == entry && scalars_[kRbp] == entry) return;
      if (name == "je" || name == "jne") {
        if (is_zero_ == (name == "je")) at = listing.find(operands.at(0).number);
      } else if (name.starts_with("v") && name != "vzeroupper") {
        run_vector(name, operands);
      } else {
        run_scalar(name, operands);
      }
    }
    throw std::runtime_error("the code did not return");
  }

 private:
  [[nodiscard]] std::uint64_t sum(const ListedOperand& operand) const {
    std::uint64_t total = operand.number;
    for (const auto& [scalar, factor] : operand.terms) total += scalars_[scalar] * factor;
    return total;
  }

  static void* memory_at(std::uint64_t address) {
    return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
  }

  [[nodiscard]] Zmm read(const ListedOperand& operand) const {
    if (operand.zmm) return vectors_.at(*operand.zmm);
    Zmm value{sum(operand)};
    if (operand.bytes != 0) std::memcpy(value.data(), memory_at(value[0]), operand.bytes);
    return value;
  }

  void run_scalar(std::string_view name, const std::vector<ListedOperand>& operands) {
    if (name == "endbr64" || name == "vzeroupper") return;
    if (name == "leave") {
      scalars_[kRsp] = scalars_[kRbp] + 8;
      std::memcpy(&scalars_[kRbp], memory_at(scalars_[kRbp]), 8);
      return;
    }
    if (operands.empty()) throw std::runtime_error("unexpected " + std::string(name));
    std::uint64_t& first = scalars_[operands[0].terms.at(0).first];
    const std::uint64_t last = name == "lea" ? sum(operands.back()) : read(operands.back())[0];
    if (name == "push") {
      std::memcpy(memory_at(scalars_[kRsp] -= 8), &first, 8);
    } else if (name == "mov" || name == "lea") {
      first = last;
    } else if (name == "and") {
      first &= last;
    } else if (name == "sub" || name == "cmp") {
      is_zero_ = first == last;
      if (name == "sub") first -= last;
    } else {
      throw std::runtime_error("unexpected " + std::string(name));
    }
  }

  void run_vector(std::string_view name, const std::vector<ListedOperand>& operands) {
    Zmm result = read(operands.at(1));
    if (name != "vmovups" && name != "vmovaps") {
      result =
          compute(name, read(operands[0]), result, read(operands.at(2)), operands.back().number);
    }
    if (operands[0].zmm) {
      vectors_.at(*operands[0].zmm) = result;
    } else {
      std::memcpy(memory_at(sum(operands[0])), result.data(), operands[0].bytes);
    }
  }

  static Zmm compute(std::string_view name, const Zmm& a, const Zmm& b, const Zmm& c,
                     std::uint64_t table) {
    const auto each = [](const auto& lane) {
      Zmm result;
      for (std::size_t i = 0; i < result.size(); ++i) result[i] = lane(i);
      return result;
    };
    if (name == "vpandq") return each([&](auto i) { return b[i] & c[i]; });
    if (name == "vpandnq") return each([&](auto i) { return ~b[i] & c[i]; });
    if (name == "vporq") return each([&](auto i) { return b[i] | c[i]; });
    if (name == "vpxorq") return each([&](auto i) { return b[i] ^ c[i]; });
    if (name == "vpaddq") return each([&](auto i) { return b[i] + c[i]; });
    if (name == "vpsrlq") return each([&](auto i) { return b[i] >> c[0]; });
    if (name == "vpsllq") return each([&](auto i) { return b[i] << c[0]; });
    if (name != "vpternlogq") throw std::runtime_error("unexpected " + std::string(name));
    return each([&](auto i) {
      std::uint64_t word = 0;
      for (unsigned row = 0; row < 8; ++row) {
        const auto as = [row](std::uint64_t x, unsigned bit) { return (row & bit) != 0 ? x : ~x; };
        if ((table >> row & 1U) != 0) word |= as(a[i], 4) & as(b[i], 2) & as(c[i], 1);
      }
      return word;
    });
  }

  std::array<std::uint64_t, kScalarNames.size()> scalars_{};
  std::array<Zmm, 32> vectors_{};
  bool is_zero_ = false;
  std::vector<std::uint64_t> stack_ = std::vector<std::uint64_t>(2048);
};

// A walk is a bare function, so its code has to be found here.
detail::Circuit model_circuit;
std::map<detail::WalkKind, Listing> model_listings;
std::size_t model_calls = 0;

template <detail::WalkKind kKind>
// NOLINTNEXTLINE(bugprone-exception-escape): code that the model cannot run ends the test.
void walk_on_model(const void* west, const void* cells, const void* east, void* out,
                   std::size_t stride, std::size_t rows) noexcept {
  const auto number = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
  Listing& listing = model_listings[kKind];
  if (listing.empty())
    listing = disassemble(machine_code(walk_program(model_circuit, kKind, 8), 8));
  ++model_calls;
  ModelProcessor().call(listing,
                        {number(west), number(cells), number(east), number(out), stride, rows});
}

constexpr detail::Walks kModelWalks{.planes = walk_on_model<detail::WalkKind::planes>,
                                    .lone_words = walk_on_model<detail::WalkKind::lone_words>,
                                    .words = walk_on_model<detail::WalkKind::words>,
                                    .lanes = 8};

}  // namespace

bool ModelWalks::is_possible() { return detail::gates_of_machine(8).has_value(); }

ModelWalks::ModelWalks(const Rule& source) : rule(source) {
  model_circuit = synthesise(source, detail::Arity::three, 0.001);
  model_listings.clear();
  model_calls = 0;
  rule.walks = &kModelWalks;
}

std::size_t ModelWalks::calls() const { return model_calls; }

}  // namespace tilelife::test
