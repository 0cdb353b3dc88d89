#include "sim/study/drill/workloads/cluster_trace.h"

#include <map>

namespace fleetsim::study {
namespace {

class PodEventRecorder final : public Observer {
 public:
  PodEventRecorder(ClusterTrace& trace, Time strike) : trace_(trace), strike_(strike) {}

  void on_event(const Event& event, const Profiles&) override {
    const auto* cluster = std::get_if<ClusterEvent>(&event.body);
    if (cluster == nullptr || !cluster->workload) return;
    using enum ClusterEvent::Kind;
    WorkloadTrace& workload = trace_.workloads[*cluster->workload];
    if (is_any_of(cluster->kind, kPodsPending, kPodsPlaced))
      workload.waits.emplace_back(event.at, PodWait{cluster->why, cluster->constraint});
    if (event.at < strike_ || !cluster->pool) return;
    if (cluster->kind == kDrainStuck) stuck_drains[*cluster->pool].emplace_back(event.at, *cluster);
    if (cluster->kind != kPodsEvicted) return;
    workload.evictions.emplace_back(event.at, cluster->why);
    workload.evicted_from.insert(*cluster->pool);
  }

  std::map<GroupId, std::vector<std::pair<Time, ClusterEvent>>> stuck_drains;

 private:
  ClusterTrace& trace_;
  Time strike_;
};

/// The running totals of one workload's requests.
class RequestTotals {
 public:
  RequestTotals(run::Simulation& simulation, WorkloadId id, WorkloadTrace& trace)
      : trace_(trace),
        all_(watch(simulation, Metric::kRequests, id)),
        unserved_(watch(simulation, Metric::kUnserved, id)),
        errors_(watch(simulation, Metric::kErrors, id)) {}

  /// Call it at the strike and at the end, which leaves the difference in the trace.
  void take(Time now) {
    trace_.requests = all_.peek(now) - trace_.requests;
    trace_.requests_lost = unserved_.peek(now) + errors_.peek(now) - trace_.requests_lost;
  }

 private:
  static const observe::Watch& watch(run::Simulation& simulation, Metric metric, WorkloadId id) {
    return simulation.add_watch<observe::Watch>(
        Expression::of(Selector{metric}.with(Label::kWorkload, id), ""), Time{}, kNever);
  }

  WorkloadTrace& trace_;
  const observe::Watch& all_;
  const observe::Watch& unserved_;
  const observe::Watch& errors_;
};

/// The autoscaler gives up on drains too, so only one that ends a rollout counts.
void blame_stuck_drains(ClusterTrace& trace, const ScenarioSpec& scenario,
                        const PodEventRecorder& events) {
  for (const auto& [pool, drains] : events.stuck_drains) {
    const auto rollout = std::ranges::find(trace.rollouts, scenario.groups[pool].name,
                                           &observe::RefreshRecord::group);
    if (rollout == trace.rollouts.end() || rollout->succeeded()) continue;
    for (const auto& [time, drain] : drains) {
      if (time == rollout->ended) trace.workloads[present(drain.workload)].blocks_drain = drain.why;
    }
  }
}

}  // namespace

ClusterTrace trace_cluster(const ScenarioSpec& scenario, const run::RunId& id, Time strike,
                           const run::RunOptions& options) {
  const auto& workloads = scenario.cluster.workloads;
  ClusterTrace trace{.workloads = Table<WorkloadId, WorkloadTrace>(workloads.size()),
                     .end = scenario.duration};
  run::Simulation simulation(scenario, id, options);
  std::vector<RequestTotals> totals;
  for (const WorkloadId workload : workloads.ids()) {
    WorkloadTrace& own = trace.workloads[workload];
    record_level(simulation, Selector{Metric::kPodsRunning}.with(Label::kWorkload, workload),
                 own.running);
    record_level(simulation, Selector{Metric::kPodsPending}.with(Label::kWorkload, workload),
                 own.pending);
    if (workloads[workload].load) totals.emplace_back(simulation, workload, own);
  }
  std::map<GroupId, const observe::Track*> spot;
  for (const GroupId pool : scenario.groups.ids()) {
    if (!scenario.groups[pool].node_pool) continue;
    spot[pool] = &simulation.track(
        Selector{Metric::kCapacity}.with(Label::kGroup, pool).with(Label::kMarket, Market::kSpot));
  }
  PodEventRecorder events(trace, strike);
  simulation.add_observer(events);

  simulation.start();
  simulation.run_until(strike);
  for (RequestTotals& each : totals) each.take(strike);
  for (const auto& [pool, nodes] : spot) {
    if (nodes->line().value > 0) trace.spot_pools.push_back(pool);
  }
  simulation.run_until(trace.end);
  for (RequestTotals& each : totals) each.take(trace.end);
  run::Outcome outcome = simulation.finish();

  trace.rollouts = std::move(outcome.refreshes);
  trace.assumptions_used = outcome.assumptions_used;
  for (const observe::Verdict& verdict : outcome.verdicts) trace.held.push_back(verdict.held);
  blame_stuck_drains(trace, scenario, events);
  return trace;
}

}  // namespace fleetsim::study
