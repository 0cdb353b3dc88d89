#include "sim/fleet/group_state.h"

namespace fleetsim {

GroupState::GroupState(World& run, Cloud& region, GroupId group, ChangeListener& controller)
    : world(run),
      cloud(region),
      assume(run.assume),
      listener(controller),
      id(group),
      spec(run.scenario.groups[group]),
      random_key(run.random_key.of("group").of(spec.name)),
      suspended(spec.suspended),
      sources(run.scenario, spec),
      fleet(run),
      activities(run, group, controller) {}

int GroupState::largest_weight() const {
  int largest = 1;
  if (active_source) {
    for (const TypeChoice& choice : launch_configuration().types) {
      largest = std::max(largest, choice.weight.value_or(1));
    }
  }
  for (const Cohort& cohort : fleet.cohorts()) {
    if (cohort.committed > 0) largest = std::max(largest, cohort.labels.weight);
  }
  return largest;
}

Time GroupState::retry_time() const {
  return last_failed_launch ? *last_failed_launch + assume.time(Assumption::kRetryBackoff) : Time{};
}

void GroupState::adopt(GroupSettings changed, EventId cause) {
  set_sizes(changed.min_size, changed.max_size, changed.desired, cause);
  settings = std::move(changed);
  active_source = sources.active_under(settings, now());
  zones.clear();
  zone_set = 0;
  for (const SubnetId subnet : settings.subnets) {
    const ZoneId zone = world.scenario.cloud.subnets[subnet].zone;
    if (!lists(zone)) zones.push_back(zone);
    zone_set |= zone_bit(zone);
  }
  world.journal.meter().set_zones(id, zone_set);
  ++settings_revision;
}

void GroupState::set_sizes(int min_size, int max_size, std::optional<int> desired, EventId cause) {
  if (min_size == settings.min_size && max_size == settings.max_size &&
      desired == settings.desired) {
    return;
  }
  settings.min_size = min_size;
  settings.max_size = max_size;
  settings.desired = desired;
  gap_cause = world.journal.record(SizeSet{id, min_size, max_size, desired}, cause);
}

}  // namespace fleetsim
