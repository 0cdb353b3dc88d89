#include "sim/study/assembly/idle_settings.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/document/document.h"
#include "sim/input/loading/scenario_reader.h"
#include "sim/input/loading/settings.h"
#include "sim/model/provider.h"

namespace fleetsim::study {
namespace {

std::vector<std::string> names_of_disabled(const GroupSpec& group) {
  std::vector<std::string> names;
  for (const Rule& rule : group.rules) {
    if (!rule.enabled) names.push_back(rule.name);
  }
  for (const Alarm& alarm : group.alarms) {
    if (!alarm.enabled) names.push_back(alarm.name);
  }
  return names;
}

/// The full path of each field that the settings give.
std::vector<std::string> paths_set_by(std::span<const std::string> settings,
                                      const input::MergedScenario& merged) {
  std::vector<std::string> paths;
  for (const std::string_view setting : settings) {
    for (const std::string_view path : input::paths_in(setting.substr(0, setting.find('=')))) {
      try {
        paths.push_back(input::full_path(merged.document, merged.provider->format(), path));
      } catch (const input::InputError&) {
        continue;  // This or a later setting has removed what the path led through.
      }
    }
  }
  return paths;
}

bool is_within_rule(const std::string& path, const std::string& group, const std::string& name) {
  return std::ranges::any_of(words("rules", "policies", "alarms"), [&](std::string_view list) {
    return path.starts_with(input::path_to(input::path_to(group, list), name) + ".");
  });
}

}  // namespace

std::vector<input::Diagnostic> warn_of_idle_settings(input::Loader& loader,
                                                     const input::LoadRequest& request,
                                                     const ScenarioSpec& scenario) {
  std::vector<input::Diagnostic> warnings;
  for (const GroupSpec& group : scenario.groups) {
    if (!group.custom_policy || request.settings.empty()) continue;
    const std::vector<std::string> disabled = names_of_disabled(group);
    if (disabled.empty()) continue;
    const input::MergedScenario merged = loader.merge(request);
    const std::string place = input::path_to(group.node_pool ? "node_pools" : "groups", group.name);
    const std::optional<input::Node> replaces = input::value_at(
        merged.document, merged.provider->format(), place + ".custom_policy.replaces_rules");
    if (!replaces || replaces->number == 0) continue;
    for (const std::string& path : paths_set_by(request.settings, merged)) {
      const auto rule = std::ranges::find_if(
          disabled, [&](const std::string& name) { return is_within_rule(path, place, name); });
      if (rule == disabled.end()) continue;
      warnings.push_back(
          {.warning_code = WarningCode::kNoEffect,
           .path = path,
           .message = fmt::format("`{}` is set, but `{}` does not scale {}, since a custom policy "
                                  "replaces the group's own rules",
                                  path, *rule, group.name),
           .help = "set the policy's `parameters` instead, or keep the rules by naming the policy "
                   "in the group's `custom_policy` without `replaces_rules`",
           .file = scenario.file});
    }
  }
  return warnings;
}

}  // namespace fleetsim::study
