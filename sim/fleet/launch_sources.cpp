#include "sim/fleet/launch_sources.h"

#include <algorithm>

namespace fleetsim::fleet {

LaunchSources::LaunchSources(const ScenarioSpec& scenario, const GroupSpec& group)
    : scenario_(scenario), configuration_count_(group.configurations.size()) {
  for (const Configuration& configuration : group.configurations) {
    sources_.add({.configuration = configuration, .added = -configuration.age});
  }
}

LaunchSource& LaunchSources::edit(LaunchSourceId id) {
  ++revision_;
  return sources_[id];
}

void LaunchSources::mark_refreshed_only(std::optional<LaunchSourceId> id) {
  for (const LaunchSourceId other : sources_.ids()) edit(other).refreshed = other == id;
}

LaunchSourceId LaunchSources::named(ConfigurationId name, Time now) {
  std::optional<LaunchSourceId> first;
  for (const LaunchSourceId id : sources_.ids()) {
    if (sources_[id].configuration.id != name) continue;
    if (index_of(id) < configuration_count_) return id;
    // A version has no `age`, so it is as old as its oldest instance at time 0.
    sources_[id].added = std::min(sources_[id].added, now);
    first = first.value_or(id);
  }
  if (first) return *first;
  for (const LaunchTemplate& launch_template : scenario_.launch_templates) {
    for (const LaunchTemplate::Version& version : launch_template.versions) {
      if (version.configuration.id == name) return find_or_add(version.configuration, {}, now);
    }
  }
  report_bug("a configuration is neither the group's nor a template's");
}

std::optional<LaunchSourceId> LaunchSources::from_template(TemplateId id, TemplateVersion version,
                                                           const std::vector<TypeChoice>& overrides,
                                                           Time now) {
  const Configuration* found = scenario_.launch_templates[id].find(version);
  if (found == nullptr) return std::nullopt;
  return find_or_add(*found, overrides, now);
}

std::optional<LaunchSourceId> LaunchSources::active_under(const GroupSettings& settings, Time now) {
  if (settings.launch_template) {
    return from_template(*settings.launch_template, settings.template_version,
                         settings.template_overrides, now);
  }
  if (settings.active_configuration) return named(*settings.active_configuration, now);
  return std::nullopt;
}

LaunchSourceId LaunchSources::find_or_add(const Configuration& version,
                                          const std::vector<TypeChoice>& overrides, Time now) {
  LaunchSource source{.configuration = version, .added = now, .overrides = overrides};
  for (const LaunchSourceId id : sources_.ids()) {
    if (sources_[id].configuration.id != version.id) continue;
    if (sources_[id].overrides == overrides) return id;
    source.added = sources_[id].added;
  }
  if (!overrides.empty()) source.configuration.types = overrides;
  return sources_.add(std::move(source));
}

}  // namespace fleetsim::fleet
