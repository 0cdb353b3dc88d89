#pragma once

#include <deque>
#include <map>
#include <set>
#include <vector>

#include "sim/input/loading/files.h"
#include "sim/input/loading/importer.h"
#include "sim/input/schema/shape.h"

namespace fleetsim::input {

/// Tells importable files from scenarios, and translates each set of them once.
class Imports {
 public:
  /// Without an importer, every file is a scenario.
  explicit Imports(const Importer* importer) : importer_(importer) {}

  bool is_importable(const SourceText& source);
  bool holds_manifests(const SourceText& source);
  const Import& of(const std::vector<const SourceText*>& sources, const SourceText* earlier);
  /// The one of `earlier` that `sources` can be applied to, if the two differ in nothing else.
  const SourceText* base_among(std::vector<const SourceText*> earlier,
                               const std::vector<const SourceText*>& sources) const;
  /// Every import so far, in the order that they were made.
  const std::deque<Import>& all() const { return translated_; }

 private:
  using Key = std::pair<std::vector<const SourceText*>, const SourceText*>;

  const Importer* importer_;
  std::map<const SourceText*, bool> importable_;
  std::map<const SourceText*, bool> holds_manifests_;
  std::deque<Import> translated_;
  std::map<Key, const Import*> by_sources_;
  /// Each variant of a study would otherwise wait for the same failure.
  std::map<Key, std::vector<Diagnostic>> failures_;
};

/// What the files of one side define.
struct SideNames {
  std::set<std::string> groups;
  std::set<std::string> workloads;
};

/// How the two sides of a request belong together.
struct Pairing {
  /// The import that holds both. Null if they are apart, or if nothing is imported.
  const Import* import = nullptr;
  /// The same with the earlier side's manifests, so that its `before` is the one to take.
  const Import* earlier_import = nullptr;
  SideNames later;
  SideNames earlier;
};

/// Merges files, each after those that it extends. A file that is reached twice counts once, or two
/// bases with a common base would play its timeline twice. All importable files make one layer,
/// where the first of them stands.
class Layering {
 public:
  Layering(Files& files, Imports& imports, Diagnostics& diagnostics)
      : files_(files), imports_(imports), diagnostics_(diagnostics) {}

  void add(const SourceText& source, const Span& named_at = {});
  void add_manifests_of(const Layering& other);
  /// Null if no file was importable.
  const Import* import();
  /// The import whose earlier side is what `earlier` describes. Null unless these files can be
  /// applied to those. Its manifests are those of `side`.
  const Import* import_over(const Layering& earlier, const Layering& side);
  /// Makes one side of `import()` the layer that the importable files stand for.
  void take_side(const ImportedScenario& imported);
  /// The `provider` of the last layer that has one, or else null.
  const Node* provider_named() const;
  /// It can be called once only, and after `take_side` if there is an import.
  Node merge(const Shape& shape);

 private:
  Node parse(const SourceText& source);
  std::vector<const SourceText*> importable_files(bool manifests) const;

  Files& files_;
  Imports& imports_;
  Diagnostics& diagnostics_;
  std::vector<const SourceText*> open_;
  std::vector<const SourceText*> seen_;
  std::vector<Node> layers_;
  std::vector<const SourceText*> importable_;
  std::size_t imported_layer_ = 0;
};

}  // namespace fleetsim::input
