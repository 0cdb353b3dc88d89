#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/input/document/diagnostics.h"
#include "sim/input/document/document.h"
#include "sim/model/warning.h"

namespace fleetsim::input {

/// Where the fields of an imported scenario are written in Terraform files.
class Origins {
 public:
  struct Origin {
    SourcePlace written;
    /// The line that gives it another value than before; it has no file if none does.
    SourcePlace edit;
  };

  /// `path` is as `--set` takes it. Of two origins of one path, the first counts.
  void add(const std::string& path, const Origin& origin);
  bool empty() const { return by_path_.empty(); }

  /// The place of the field, or else of the nearest one that holds it.
  SourcePlace place_of(const std::string& path) const;

  /// The line that a finding about the group is best shown at. Among several candidates it is
  /// one that `clues`, such as a fix and a message, mention.
  SourcePlace place_to_blame(const std::string& group, const std::string& clues,
                             bool is_due_to_edit) const;

  /// Moves what points into `imported`, which `document` was made from, to the Terraform files.
  void relocate(std::span<Diagnostic> diagnostics, const SourceText& imported,
                const Node& document) const;

 private:
  std::map<std::string, Origin> by_path_;
};

/// Points the diagnostic at the place, if that has a file. It then quotes nothing.
void move_to(Diagnostic& diagnostic, const SourcePlace& place);

}  // namespace fleetsim::input
