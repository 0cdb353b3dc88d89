#include "sim/fleet/replacement/refresh_target.h"

#include <algorithm>

namespace fleetsim::fleet {

std::optional<LaunchSourceId> resolve_target(Group& group, const RefreshRequest& request) {
  using Target = RefreshRequest::Target;
  LaunchSources& sources = group.sources;
  switch (request.target) {
    case Target::kConfiguration:
      return sources.named(request.configuration, group.now());
    case Target::kTemplate:
      return sources.from_template(request.launch_template, request.version, request.overrides,
                                   group.now());
    case Target::kImage:
    case Target::kContainers: {
      const LaunchSourceId copy = sources.copy_of(present(group.active_source()));
      if (request.image) sources.edit(copy).configuration.image = *request.image;
      return copy;
    }
    case Target::kActive:
      break;
  }
  return group.active_source();
}

bool matches_target(const Cohort& cohort, const RefreshRequest& request,
                    const LaunchSource& target) {
  using Target = RefreshRequest::Target;
  if (!request.skip_matching || cohort.attached || request.target == Target::kContainers)
    return false;
  if (request.target == Target::kImage) return cohort.labels.image == request.image;
  return cohort.labels.configuration == target.configuration.id &&
         (target.overrides.empty() ||
          std::ranges::find(target.overrides, cohort.labels.type, &TypeChoice::type) !=
              target.overrides.end());
}

void adopt_target(Group& group, GroupSettings settings, const RefreshRequest& request,
                  LaunchSourceId origin, EventId cause) {
  using Target = RefreshRequest::Target;
  if (request.target == Target::kConfiguration) {
    settings.active_configuration = request.configuration;
    settings.launch_template.reset();
  } else if (request.target == Target::kTemplate) {
    settings.launch_template = request.launch_template;
    settings.template_version = request.version;
    settings.template_overrides = request.overrides;
  } else if (request.target != Target::kActive) {
    const ImageId image = group.launch_configuration().image;
    LaunchSource& original = group.sources.edit(origin);
    original.configuration.image = image;
    original.refreshed = true;
  }
  group.adopt(std::move(settings), cause);
}

}  // namespace fleetsim::fleet
