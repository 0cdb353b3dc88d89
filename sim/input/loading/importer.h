#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "sim/input/document/diagnostics.h"
#include "sim/input/loading/origins.h"
#include "sim/model/spec/planned_change.h"

namespace fleetsim::input {

/// A scenario translated from other tools' files. It is text, so that a later error quotes the
/// translation and never the original, which may hold secrets.
struct ImportedScenario {
  SourceText source;
  std::vector<Diagnostic> warnings;
  /// The names of its groups and node pools.
  std::vector<std::string> groups;
  /// The names of the workloads that Kubernetes manifests give. None without manifests.
  std::optional<std::set<std::string>> workloads;
  /// The places in Terraform source and in manifests.
  Origins origins;
  /// Whether it comes from a folder of Terraform files. If not, it has no variables.
  bool reads_folder = false;
  std::vector<std::string> secret_variables;
};

struct Import {
  ImportedScenario after;
  /// For a plan that changes existing groups.
  std::optional<ImportedScenario> before;
  std::vector<PlannedChange> changes;
  /// Which of the warnings that loading `after` gives are about the imported files themselves.
  std::vector<WarningCode> advice_on_files;
  /// What the user should hear that is no warning.
  std::vector<std::string> notes;
  /// The same about manifests. A report does not repeat these.
  std::vector<std::string> notes_on_manifests;
  /// The files that were read within a folder, by their full paths.
  std::vector<std::string> files_read;
};

/// How the loader reads files that are not scenarios.
class Importer {
 public:
  virtual ~Importer() = default;
  virtual bool recognises(const SourceText& source) const = 0;
  /// Whether it is a file or a folder of Kubernetes manifests. Each side of a change has its own,
  /// and no apply leads from one to the other.
  virtual bool holds_manifests(const SourceText& source) const = 0;
  /// Whether it can work out what applying `source` does where `earlier` describes what runs.
  virtual bool can_apply(const SourceText& source, const SourceText& earlier) const = 0;

  /// The files refer to each other by id, so they are read together. `earlier` is null, or else
  /// something that one of them can be applied to. Throws InputError.
  virtual Import translate(std::span<const SourceText* const> sources,
                           const SourceText* earlier) const = 0;
};

}  // namespace fleetsim::input
