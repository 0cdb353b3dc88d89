#include "sim/traffic/requests/requests.h"

namespace fleetsim::traffic {

Requests::Requests(fleet::Group& group, ChangeListener& on_flow)
    : group_(group),
      targets_(group),
      flow_(group.world,
            {group.id, present(group.spec.load), group.world.scenario.cloud.images,
             group.random_key, group.turn(Phase::kSeries)},
            *this, on_flow) {
  group.changed.add_listener(*this);
}

void Requests::on_change() {
  const std::pair fleet{targets_.revision(), group_.settings().takes_traffic()};
  if (std::exchange(fleet_seen_, fleet) != fleet) flow_.follow_targets();
}

void Requests::publish(const TrafficFlow& flow, EventId cause) {
  group_.world.journal.meter().update(
      TrafficChanged{&flow, cause, group_.settings().takes_traffic() ? harm() : cause});
}

std::span<const TargetCount> Requests::counts() const {
  return group_.settings().takes_traffic() ? targets_.counts() : std::span<const TargetCount>();
}

}  // namespace fleetsim::traffic
