#pragma once

// From the command line's files and flags to trials.

#include <span>
#include <string>
#include <vector>

#include "sim/study/optimize/optimizer.h"
#include "tools/cli/session.h"

namespace fleetsim {

struct FoundFile {
  std::string path;
  /// Named by itself, not through its folder.
  bool is_named = true;
  /// A named file is always taken for a scenario.
  FileRole role = FileRole::kScenario;
};

/// The files, and the scenarios and fragments in the folders, each once and in a fixed order.
std::vector<FoundFile> find_files(Session& session, std::span<const std::string> paths);

/// The scenarios under `--across`; without it, one empty name.
std::vector<std::string> find_cases(Session& session);

/// What tells one trial from another; the flags add the rest.
struct Recipe {
  std::string file;
  std::string case_name;
  std::vector<Setting> settings;
  bool is_quiet = false;
};

/// The layers and settings that make up the recipe's scenario.
LoadRequest request_for(const Options& options, const Recipe& recipe);

/// Prints its warnings. Throws InputError.
Trial load_trial(Session& session, const Recipe& recipe);

/// For a command that takes one file.
Trial load_only_trial(Session& session);

/// Each file at each point of `--vary`, in each case, all with the same seeds. An invalid point is
/// reported and skipped.
std::vector<Candidate> load_grid(Session& session);

/// Refuses a study whose results would not fit in memory.
void check_size(std::span<const Trial> trials, std::size_t& jobs);

}  // namespace fleetsim
