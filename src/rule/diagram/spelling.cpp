#include "rule/diagram/spelling.hpp"

#include <zlib.h>

#include <algorithm>
#include <new>

#include "base/fail.hpp"
#include "base/memory_cap.hpp"
#include "base/text.hpp"
#include "rule/diagram/builder.hpp"
#include "rule/notations.hpp"
#include "rule/rule_file.hpp"

namespace tilelife::detail {
namespace {

constexpr std::string_view kDiagramMark = "diagram";
constexpr std::string_view kDiagramVersion = "1";
constexpr std::string_view kUrlBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
constexpr std::size_t kMostRecordBytes = 128 << 20;  // Enough for the most branches.
constexpr std::size_t kMostRecordNodes = 1 << 21;

[[noreturn]] void refuse_damaged_diagram() {
  fail(ErrorKind::bad_input, "the rule's diagram is damaged or cut short");
}

struct RecordWriter {
  void number(std::uint64_t value) {
    for (; value >= 128; value >>= 7) bytes += static_cast<char>(value % 128 + 128);
    bytes += static_cast<char>(value);
  }
  void text(std::string_view value) {
    number(value.size());
    bytes += value;
  }
  template <class Numbers>
  void list(const Numbers& values) {
    number(values.size());
    for (const auto value : values) number(value);
  }

  std::string bytes;
};

struct RecordReader {
  std::uint64_t wide_number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 63 && !rest.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(rest[0]);
      rest.remove_prefix(1);
      value |= std::uint64_t{byte % 128U} << shift;
      if (byte < 128) return value;
    }
    refuse_damaged_diagram();
  }
  std::uint32_t below(std::size_t end) {
    const std::uint64_t value = wide_number();
    if (value >= end) refuse_damaged_diagram();
    return static_cast<std::uint32_t>(value);
  }
  /// Of a list, whose entries take at least a byte each.
  std::uint32_t length(std::size_t most = kMostRecordBytes) {
    const std::uint32_t entries = below(most + 1);
    if (entries > rest.size()) refuse_damaged_diagram();
    return entries;
  }
  std::string text() {
    const std::size_t size = length();
    std::string value(rest.substr(0, size));
    rest.remove_prefix(size);
    return value;
  }

  std::string_view rest;
};

void write_question(RecordWriter& out, const Question& question, int radius) {
  out.number(static_cast<unsigned>(question.kind));
  if (question.kind == Question::Kind::cell) {
    for (const int offset : {question.dx, question.dy}) out.number(offset + radius);
  } else if (question.kind == Question::Kind::count) {
    out.list(question.states.list());
  } else if (question.kind == Question::Kind::below) {
    out.number(question.threshold.constant);
    out.number(question.threshold.fields.size());
    for (const std::string& field : question.threshold.fields) out.text(field);
  }
}

Question read_question(RecordReader& in, const RuleShape& shape) {
  Question question{
      static_cast<Question::Kind>(in.below(static_cast<unsigned>(Question::Kind::below) + 1))};
  if (question.kind == Question::Kind::cell) {
    for (int* const offset : {&question.dx, &question.dy}) {
      *offset = static_cast<int>(in.below(2 * shape.radius + 1)) - shape.radius;
    }
  } else if (question.kind == Question::Kind::count) {
    for (auto left = in.length(shape.states); left != 0; --left) {
      question.states.add(in.below(shape.states));
    }
  } else if (question.kind == Question::Kind::below) {
    question.threshold.constant = in.wide_number();
    question.threshold.fields.resize(in.length(shape.states));
    for (std::string& field : question.threshold.fields) field = in.text();
  }
  return question;
}

std::string write_record(const Diagram& diagram) {
  RecordWriter out;
  out.number(diagram.shape().states);
  out.number(static_cast<unsigned>(diagram.shape().neighbourhood));
  out.number(diagram.shape().radius);
  out.text(diagram.name);
  out.list(diagram.colours);
  out.number(diagram.questions().size());
  for (const Question& question : diagram.questions()) {
    write_question(out, question, diagram.shape().radius);
  }
  out.number(diagram.end() - kFirstNode);
  for (Ref node = kFirstNode; node < diagram.end(); ++node) {
    out.number(diagram.question_of(node));
    out.number(diagram.branches(node).size());
    for (const auto [last, next] : diagram.branches(node)) {
      out.number(last);
      out.number(next + 1 == node ? 0 : next + 1);
    }
  }
  out.number(diagram.root());
  return std::move(out.bytes);
}

Rule read_record(RecordReader in) {
  const RuleShape shape{in.below(Rule::kMaxStates + 1), static_cast<Neighbourhood>(in.below(128)),
                        static_cast<int>(in.below(Rule::kMaxRadius + 1))};
  DiagramBuilder builder(shape);
  std::string name = in.text();
  std::vector<std::uint32_t> colours(in.length(shape.states));
  for (std::uint32_t& colour : colours) colour = in.below(1 << 24);
  if ((!name.empty() && !is_rule_name(name)) || colours.size() % shape.states != 0) {
    refuse_damaged_diagram();
  }
  std::vector<Question> questions;
  for (auto left = in.length(kMostRecordNodes); left != 0; --left) {
    questions.push_back(read_question(in, shape));
  }
  std::vector<Ref> built;  // The builder may number the nodes differently.
  for (Ref state = 0; state < kFirstNode; ++state) built.push_back(state);
  std::vector<Branch> branches;
  for (auto left = in.length(kMostRecordNodes); left != 0; --left) {
    const Question& question = questions[in.below(questions.size())];
    branches.resize(in.length(DiagramBuilder::kMostBranches));
    for (auto& [last, next] : branches) {
      last = in.below(std::size_t{1} << 31);
      const std::uint32_t after = in.below(built.size() + 1);
      next = after == 0 ? built.back() : built[after - 1];
    }
    built.push_back(builder.ask(question, branches));
  }
  const Ref root = built[in.below(built.size())];
  if (!in.rest.empty()) refuse_damaged_diagram();
  return with_labels(builder.finish(root), std::move(name), std::move(colours));
}

/// Appends the bits of each digit, and hands them on in groups of another size.
template <unsigned kFrom, unsigned kTo>
std::string regroup(std::string_view digits) {
  std::string groups;
  unsigned bits = 0;
  unsigned held = 0;
  for (const char digit : digits) {
    bits = bits << kFrom | static_cast<unsigned char>(digit);
    for (held += kFrom; held >= kTo; held -= kTo) {
      groups += static_cast<char>((bits >> (held - kTo)) % (1U << kTo));
    }
  }
  if (kTo < kFrom && held != 0) groups += static_cast<char>((bits << (kTo - held)) % (1U << kTo));
  return groups;
}

const Bytef* zlib_bytes(std::string_view bytes) {
  return reinterpret_cast<const Bytef*>(bytes.data());
}

}  // namespace

bool is_diagram_spelling(std::string_view folded) noexcept {
  if (!folded.starts_with(kDiagramMark)) return false;
  const std::size_t stop = folded.find_first_not_of("0123456789", kDiagramMark.size());
  return stop > kDiagramMark.size() && stop != std::string_view::npos && folded[stop] == '.';
}

std::string spell_diagram(const Diagram& diagram) {
  const std::string record = write_record(diagram);
  if (record.size() > kMostRecordBytes || diagram.end() - kFirstNode > kMostRecordNodes) {
    fail(ErrorKind::limit, "the rule is too large to be written: it takes {}",
         describe_bytes(record.size()));
  }
  return spell_diagram_record(record);
}

std::string spell_diagram_record(std::string_view record) {
  uLongf size = compressBound(record.size());
  std::string packed(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, zlib_bytes(record), record.size()) !=
      Z_OK) {
    throw std::bad_alloc();
  }
  packed.resize(size);
  RecordWriter whole;
  whole.number(record.size());
  std::string digits = regroup<8, 6>(whole.bytes + packed);
  for (char& digit : digits) digit = kUrlBase64[static_cast<unsigned char>(digit)];
  return fmt::format("{}{}.{}", kDiagramMark, kDiagramVersion, digits);
}

Rule parse_diagram(std::string_view text) {
  const std::size_t stop = text.find('.');
  const std::string version = fold_spelling(text.substr(0, stop)).substr(kDiagramMark.size());
  if (version != kDiagramVersion) {
    fail(ErrorKind::unsupported, "the rule's diagram has version {}, but this tilelife reads {}",
         quote(version), kDiagramVersion);
  }
  std::string digits = without_spaces(text.substr(stop + 1));
  for (char& digit : digits) {
    const std::size_t value = kUrlBase64.find(digit);
    if (value == std::string_view::npos) refuse_damaged_diagram();
    digit = static_cast<char>(value);
  }
  const std::string whole = regroup<6, 8>(digits);
  RecordReader in{whole};
  constexpr std::size_t kBestRatio = 1032;  // Of deflate.
  const std::size_t stated = in.below(std::min(kMostRecordBytes, kBestRatio * whole.size()) + 1);
  require_default_room(Uint128{16} * stated, "the rule's diagram");
  std::string record(stated, '\0');
  uLongf size = stated;
  uLong used = in.rest.size();
  if (uncompress2(reinterpret_cast<Bytef*>(record.data()), &size, zlib_bytes(in.rest), &used) !=
          Z_OK ||
      size != stated || used != in.rest.size()) {
    refuse_damaged_diagram();
  }
  return read_record({record});
}

}  // namespace tilelife::detail
