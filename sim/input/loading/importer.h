#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/input/document/diagnostics.h"
#include "sim/model/spec/planned_change.h"

namespace fleetsim::input {

/// A scenario translated from other tools' files. It is text, so that a later error quotes the
/// translation and never the original, which may hold secrets.
struct ImportedScenario {
  SourceText source;
  std::vector<Diagnostic> warnings;
  /// The names of its groups and node pools.
  std::vector<std::string> groups;
};

struct Import {
  ImportedScenario after;
  /// For a plan that changes existing groups.
  std::optional<ImportedScenario> before;
  std::vector<PlannedChange> changes;
  /// Which of the warnings that loading `after` gives are about the imported files themselves.
  std::vector<WarningCode> advice_on_files;
};

/// How the loader reads files that are not scenarios.
class Importer {
 public:
  virtual ~Importer() = default;
  virtual bool recognises(const SourceText& source) const = 0;
  /// The files refer to each other by id, so they are read together. Throws InputError.
  virtual Import translate(std::span<const SourceText* const> sources) const = 0;
};

}  // namespace fleetsim::input
