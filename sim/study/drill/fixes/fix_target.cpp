#include "sim/study/drill/fixes/fix_target.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/input/document/document.h"

namespace fleetsim::study {

FixTarget::FixTarget(const GroupDrill& drilled, const GroupDrill* safer)
    : drill(drilled),
      safer_before(safer),
      scenario(*drilled.input().calm),
      group(drilled.spec()),
      settings(group.settings),
      path(input::path_to(group.node_pool ? "node_pools" : "groups", group.name)) {}

std::optional<std::string> FixTarget::launch_path() const {
  // A node pool has no configuration of its own name, but holds those arguments itself.
  if (group.node_pool) return path;
  if (settings.launch_template) {
    const LaunchTemplate& used = scenario.launch_templates[*settings.launch_template];
    std::string launch = input::path_to("launch_templates", used.name);
    for (const auto& [number, configuration] : used.versions) {
      if (&configuration == used.find(settings.template_version))
        launch += fmt::format(".versions.{}", number);
    }
    return launch;
  }
  if (!settings.active_configuration) return std::nullopt;
  return input::path_to(path + ".configurations",
                        scenario.configuration_names[*settings.active_configuration]);
}

std::vector<std::string> merge_settings(const FixCandidates& parts) {
  std::vector<std::string> settings;
  for (const FixCandidate& part : parts) {
    for (const std::string& setting : part.settings) {
      const std::string path = setting.substr(0, setting.find('=') + 1);
      std::erase_if(settings, [&](const std::string& old) { return old.starts_with(path); });
      settings.push_back(setting);
    }
  }
  return settings;
}

std::string json_list(const std::vector<std::string>& names) {
  return fmt::format("[{:?}]", fmt::join(names, ","));
}

}  // namespace fleetsim::study
