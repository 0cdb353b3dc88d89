#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/input/document/diagnostics.h"
#include "sim/input/document/document.h"
#include "sim/model/warning.h"

namespace fleetsim::input {

/// Where the fields of an imported scenario are written in Terraform files or manifests.
class Origins {
 public:
  struct Origin {
    SourcePlace written;
    /// The line that gives it another value than before; it has no file if none does.
    SourcePlace edit;
  };

  /// `path` is as `--set` takes it. Of two origins of one path, the first counts.
  void add(const std::string& path, const Origin& origin);
  /// The same for an importer that keeps lists in order, so that each entry has its own place.
  void add_with_indices(const std::string& path, const Origin& origin);
  /// Notes where each field stands in the scenario's text, for `relocate`. Call it after `add`.
  void index(const SourceText& imported);

  /// The field and every field inside it, by their paths.
  std::vector<std::pair<std::string, Origin>> within(const std::string& path) const;

  /// Moves what points into `imported` to where it was written.
  void relocate(std::span<Diagnostic> diagnostics, const SourceText& imported) const;

 private:
  /// The place of the field, or else of the nearest one that holds it.
  SourcePlace place_of(const std::string& path) const;
  void index(const Node& node, const std::string& path);

  std::map<std::string, Origin> by_path_;
  /// By the line and column at which a field begins. A loaded document cannot tell, since it has
  /// lost the very values that are in error.
  std::map<std::pair<int, int>, SourcePlace> by_position_;
};

}  // namespace fleetsim::input
