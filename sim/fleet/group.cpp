#include "sim/fleet/group.h"

#include <fmt/core.h>

#include <algorithm>

namespace fleetsim::fleet {

Group::Group(cloud::World& run, cloud::Cloud& region, GroupId group)
    : world(run),
      cloud(region),
      assume(run.assume),
      id(group),
      spec(run.scenario.groups[group]),
      random_key(run.random_key.of("group").of(spec.name)),
      changed(run.changes),
      processes(spec.suspended),
      sources(run.scenario, spec),
      fleet(run, spec.counts_standby),
      activities(run, group, changed) {}

int Group::largest_weight() const {
  int largest = 1;
  if (active_source_) {
    for (const TypeChoice& choice : launch_configuration().types) {
      largest = std::max(largest, choice.weight.value_or(1));
    }
  }
  for (const Cohort& cohort : fleet.cohorts()) {
    if (cohort.committed > 0) largest = std::max(largest, cohort.labels.weight);
  }
  return largest;
}

Blocker Group::automation_blocker() const {
  if (processes.is_automatic()) return Blocker::kNone;
  if (processes.is_enabled()) return Blocker::kGaveUp;
  return active_source_ ? Blocker::kDisabled : Blocker::kNothingToLaunchFrom;
}

bool Group::give_up_if_failing(std::string_view way_back) {
  const Time since = activities.failing_since();
  if (since == kNever || !assume.has_run_out(Assumption::kSystemSuspendAfter, now() - since))
    return false;
  processes.set_given_up(true);
  world.journal.record(GaveUp{id}, activities.last_failure());
  world.journal.warn(
      {WarningCode::kServiceGaveUp, spec.path(),
       fmt::format("Every launch of {} failed for {}, so the service stopped scaling it. Only a {} "
                   "action starts it again; see `assumptions.system_suspend_after`.",
                   spec.name, format_duration(assume.time(Assumption::kSystemSuspendAfter)),
                   way_back)});
  return true;
}

void Group::adopt(GroupSettings settings, EventId cause) {
  set_sizes(settings.min_size, settings.max_size, settings.desired, cause);
  if (settings.takes_traffic() != settings_.takes_traffic()) note_serving_change(cause);
  settings_ = std::move(settings);
  active_source_ = sources.active_under(settings_, now());
  zones_.clear();
  zone_set_ = 0;
  for (const SubnetId subnet : settings_.subnets) {
    const ZoneId zone = world.scenario.cloud.subnets[subnet].zone;
    if (!lists(zone)) zones_.push_back(zone);
    zone_set_ |= zone_bit(zone);
  }
  avoid_zones(avoided_zones_);
  world.journal.meter().update(ZonesListed{id, zone_set_});
  ++settings_revision_;
  changed.raise();
}

void Group::avoid_zones(ZoneSet zones) {
  avoided_zones_ = zones;
  open_zones_ = zones_;
  if ((zone_set_ & ~zones) != 0)
    std::erase_if(open_zones_, [&](ZoneId zone) { return avoids(zone); });
  changed.raise();
}

void Group::set_sizes(int min_size, int max_size, std::optional<int> desired, EventId cause) {
  changed.raise();
  if (min_size == settings_.min_size && max_size == settings_.max_size &&
      desired == settings_.desired) {
    return;
  }
  settings_.min_size = min_size;
  settings_.max_size = max_size;
  settings_.desired = desired;
  note_size_gap(world.journal.record(SizeSet{id, min_size, max_size, desired}, cause));
}

}  // namespace fleetsim::fleet
