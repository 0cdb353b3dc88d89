#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace fleetsim::study {

/// Which scenarios a study is of, and how they are changed. Each field has the syntax of the flag
/// that its comment names.
struct StudyInputs {
  /// Files or, where a study takes several, folders too. `Loader::provide` can stand in for a file.
  std::vector<std::string> paths;
  std::vector<std::string> fragments;   // --with
  std::vector<std::string> settings;    // --set
  std::vector<std::string> metrics;     // --metric
  std::vector<std::string> cases;       // --across
  std::vector<std::string> variations;  // --vary
  /// The loader has been told of it already. It is here for the commands that replay a run.
  std::optional<std::string> encoding;  // --encoding
  std::optional<std::string> provider;  // --provider

  std::optional<std::uint64_t> seed;  // --seed
  std::optional<int> runs;            // --runs
  std::optional<int> run;             // --run
  std::optional<std::string> zone;    // --zone
};

}  // namespace fleetsim::study
