#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/input/document/diagnostics.h"
#include "sim/input/loading/importer.h"
#include "sim/input/loading/open_scenario.h"
#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::input {

struct LoadRequest {
  /// Merged in order, each with what it extends. The first names the scenario.
  std::vector<std::string> files;
  /// `PATH=VALUE`, applied in order after the files.
  std::vector<std::string> settings;
  /// Expressions to report, each perhaps as `NAME=EXPRESSION`.
  std::vector<std::string> metrics;
  /// Takes the infrastructure as it is before the plan among the files; see `import_under`.
  bool is_before_plan = false;
};

struct Loaded {
  std::shared_ptr<const ScenarioSpec> scenario;
  /// The scenario's warnings, with their places.
  std::vector<Diagnostic> warnings;
};

enum class FileRole : std::uint8_t {
  kScenario,
  kFragment,  // For `extends` or `--with`: it lacks a cloud or groups.
  kFragmentThatExpects,
  kData,  // A trace, a catalogue, or anything else.
};

/// Turns files into scenarios, reading each file once. Not for use by two threads at a time.
class Loader {
 public:
  /// A scenario's `provider` chooses among `providers`; without it, it gets the first.
  explicit Loader(std::span<const Provider* const> providers, Policies policies = {},
                  std::unique_ptr<const Importer> importer = nullptr,
                  std::function<SourceText(const std::string& path, const std::string& encoding)>
                      read = read_source);
  ~Loader();

  /// Sets the encoding of files that are not UTF-8. Call it before any is read. Throws InputError
  /// for an unknown name.
  void use_encoding(const std::string& name);
  /// A sentence for each file read so far whose encoding had to be assumed. These are no warnings.
  /// The list only grows at its end.
  std::vector<std::string> notes() const;

  /// Throws InputError with every error found.
  Loaded load(const LoadRequest& request);
  /// The same, for a caller that will add actions.
  std::unique_ptr<OpenScenario> open(const LoadRequest& request);
  /// What these files, and those that they extend, import; null if nothing. The loader owns it.
  const Import* import_under(const std::vector<std::string>& files);
  /// A file's text, which the loader owns. Throws InputError.
  const SourceText& read(const std::string& path);
  /// Lets `name` be loaded or extended without touching the disk.
  void provide(const std::string& name, std::string text);
  /// What a JSON file found in a folder is for.
  FileRole role_of(const std::string& path);
  /// Checks the fields of a file that is not a whole scenario. Throws InputError.
  void check_fragment(const std::string& path);
  /// The full paths of the files read so far.
  std::vector<std::string> paths() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fleetsim::input
