#include "sim/study/assembly/file_search.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "sim/import/terraform/folder.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::study {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> json_files_under(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    const std::string extension = input::fold(entry->path().extension().string());
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((extension == input::fold(".json") || extension == input::fold(".jsonc")) &&
               !entry->is_directory(ignored) &&
               !import::is_terraform_file(entry->path().filename().string())) {
      files.push_back(entry->path().lexically_normal().string());
    }
  }
  if (failure)
    throw input::InputError(fmt::format("cannot list {}: {}", folder, failure.message()),
                            "check its permissions");
  std::ranges::sort(files);
  return files;
}

/// Terraform folders hold templates of JSON, which cannot be parsed and yet are no broken
/// scenarios.
bool mentions_groups(input::Loader& loader, const std::string& file) {
  try {
    const std::string text = input::fold(loader.read(file).text);
    return std::ranges::any_of(words("groups", "node_pools", "extends"), [&](std::string_view key) {
      return text.find(input::fold(fmt::format("\"{}\"", key))) != std::string::npos;
    });
  } catch (const input::InputError&) {
    return true;  // Loading it will say why it cannot be read.
  }
}

std::vector<FoundFile> search_folder(input::Loader& loader, const std::string& folder,
                                     FragmentUse use) {
  std::vector<FoundFile> found;
  const bool is_terraform = import::holds_terraform(folder);
  for (const std::string& file : json_files_under(folder)) {
    const input::FileRole role = loader.role_of(file);
    if (is_terraform && role == input::FileRole::kScenario && !mentions_groups(loader, file))
      continue;
    if (role != input::FileRole::kData) found.push_back({file, false, role});
  }
  const bool has_scenario = std::ranges::any_of(found, [&](const FoundFile& file) {
    return file.role == input::FileRole::kScenario || use == FragmentUse::kLayer;
  });
  if (!has_scenario && is_terraform) {
    if (use == FragmentUse::kNone) found.clear();
    found.insert(found.begin(), {folder});
  }
  if (found.empty()) {
    throw input::InputError(
        fmt::format("there is no scenario in {}", folder),
        import::help_with_empty_folder(folder, "a scenario's file ends in .json or .jsonc"));
  }
  return found;
}

}  // namespace

std::vector<FoundFile> find_files(input::Loader& loader, std::span<const std::string> paths,
                                  FragmentUse use) {
  std::vector<FoundFile> found;
  std::set<fs::path> seen;
  std::error_code ignored;
  const auto is_new = [&](const std::string& path) {
    return seen.insert(fs::absolute(path, ignored).lexically_normal()).second;
  };
  for (const std::string& path : paths) {
    if (!fs::is_directory(path, ignored)) {
      if (is_new(path)) found.push_back({path});
      continue;
    }
    for (FoundFile& file : search_folder(loader, path, use)) {
      if (is_new(file.path)) found.push_back(std::move(file));
    }
  }
  return found;
}

std::vector<std::string> find_cases(input::Loader& loader, std::span<const std::string> paths) {
  if (paths.empty()) return {""};
  std::vector<std::string> cases;
  for (const FoundFile& file : find_files(loader, paths, FragmentUse::kLayer))
    cases.push_back(file.path);
  return cases;
}

}  // namespace fleetsim::study
