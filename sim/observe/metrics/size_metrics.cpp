#include "sim/observe/metrics/size_metrics.h"

namespace fleetsim::observe {

SizeMetrics::SizeMetrics(const ScenarioSpec& scenario, Tracks& tracks)
    : tracks_(tracks), groups_(scenario.groups.size()) {
  for (GroupRow& group : groups_) group.zones = Table<ZoneId, ZoneRow>(scenario.cloud.zones.size());
}

void SizeMetrics::take(const SizeSet& sizes) {
  GroupRow& group = groups_[sizes.group];
  const auto move = [&](Metric metric, int& kept, int value) {
    if (value != kept) tracks_.step(sizes.group, metric, value - std::exchange(kept, value));
  };
  move(Metric::kDesired, group.target, sizes.desired.value_or(sizes.min_size));
  move(Metric::kMinSize, group.min_size, sizes.min_size);
  move(Metric::kMaxSize, group.max_size, sizes.max_size);
  update_shortfall(sizes.group, group);
}

void SizeMetrics::take(const ZonesListed& listed) {
  GroupRow& group = groups_[listed.group];
  for (const ZoneId zone : group.zones.ids())
    group.zones[zone].is_used = (listed.zones & zone_bit(zone)) != 0;
  update_skew(listed.group, group);
}

void SizeMetrics::count_serving(const Profile& labels, int sign) {
  GroupRow& group = groups_[labels.group];
  group.capacity += sign * labels.weight;
  update_shortfall(labels.group, group);
}

void SizeMetrics::count_in_zone(const Profile& labels, int sign) {
  GroupRow& group = groups_[labels.group];
  group.zones[labels.zone].in_service += sign;
  update_skew(labels.group, group);
}

inline void SizeMetrics::update_shortfall(GroupId id, GroupRow& group) {
  const int shortfall = std::max(0, group.target - group.capacity);
  if (shortfall == group.shortfall) return;
  tracks_.step(id, Metric::kShortfall, shortfall - std::exchange(group.shortfall, shortfall));
}

void SizeMetrics::update_skew(GroupId id, GroupRow& group) {
  int fullest = 0;
  int emptiest = kUnlimited;
  for (const ZoneRow& zone : group.zones) {
    fullest = std::max(fullest, zone.in_service);
    if (zone.is_used) emptiest = std::min(emptiest, zone.in_service);
  }
  const int before = std::exchange(group.skew, std::max(0, fullest - emptiest));
  if (group.skew == before) return;
  if (groups_.size() == 1) {
    tracks_.step(id, Metric::kZoneSkew, group.skew - before);
  } else {
    update_largest_skews(id, before);
  }
}

void SizeMetrics::update_largest_skews(GroupId id, int before) {
  const GroupRow& group = groups_[id];
  for (SelectorTrack* skew : tracks_.route(Metric::kZoneSkew, id)) {
    const auto largest = static_cast<int>(skew->track.line().value);
    // The skew of several groups is the largest of theirs, so only a group that had or now has the
    // largest can move it.
    if (std::max(group.skew, before) < largest) continue;
    int value = group.skew;
    if (group.skew < largest) {
      for_each_admitted(groups_, skew->selector,
                        [&](const GroupRow& other) { value = std::max(value, other.skew); });
    }
    skew->track.step(tracks_.now(), value - largest, tracks_.cause());
  }
}

}  // namespace fleetsim::observe
