#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/input/document/diagnostics.h"
#include "sim/input/loading/importer.h"
#include "sim/model/spec/scenario_spec.h"

namespace fleetsim {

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
  explicit Loader(Policies policies = {}, std::unique_ptr<const Importer> importer = nullptr,
                  std::function<SourceText(const std::string& path)> read = read_source);
  ~Loader();

  /// Throws InputError with every error found.
  Loaded load(const LoadRequest& request);
  /// What these files, and those that they extend, import; null if nothing. The loader owns it.
  const Import* import_under(const std::vector<std::string>& files);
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

}  // namespace fleetsim
