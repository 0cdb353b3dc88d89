#pragma once

#include <deque>
#include <memory>

#include "sim/input/loading/importer.h"
#include "sim/input/scenario/context.h"
#include "sim/input/schema/conform.h"

namespace fleetsim::input {

/// The files and settings of a request as one document, which has not been checked yet.
struct MergedScenario {
  const Provider* provider = nullptr;
  std::string file;
  /// The layer that came from other tools' files, if there is one.
  const ImportedScenario* imported = nullptr;
  Node document;
  /// The texts of the settings, which spans in the document point into.
  std::vector<std::shared_ptr<const SourceText>> settings;
  /// The values of `--metric`.
  std::vector<std::string> metrics;
};

/// What a loader keeps from one scenario to the next.
struct LoaderCache {
  Policies policies;
  Files files;
  SeriesCache series;
  std::vector<const Provider*> providers;
};

/// Checks a document and reads it into a spec. It keeps what it learnt, and so can read more.
class ScenarioReader {
 public:
  /// `earlier` has the errors of merging, which are thrown as an InputError with those found here.
  ScenarioReader(LoaderCache& cache, MergedScenario merged, Diagnostics earlier = {});
  ScenarioReader(const ScenarioReader&) = delete;
  ScenarioReader& operator=(const ScenarioReader&) = delete;

  /// Its warnings, capacity pools and fingerprint take no account of appended entries.
  const std::shared_ptr<ScenarioSpec>& spec() const { return spec_; }
  const std::vector<Diagnostic>& warnings() const { return warnings_; }
  const Reach& reach(GroupId group) const { return reach_[group]; }

  /// Appends a checked timeline entry, which must outlive the reader. If this throws InputError,
  /// the spec may keep a part of the entry, and the reader is of no further use.
  EntryId append(const Node& entry);
  /// Throws InputError.
  Expression read_expression(const Node& text) const;

 private:
  std::vector<Node> read_metric_flags();
  void read();
  void read_or_throw_all();

  MergedScenario merged_;
  KeyAdvisor advisor_;
  Diagnostics diagnostics_;
  std::deque<SourceText> flags_;
  std::shared_ptr<ScenarioSpec> spec_ = std::make_shared<ScenarioSpec>();
  Context context_;
  Table<GroupId, Reach> reach_;
  std::vector<Diagnostic> warnings_;
};

}  // namespace fleetsim::input
