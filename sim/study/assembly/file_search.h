#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/input/loading/loader.h"

namespace fleetsim::study {

struct FoundFile {
  std::string path;
  /// Whether the caller named the file itself, rather than its folder.
  bool is_named = true;
  /// A named file is always taken for a scenario.
  input::FileRole role = input::FileRole::kScenario;
};

/// What a command does with the fragments that it finds.
enum class FragmentUse : std::uint8_t {
  kNone,
  kCheck,
  /// Each is laid over another file, or another over it, and so counts as a scenario.
  kLayer,
};

/// The files, and the scenarios and fragments in the folders, each once and in a fixed order. A
/// folder with Terraform files and no scenario is itself an input. Throws InputError.
std::vector<FoundFile> find_files(input::Loader& loader, std::span<const std::string> paths,
                                  FragmentUse use);

/// The scenarios that each variant is laid over. Without any paths there is one case, whose name is
/// empty.
std::vector<std::string> find_cases(input::Loader& loader, std::span<const std::string> paths);

}  // namespace fleetsim::study
