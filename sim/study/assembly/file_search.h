#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/input/loading/loader.h"

namespace fleetsim {

struct FoundFile {
  std::string path;
  /// Whether the caller named the file itself, rather than its folder.
  bool is_named = true;
  /// A named file is always taken for a scenario.
  FileRole role = FileRole::kScenario;
};

/// The files, and the scenarios and fragments in the folders, each once and in a fixed order.
/// Throws InputError.
std::vector<FoundFile> find_files(Loader& loader, std::span<const std::string> paths);

/// The scenarios that each variant is laid over. Without any paths there is one case, whose name is
/// empty.
std::vector<std::string> find_cases(Loader& loader, std::span<const std::string> paths);

}  // namespace fleetsim
