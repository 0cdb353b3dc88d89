#include "sim/import/kubernetes/files/folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "sim/import/inventory/inventory.h"
#include "sim/import/kubernetes/files/recognition.h"
#include "sim/import/kubernetes/limits.h"
#include "sim/import/terraform/folder.h"

namespace fleetsim::import::kubernetes {
namespace {

/// Scenarios and data may lie beside the manifests, so a JSON file is told by its content.
bool is_json_manifest(const std::filesystem::path& path) {
  if (path.extension() != ".json") return false;
  try {
    const input::SourceText source = input::read_source(path.string());
    return is_manifest(FileOutline(source));
  } catch (const input::Unreadable&) {
    return true;  // Reading it again will say why it cannot be read.
  }
}

std::vector<std::string> manifests_under(const std::string& folder, bool descends) {
  std::vector<std::string> paths;
  std::size_t entries = 0;
  std::error_code failure;
  for (std::filesystem::recursive_directory_iterator entry(folder, failure), end;
       !failure && entry != end; entry.increment(failure)) {
    if (++entries > kFolderEntriesMax)
      reject_file(folder, "this folder is " + over_limit(kFolderEntriesMax, "files"),
                  "name the folder that holds only the manifests");
    const std::filesystem::path path = entry->path().lexically_normal();
    const bool is_hidden = path.filename().string().starts_with('.');
    if (is_hidden || !descends) entry.disable_recursion_pending();
    std::error_code ignored;
    // A link that leads nowhere is kept, so that it is reported.
    if (is_hidden || entry->is_directory(ignored) || entry->is_other(ignored)) continue;
    if (has_yaml_name(path.string()) || is_json_manifest(path)) paths.push_back(path.string());
  }
  if (failure)
    reject_file(folder, "this folder cannot be listed: " + failure.message(),
                "check its permissions");
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

bool is_manifest_folder(const std::string& folder) {
  if (holds_terraform(folder)) return false;
  // Whoever names the top of a repository with Terraform modules is better told where those are.
  const bool has_modules_below = !help_with_empty_folder(folder, "").empty();
  return !manifests_under(folder, !has_modules_below).empty();
}

void read_folder(const std::string& folder, std::deque<input::SourceText>& files) {
  for (const std::string& path : manifests_under(folder, true)) {
    try {
      files.push_back(input::read_source(path));
    } catch (const input::Unreadable& error) {
      reject_file(path, fmt::format("this file cannot be read: {}", error.what()), error.remedy);
    }
  }
}

}  // namespace fleetsim::import::kubernetes
