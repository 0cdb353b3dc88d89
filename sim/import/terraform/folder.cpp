#include "sim/import/terraform/folder.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "sim/import/inventory/inventory.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::import {
namespace {

bool is_terraform_source(std::string_view name) {
  return !name.starts_with('.') &&
         std::ranges::any_of(words(".tf", ".tf.json", ".tofu", ".tofu.json"),
                             [&](std::string_view end) { return name.ends_with(end); });
}

}  // namespace

bool is_terraform_file(std::string_view name) {
  return is_terraform_source(name) || name.ends_with(".tfvars") || name.ends_with(".tfvars.json");
}

bool holds_terraform(const std::string& folder) {
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    if (is_terraform_source(entry->path().filename().string())) return true;
  }
  if (failure)
    reject_file(folder, "this folder cannot be listed: " + failure.message(),
                "check its permissions");
  return false;
}

void require_terraform(const std::string& folder) {
  if (holds_terraform(folder)) return;
  reject_file(
      folder, "this folder has no .tf file or manifest",
      help_with_empty_folder(
          folder, "name a file; only `test`, `check` and `compare` search a folder for scenarios"));
}

std::string help_with_empty_folder(const std::string& folder, std::string otherwise) {
  constexpr int kDeepest = 3;
  std::set<std::string> modules;
  std::error_code failure;
  for (std::filesystem::recursive_directory_iterator
           entry(folder, std::filesystem::directory_options::skip_permission_denied, failure),
       end;
       !failure && entry != end; entry.increment(failure)) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with('.') || entry.depth() == kDeepest) entry.disable_recursion_pending();
    if (is_terraform_source(name))
      modules.insert(entry->path().parent_path().lexically_normal().string());
  }
  return modules.empty() ? std::move(otherwise)
                         : "name the folder of one root module; there are .tf files in " +
                               input::list_names(input::names_in(modules));
}

}  // namespace fleetsim::import
