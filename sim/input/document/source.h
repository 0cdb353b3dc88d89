#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "sim/input/document/line_index.h"

namespace fleetsim::input {

/// The text of a file or of a command-line argument, as UTF-8.
struct SourceText {
  std::string name;
  /// Where the paths that it names are relative to.
  std::string folder;
  std::string text;
  /// The encoding that it was taken to have, if its bytes could as well be in another.
  std::string_view assumed_encoding;
  /// A folder has no text. Only an importer can make anything of it.
  bool is_folder = false;
  mutable LineIndex lines;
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

/// Reads a file, or standard input for "-", and decodes it as `decode_source` does. For a folder it
/// reads nothing.
SourceText read_source(const std::string& path, const std::string& encoding = "");

/// Bytes that are not UTF-8 are read in `encoding`. Without one, they are taken for UTF-16, GBK or
/// Windows-1252. A byte order mark is dropped. Throws Unreadable if they are not text.
SourceText decode_source(std::string name, std::string bytes, const std::string& encoding = "");

bool is_known_encoding(const std::string& name);

}  // namespace fleetsim::input
