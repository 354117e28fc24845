#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tilelife::test {

/// A fresh folder that is removed, with its contents, at the end of the scope.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }

  /// The path of `name` in the folder, as a string that can go on a command line.
  [[nodiscard]] std::string operator/(std::string_view name) const { return path_ / name; }

  /// Creates or replaces a file, and returns its path.
  std::string write(std::string_view name, std::string_view contents) const;

  /// The names in the folder, sorted.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::filesystem::path path_;
};

/// The file's bytes. Throws if it cannot be opened.
std::string read_file(const std::filesystem::path& path);

}  // namespace tilelife::test
