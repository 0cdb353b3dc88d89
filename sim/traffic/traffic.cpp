#include "sim/traffic/traffic.h"

#include <algorithm>

#include "sim/base/comparison.h"

namespace fleetsim::traffic {

Traffic::Traffic(fleet::Group& group) : group_(group), flow_{.group = group.id} {
  if (!group.spec.load) return;
  demand_ = SeriesCursor(*group.spec.load->demand, group.random_key.of("demand"));
  group.changed.add_listener(*this);
  plan_demand_step();
}

double Traffic::cpu_percent() const {
  return flow_.capacity == 0 ? 0 : std::min(100.0, 100 * flow_.offered / flow_.capacity);
}

double Traffic::requests_per_instance() const {
  return flow_.capacity == 0 ? 0 : flow_.offered / group_.fleet.tally().serving_instances;
}

void Traffic::on_change() {
  const fleet::Tally& tally = group_.fleet.tally();
  TrafficFlow flow{.group = group_.id, .offered = demand_.value()};
  // With no instance left, the sum of fractional vCPUs may be rounding noise instead of 0.
  if (tally.serving_instances > 0 && group_.settings().takes_traffic()) {
    flow.capacity =
        throughput_of(present(group_.spec.load), tally.serving_instances, tally.serving_vcpus);
  }
  if (order_of(flow.offered, flow.capacity) > 0) flow.lost = flow.offered - flow.capacity;
  if (flow == flow_) return;
  const EventId cause = flow.capacity == flow_.capacity ? kNoEvent : group_.serving_cause();
  flow_ = flow;
  group_.world.journal.meter().update(TrafficChanged{flow, cause});
}

void Traffic::plan_demand_step() {
  group_.world.scheduler.at<&Traffic::step_demand>(demand_.next_time(), group_.turn(Phase::kSeries),
                                                   this);
}

void Traffic::step_demand() {
  demand_.advance();
  on_change();
  if (demand_listener_ != nullptr) demand_listener_->on_change();
  plan_demand_step();
}

}  // namespace fleetsim::traffic
