#pragma once

#include "sim/input/document/source.h"
#include "sim/input/document/spelling.h"

namespace fleetsim {

/// What tells kinds of file apart. It needs no valid JSON, so that a damaged state is still known
/// for a state, and is never quoted in an error as a scenario would be.
class FileOutline {
 public:
  explicit FileOutline(const SourceText& source);

  const std::string& name() const { return source_.name; }
  /// The keys of the outermost object. There are none unless the text begins with a JSON object.
  const Names& keys() const { return keys_; }

  bool has_key(const Names& wanted) const;
  /// Whether a line begins with one of these. It never does in JSON.
  bool has_line(const Names& beginnings) const;
  /// Whether JSON or YAML has this key at its top.
  bool has_section(std::string_view name) const;
  bool holds(std::string_view text) const { return source_.text.find(text) != std::string::npos; }
  bool is_blank() const;

 private:
  const SourceText& source_;
  Names keys_;
};

}  // namespace fleetsim
