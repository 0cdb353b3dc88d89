#pragma once

#include <optional>
#include <vector>

#include "sim/fleet/member.h"

namespace fleetsim::fleet {

/// Something that a group launches from, or once did.
struct LaunchSource {
  Configuration configuration;
  /// When it was first added to the group, which is what makes a configuration the oldest.
  Time added{};
  std::vector<TypeChoice> overrides;
  /// Whether what it launches is new in the sense of the latest refresh.
  bool refreshed = false;
};

/// A group's own configurations, the template versions it has used, and refresh targets.
class LaunchSources {
 public:
  LaunchSources(const ScenarioSpec& scenario, const GroupSpec& group);

  const LaunchSource& operator[](LaunchSourceId id) const { return sources_[id]; }
  /// Changes whenever a source may have, so that what is derived from them can be kept until then.
  std::uint64_t revision() const { return revision_; }
  LaunchSource& edit(LaunchSourceId id);
  void mark_refreshed_only(std::optional<LaunchSourceId> id);

  /// One of the group's configurations, or a template's version without overrides.
  LaunchSourceId named(ConfigurationId name, Time now);
  /// None if the template has no such version.
  std::optional<LaunchSourceId> from_template(TemplateId id, TemplateVersion version,
                                              const std::vector<TypeChoice>& overrides, Time now);
  /// What these settings launch from, if anything.
  std::optional<LaunchSourceId> active_under(const GroupSettings& settings, Time now);
  LaunchSourceId copy_of(LaunchSourceId id) { return sources_.add(sources_[id]); }

 private:
  LaunchSourceId find_or_add(const Configuration& version, const std::vector<TypeChoice>& overrides,
                             Time now);

  const ScenarioSpec& scenario_;
  std::size_t configuration_count_;  // These come first among the sources.
  Table<LaunchSourceId, LaunchSource> sources_;
  std::uint64_t revision_ = 1;
};

}  // namespace fleetsim::fleet
