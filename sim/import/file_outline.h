#pragma once

#include "sim/input/document/source.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::import {

/// What tells kinds of file apart. It needs no valid JSON, so that a damaged state is still known
/// for a state, and is never quoted in an error as a scenario would be.
class FileOutline {
 public:
  explicit FileOutline(const input::SourceText& source);

  const std::string& name() const { return source_.name; }
  /// The keys of the outermost object. There are none unless the text begins with a JSON object.
  const input::Names& keys() const { return keys_; }

  bool has_key(const input::Names& wanted) const;
  /// Whether the outermost object has this key, with `[]` for its value.
  bool has_empty_list(std::string_view key) const;
  /// Whether a line begins with one of these. It never does in JSON.
  bool has_line(const input::Names& beginnings) const;
  /// Whether JSON or YAML has this key at its top.
  bool has_section(std::string_view name) const;
  bool holds(std::string_view text) const { return source_.text.find(text) != std::string::npos; }
  bool is_blank() const;

 private:
  const input::SourceText& source_;
  input::Names keys_;
};

}  // namespace fleetsim::import
