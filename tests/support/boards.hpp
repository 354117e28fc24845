#pragma once

// Boards for tests, and their futures according to the reference engine.

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "tilelife/tilelife.hpp"

namespace tilelife::test {

/// The cells drawn with `O`, the first character of the first row being `origin`.
std::vector<Point> draw(const std::vector<std::string>& rows, Point origin = {});

/// It moves by (1, 1) every four generations.
std::vector<Point> glider(Point origin = {});

/// A soup of density 0.37.
Pattern soup_on(const Topology& topology, std::uint64_t seed, const Rule& rule = {});

/// The B/S rule whose birth counts are the low nine bits and whose survival counts the next nine.
Rule rule_from_bits(unsigned bits);

/// A rule with no symmetry, of 6, 22 or 86 characters.
Rule random_map(std::uint64_t seed, int length = 86);

/// So that small boards take the paths of large ones.
Options without_shortcuts(const Options& options = {});

Pattern future(const Pattern& start, std::uint64_t generations, const Options& options);
Pattern reference_future(const Pattern& start, std::uint64_t generations);

/// A bounded board's cells, row after row.
std::vector<std::uint8_t> matrix_of(const Pattern& pattern);

/// Every measure of Universe::record, as a line of text for each row.
std::vector<std::string> recorded(Universe& life, std::uint64_t generations, std::uint64_t every);

/// Compares cell by cell, and on a failure names the first that differs.
testing::AssertionResult same_cells(const Pattern& expected, const Pattern& actual);

/// For failure messages.
std::string describe(const Pattern& start, std::uint64_t generations, const Options& options);

}  // namespace tilelife::test
