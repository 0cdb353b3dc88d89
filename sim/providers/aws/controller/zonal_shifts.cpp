#include "sim/providers/aws/controller/zonal_shifts.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/providers/aws/assumptions.h"
#include "sim/providers/aws/refusals.h"
#include "sim/providers/aws/settings.h"

namespace fleetsim::aws {

std::optional<Refusal> ZonalShifts::start(ZoneId zone, Duration length, EventId cause) {
  if (!own_settings(group_.settings()).is_zonal_shift_enabled) return refusal::kShiftNotEnabled;
  if (std::ranges::count(group_.zones(), zone) == 0) {
    group_.world.journal.warn(
        {WarningCode::kNoEffect, group_.spec.path(),
         fmt::format(
             "{} does not use {}, so the zonal shift changes nothing. Name one of its zones.",
             group_.spec.name, group_.world.scenario.cloud.zones[zone])});
    return std::nullopt;
  }
  group_.avoid_zones(group_.avoided_zones() | zone_bit(zone));
  set_traffic(zone, false, cause);
  shifts_[zone] = {group_.now() + length, cause};
  group_.world.scheduler.at<&ZonalShifts::end>(shifts_[zone].ends, {Phase::kSeries}, this, zone);
  return std::nullopt;
}

void ZonalShifts::end(ZoneId zone) {
  if (shifts_[zone].ends != group_.now()) return;  // A later request has moved its end.
  group_.avoid_zones(group_.avoided_zones() & ~zone_bit(zone));
  set_traffic(zone, true, shifts_[zone].cause);
}

void ZonalShifts::set_traffic(ZoneId zone, bool is_on, EventId cause) {
  if (!group_.assume.flag(OwnAssumption::kShiftStopsTraffic)) return;
  for (const fleet::MemberId id : group_.fleet.oldest_first()) {
    const fleet::Member& member = group_.fleet[id];
    if (group_.fleet.cohort_of(id).labels.zone != zone || !is_stable(member.state)) continue;
    // One that was never registered with the load balancer does not come back with the zone.
    if (is_on ? !is_shifted_[id] : member.offline) continue;
    is_shifted_[id] = !is_on;
    lifecycle_.edits.set_offline(id, !is_on, Reason::kManual, cause);
  }
}

}  // namespace fleetsim::aws
