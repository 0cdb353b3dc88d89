#include "sim/study/drill/workloads/cluster_drill.h"

#include <fmt/core.h>

#include <numeric>

#include "sim/base/text/text.h"
#include "sim/study/drill/drill_advisor.h"
#include "sim/study/drill/timing.h"
#include "sim/study/drill/workloads/pod_damage.h"
#include "sim/study/drill/workloads/workload_findings.h"

namespace fleetsim::study {
namespace {

std::vector<GroupId> node_pools_of(const ScenarioSpec& scenario) {
  std::vector<GroupId> pools;
  for (const GroupId id : scenario.groups.ids()) {
    if (scenario.groups[id].node_pool) pools.push_back(id);
  }
  return pools;
}

std::set<std::string> zones_of_pools(const ScenarioSpec& scenario) {
  std::set<std::string> zones;
  for (const GroupId pool : node_pools_of(scenario)) {
    for (std::string& zone : zones_of_group(scenario, pool)) zones.insert(std::move(zone));
  }
  return zones;
}

/// Whether a rollout is still open, or ended too late for its last pods to show that they return.
bool needs_longer_run(const ClusterTrace& trace) {
  return std::ranges::any_of(trace.rollouts, [&](const observe::RefreshRecord& rollout) {
    return !rollout.ended || *rollout.ended + kSlowRecovery > trace.end;
  });
}

std::string where_upgrade_stops(std::span<const ClusterTrace> traces) {
  for (const ClusterTrace& trace : traces) {
    for (const observe::RefreshRecord& rollout : trace.rollouts) {
      if (!rollout.succeeded())
        return fmt::format("{}% of pool {}", format_number(rollout.percent), rollout.group);
    }
  }
  return {};
}

bool names_workload(const Expectation& expectation, WorkloadId id) {
  return std::ranges::any_of(expectation.condition.terms, [&](const Term& term) {
    return term.selector.labels[index_of(Label::kWorkload)] == index_of(id);
  });
}

bool holds_often_enough(const Expectation& expectation, std::size_t index,
                        std::span<const ClusterTrace> traces) {
  const auto held =
      std::ranges::count_if(traces, [&](const ClusterTrace& trace) { return trace.held[index]; });
  return static_cast<double>(held) >= expectation.probability * static_cast<double>(traces.size());
}

}  // namespace

std::optional<WorkloadId> ClusterDrill::find_workload(const std::string& name) const {
  const auto found = std::ranges::find(workloads(), name, &Workload::name);
  if (found == workloads().end()) return std::nullopt;
  return static_cast<WorkloadId>(found - workloads().begin());
}

std::optional<WorkloadId> ClusterDrill::find_counterpart(const Workload& workload,
                                                         const ClusterDrill& its_side) const {
  if (const std::optional<WorkloadId> id = find_workload(workload.name)) return id;
  const std::string prefix = workload.in_namespace + "-";
  const std::string name = workload.name.starts_with(prefix) ? workload.name.substr(prefix.size())
                                                             : prefix + workload.name;
  const std::optional<WorkloadId> id = find_workload(name);
  const bool is_renamed =
      id && workloads()[*id].in_namespace == workload.in_namespace && !its_side.find_workload(name);
  return is_renamed ? id : std::nullopt;
}

const WorkloadSides& ClusterDrill::sides(WorkloadId id, DrillFault fault, Time strike) {
  if (const auto known = results_.find({fault, strike}); known != results_.end())
    return known->second[id];
  Results results(workloads().size());
  std::set<std::string> zones;
  if (fault == DrillFault::kZoneLoss) zones = zones_of_pools(*input_.calm);
  if (zones.empty()) zones.emplace();
  for (const std::string& zone : zones) run({.fault = fault, .at = strike, .zone = zone}, results);
  for (WorkloadSides& each : results) std::ranges::stable_sort(each, std::greater(), harm_of);
  return (results_[{fault, strike}] = std::move(results))[id];
}

double ClusterDrill::cost() {
  if (cost_) return *cost_;
  std::vector<double> costs(index_of(input_.runs));
  runner_.in_parallel(costs.size(), [&](std::size_t job) {
    run::Simulation simulation(*input_.calm, {input_.seed, static_cast<int>(job)},
                               runner_.run_options());
    std::vector<const observe::FigureWatch*> pools;
    for (const GroupId pool : node_pools_of(*input_.calm)) {
      pools.push_back(&simulation.add_watch<observe::FigureWatch>(
          Expression::of(Selector{Metric::kCost}.with(Label::kGroup, pool), ""),
          input_.calm->duration));
    }
    simulation.run();
    for (const observe::FigureWatch* pool : pools) costs[job] += pool->stats().final;
  });
  if (runner_.was_interrupted()) throw run::Interrupted();
  return cost_.emplace(std::accumulate(costs.begin(), costs.end(), 0.0) / input_.runs);
}

/// Those for which the fault is staged. One staging of a zone's loss reaches all.
std::vector<GroupId> ClusterDrill::pools_struck_by(DrillFault fault, Time strike) {
  std::vector<GroupId> pools = node_pools_of(*input_.calm);
  if (is_any_of(fault, DrillFault::kNone, DrillFault::kZoneLoss)) {
    pools.resize(std::min<std::size_t>(pools.size(), 1));
    return pools;
  }
  std::erase_if(pools, [&](GroupId pool) {
    if (fault != DrillFault::kSpotReclaim)
      return present(input_.calm->groups[pool].node_pool).has_fixed_machines;
    return std::ranges::none_of(calm(strike, kTimeToRecover), [&](const ClusterTrace& trace) {
      return std::ranges::count(trace.spot_pools, pool) > 0;
    });
  });
  return pools;
}

ClusterDrill::Traces ClusterDrill::play(const DrillPlan& plan, std::span<const GroupId> pools,
                                        Duration length) {
  ScenarioSpec scenario = calm_scenario(*input_.calm, plan.at + length);
  for (const GroupId pool : pools) {
    DrillPlan own = plan;
    own.group = pool;
    add_fault(scenario, *input_.given, own);
  }
  // Expectations are judged on the scenario as it is written, without the startup time given here.
  std::optional<ScenarioSpec> as_written;
  const bool is_judged = std::ranges::any_of(scenario.expectations, [](const Expectation& each) {
    return each.condition.reads([](const Selector& read) { return read.has(Label::kWorkload); });
  });
  for (Workload& workload : scenario.cluster.workloads) {
    if (workload.startup_time > Duration{}) continue;
    if (is_judged && !as_written) as_written = scenario;
    workload.startup_time = kLeastStartupTime;
  }
  Traces traces(index_of(input_.runs));
  runner_.in_parallel(traces.size(), [&](std::size_t job) {
    const run::RunId id{input_.seed, static_cast<int>(job)};
    traces[job] = trace_cluster(scenario, id, plan.at, runner_.run_options());
    if (as_written)
      traces[job].held = trace_cluster(*as_written, id, plan.at, runner_.run_options()).held;
  });
  if (runner_.was_interrupted()) throw run::Interrupted();
  for (const ClusterTrace& trace : traces) assumptions_used_ |= trace.assumptions_used;
  return traces;
}

const ClusterDrill::Traces& ClusterDrill::calm(Time strike, Duration length) {
  Traces& traces = calm_[{strike, length}];
  if (traces.empty()) traces = play({.at = strike}, {}, length);
  return traces;
}

void ClusterDrill::run(const DrillPlan& plan, Results& results) {
  const std::vector<GroupId> pools = pools_struck_by(plan.fault, plan.at);
  const bool is_calm = plan.fault == DrillFault::kNone || pools.empty();
  Duration length = kTimeToRecover;
  Traces struck = is_calm ? calm(plan.at, length) : play(plan, pools, length);
  const Duration longest = drill_advisor_of(*input_.given).refresh_time_max();
  while (plan.fault == DrillFault::kUpgrade && length < longest &&
         std::ranges::any_of(struck, needs_longer_run)) {
    length *= 4;
    struck = play(plan, pools, length);
  }
  const Traces& usual = calm(plan.at, length);
  for (const WorkloadId id : workloads().ids()) {
    WorkloadSide& side = results[id].emplace_back(side_of(id, plan, struck, usual));
    if (is_calm && plan.fault != DrillFault::kNone)
      side.spared = plan.fault == DrillFault::kSpotReclaim ? "no spot" : "fixed machines";
  }
}

WorkloadSide ClusterDrill::side_of(WorkloadId id, const DrillPlan& plan, const Traces& struck,
                                   const Traces& usual) {
  // The strike waits until the HPAs have caught up with the peak, and a spike loses its requests
  // before that. So with no fault, they are counted over the whole run.
  const Traces* whole = plan.fault == DrillFault::kNone && workloads()[id].load
                            ? &calm(kDrillStart, input_.calm->duration - kDrillStart)
                            : nullptr;
  std::vector<WorkloadSide> runs(struck.size());
  std::set<GroupId> pools;
  for (std::size_t job = 0; job < runs.size(); ++job) {
    runs[job].fault = plan.fault;
    runs[job].struck_at = plan.at;
    measure_pods(runs[job], id, struck[job], usual[job]);
    if (whole != nullptr) count_requests_lost(runs[job], (*whole)[job].workloads[id], 0);
    const std::set<GroupId>& own = struck[job].workloads[id].evicted_from;
    pools.insert(own.begin(), own.end());
  }
  WorkloadSide side = worst_of_runs(runs);
  side.zone = plan.zone;
  for (const GroupId pool : pools) side.pools.push_back(input_.calm->groups[pool].name);
  if (plan.fault == DrillFault::kUpgrade) side.upgrade_stop = where_upgrade_stops(struck);
  // A rollout fails at the first budget that allows nothing, and would at each of the others.
  if (!side.upgrade_stop.empty() &&
      workloads()[id].allows_no_eviction(static_cast<int>(side.target)))
    side.blocks_drain = ClusterReason::kBudget;
  if (plan.fault != DrillFault::kUpgrade) side.blocks_drain = ClusterReason::kNone;
  const auto& expectations = input_.calm->expectations;
  for (std::size_t index = 0; index < expectations.size(); ++index) {
    const Expectation& each = expectations[index];
    if (names_workload(each, id) && holds_often_enough(each, index, usual) &&
        !holds_often_enough(each, index, struck))
      side.broken_expectations.push_back(each.name.empty() ? each.text : each.name);
  }
  return side;
}

}  // namespace fleetsim::study
