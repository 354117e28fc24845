#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/memory_cap.hpp"
#include "io/stored_rule.hpp"
#include "tilelife/error.hpp"
#include "tilelife/io.hpp"

namespace tilelife::detail {

/// The inside of a FileOptions.
struct FileSettings {
  Format format = Format::automatic;
  std::string name;
  MemoryCap cap = MemoryCap();
  FileOptions::WarningHandler warning_handler;
  FileOptions::Progress progress;
  std::string alive;
  bool inverted = false;
  bool compressed = false;
  std::optional<Rule> rule;
  std::optional<Topology> topology;
  std::optional<Size> size;
  std::optional<Boundary> boundary;
  std::string comment;  ///< Writing: a whole line to put below the file's first.
  std::vector<std::filesystem::path> rule_path;
  std::optional<std::filesystem::path> folder;  ///< Reading: where the file is.
  std::optional<StoredRule> stored_rule;        ///< Reading: what the file's comment holds.
  std::vector<float>* probabilities = nullptr;  ///< Reading a field: takes a matrix's values.

  /// Whether a matrix holds only 0 and 1.
  [[nodiscard]] bool holds_bits() const noexcept {
    return probabilities == nullptr && (!rule || rule->states() == 2);
  }

  /// The options' values, with `default_name` if they give no name.
  [[nodiscard]] static FileSettings of(const FileOptions& options, std::string default_name = {});

  /// The topology that these settings make of a pattern's own. A drawing lies on the plane, but
  /// has a size.
  [[nodiscard]] Topology amended(const Topology& own, std::optional<Size> drawn = {}) const;

  /// The message with the file's name in front.
  [[nodiscard]] std::string about_file(std::string_view message) const;

  /// Runs `action`, and puts the file's name in front of its errors.
  template <class Action>
  auto naming_file(const Action& action) const {
    try {
      return action();
    } catch (const Error& error) {
      throw Error(error.kind(), about_file(error.what()));
    }
  }

  void warn(std::string_view message) const;

  void report_progress() const {
    if (progress) progress();
  }
};

}  // namespace tilelife::detail
