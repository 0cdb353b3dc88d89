#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "sim/input/document/line_index.h"

namespace fleetsim {

/// The text of a file or of a command-line argument, as UTF-8.
struct SourceText {
  std::string name;
  /// Where the paths that it names are relative to.
  std::string folder;
  std::string text;
  mutable Milestones milestones;
};

/// A stretch of a source, for pointing at it.
struct Span {
  const SourceText* source = nullptr;
  std::uint32_t offset = 0;
  std::uint32_t length = 0;
};

/// Why a file cannot be read as text.
struct Unreadable : std::runtime_error {
  explicit Unreadable(const std::string& cause, std::string what_to_do = "check the path")
      : std::runtime_error(cause), remedy(std::move(what_to_do)) {}

  std::string remedy;
};

/// Reads a file, or standard input for "-". Throws Unreadable.
SourceText read_source(const std::string& path);

/// UTF-8 without a byte order mark, from that or from UTF-16, GBK or Windows-1252.
/// Throws Unreadable for a file that is not text.
std::string to_utf8(std::string bytes);

}  // namespace fleetsim
