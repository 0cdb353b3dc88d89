#include "sim/study/drill/places.h"

#include <algorithm>
#include <tuple>

namespace fleetsim::study {
namespace {

/// The group itself, the entries of the timeline that act on it, and the template that it launches.
std::vector<std::string> paths_about(const ScenarioSpec& scenario, GroupId id) {
  const GroupSpec& group = scenario.groups[id];
  std::vector<std::string> paths{
      input::path_to(group.node_pool ? "node_pools" : "groups", group.name)};
  for (const TimelineEntry& entry : scenario.timeline) {
    if (entry.group == id) paths.push_back(input::path_to("timeline", entry.name));
  }
  if (const auto used = group.settings.launch_template) {
    for (const char* table : {"launch_templates", "launch_configurations"})
      paths.push_back(input::path_to(table, scenario.launch_templates[*used].name));
  }
  return paths;
}

/// Whether the finding's fix sets an argument of that name, or the finding itself points to one.
bool mentions(const DrillFinding& finding, const std::string& name) {
  const auto sets_it = [&](const std::string& setting) {
    return setting.find("." + name + "=") != std::string::npos;
  };
  const auto is_part = [&](std::string_view clue) { return name.find(clue) != std::string::npos; };
  return (finding.fix && std::ranges::any_of(finding.fix->settings, sets_it)) ||
         std::ranges::any_of(finding.clues, is_part) ||
         finding.message.find("`" + name + "`") != std::string::npos;
}

SourcePlace place_in_group(const DrillFinding& finding, const ScenarioSpec& scenario,
                           const input::Origins& origins) {
  const auto group = std::ranges::find(scenario.groups, finding.group, &GroupSpec::name);
  if (group == scenario.groups.end()) return {};
  const bool is_due_to_edit = finding.is_worse || finding.fault == DrillFault::kApply;
  SourcePlace best;
  std::tuple<bool, bool, std::ptrdiff_t> best_rank;
  for (const std::string& outer :
       paths_about(scenario, static_cast<GroupId>(group - scenario.groups.begin()))) {
    for (const auto& [path, origin] : origins.within(outer)) {
      const bool is_edit = is_due_to_edit && !origin.edit.file.empty();
      // Among equals, the group's own arguments go before those of its policies, and the first
      // wins.
      const std::tuple rank(is_edit,
                            path != outer && mentions(finding, path.substr(path.rfind('.') + 1)),
                            -std::ranges::count(path, '.'));
      if (!best.file.empty() && rank <= best_rank) continue;
      best = is_edit ? origin.edit : origin.written;
      best_rank = rank;
    }
  }
  return best;
}

/// The first of these fields that the workload's manifests have, or else the workload itself.
SourcePlace place_in_workload(const std::string& workload, const auto& fields,
                              const input::Origins& origins) {
  const std::string path = input::path_to("workloads", workload);
  for (const std::string_view field : fields) {
    const auto found = origins.within(path + "." + std::string(field));
    if (!found.empty()) return found.front().second.written;
  }
  const auto found = origins.within(path);
  return found.empty() ? SourcePlace{} : found.front().second.written;
}

}  // namespace

void place_finding(DrillFinding& finding, const ScenarioSpec& scenario,
                   const input::Origins& origins) {
  if (finding.workload.empty()) {
    finding.place = place_in_group(finding, scenario, origins);
    return;
  }
  finding.place = place_in_workload(finding.workload, finding.clues, origins);
  if (!finding.fix) return;
  for (ManifestEdit& edit : finding.fix->edits)
    edit.place = place_in_workload(edit.workload, edit.near, origins);
}

}  // namespace fleetsim::study
