#include "sim/study/drill/workloads/pod_damage.h"

#include <map>

#include "sim/study/drill/damage.h"

namespace fleetsim::study {
namespace {

/// Until then the fault may still take the workload's pods, by itself or through a preemption.
/// Later evictions are the autoscaler's, and differ between the two runs by chance.
Time last_pod_loss(const WorkloadSide& side, const WorkloadTrace& own, const ClusterTrace& struck) {
  if (side.fault == DrillFault::kNone) return struck.end;
  const bool drains = !struck.rollouts.empty();
  Time fault_ends = drains ? side.struck_at : side.struck_at + kDrillFaultLength;
  for (const observe::RefreshRecord& rollout : struck.rollouts)
    fault_ends = std::max(fault_ends, rollout.ended.value_or(struck.end));
  Time last = side.struck_at;
  for (const auto& [time, why] : own.evictions) {
    if (time <= fault_ends && (drains || why != ClusterReason::kDrained)) last = time;
  }
  return last;
}

/// The pods that run without the fault, so that an HPA that scales out adds nothing to recover;
/// but no more than are wanted, so that one that scales in loses nothing.
double pods_needed(const WorkloadSide& side, Time time, const WorkloadTrace& struck,
                   const WorkloadTrace& calm) {
  if (side.fault == DrillFault::kNone) return calm.wanted_at(time);
  // The autoscaler may be moving a pod in that run, which is needed none the less.
  const double usual = std::max(calm.running.at(time),
                                std::min(calm.wanted_at(time), calm.running.at(side.struck_at)));
  return std::min(usual, struck.wanted_at(time));
}

PodWait longest_wait(const WorkloadTrace& own, Time from, Time until) {
  std::map<PodWait, Duration> lengths;
  for (std::size_t index = 0; index < own.waits.size(); ++index) {
    const auto& [began, wait] = own.waits[index];
    const Time ended = index + 1 < own.waits.size() ? own.waits[index + 1].first : until;
    const Duration length = std::min(ended, until) - std::max(began, from);
    if (wait.why != ClusterReason::kNone && length > Duration{}) lengths[wait] += length;
  }
  if (lengths.empty()) return {};
  return std::ranges::max_element(lengths, {}, [](const auto& each) { return each.second; })->first;
}

/// Adds one unbroken shortfall, which has these steps and lasts until `end`.
void add_pod_shortfall(WorkloadSide& side, const WorkloadTrace& own, std::span<const Time> times,
                       Time end, bool recovers) {
  const Duration length = end - times[0];
  // With no fault, pods that wait for a boot are part of ordinary scaling.
  if (side.fault == DrillFault::kNone && length <= kSlowRecovery) return;
  for (std::size_t step = 0; step < times.size(); ++step) {
    const Time time = times[step];
    note_shortfall(side, time, own.running.at(time), side.needed.at(time));
    if (own.running.at(time) == 0)
      side.time_down += (step + 1 < times.size() ? times[step + 1] : end) - time;
  }
  side.time_short += length;
  if (recovers && length <= side.recovery_time()) return;
  side.recovery = recovers ? std::optional(length) : std::nullopt;
  if (!recovers) side.final_share = own.running.at(end) / side.needed.at(end);
  side.ended_by_scale_in = recovers && own.running.at(end) <= own.running.at(times.back());
  side.wait = longest_wait(own, times[0], end);
  side.lasts_as_long_as_fault =
      recovers && length > kSlowRecovery && end >= side.struck_at + kDrillFaultLength &&
      is_any_of(side.fault, DrillFault::kZoneLoss, DrillFault::kSpotReclaim, DrillFault::kStockOut);
}

}  // namespace

void measure_pods(WorkloadSide& side, WorkloadId id, const ClusterTrace& struck,
                  const ClusterTrace& calm) {
  const WorkloadTrace& own = struck.workloads[id];
  const WorkloadTrace& usual = calm.workloads[id];
  const Time strike = side.struck_at;
  static_cast<Damage&>(side) = no_damage(pods_needed(side, strike, usual, usual));
  const Time last_loss = last_pod_loss(side, own, struck);
  const std::vector<Time> times = changes_of(
      {strike - kDrillStart, strike}, {&own.running, &own.pending, &usual.running, &usual.pending});
  for (const Time time : times) {
    side.running.steps.emplace_back(time, own.running.at(time));
    side.needed.steps.emplace_back(time, pods_needed(side, time, own, usual));
  }
  const auto is_short = [&](Time time) { return own.running.at(time) < side.needed.at(time); };
  auto first = std::find_if(std::ranges::find(times, strike), times.end(), is_short);
  while (first != times.end() && *first <= last_loss) {
    const auto last = std::find_if_not(first, times.end(), is_short);
    const bool recovers = last != times.end();
    add_pod_shortfall(side, own, {first, last}, recovers ? *last : struck.end, recovers);
    first = std::find_if(last, times.end(), is_short);
  }
  side.blocks_drain = own.blocks_drain;
  side.is_preempted = std::ranges::any_of(
      own.evictions, [](const auto& each) { return each.second == ClusterReason::kPreempted; });
  count_requests_lost(side, own, usual.requests_lost);
}

void count_requests_lost(WorkloadSide& side, const WorkloadTrace& own, double lost_anyway) {
  if (own.requests <= 0) return;
  // Sums of many small flows differ in their last bits.
  const double lost = own.requests_lost - lost_anyway;
  side.requests_lost = lost > 1e-9 * own.requests ? lost : 0;
  side.lost_share = *side.requests_lost / own.requests;
}

WorkloadSide worst_of_runs(std::span<const WorkloadSide> runs) {
  const std::vector<Damage> damages(runs.begin(), runs.end());
  const auto [damage, deepest] = worst_damage(damages);
  WorkloadSide worst = runs[deepest];
  static_cast<Damage&>(worst) = damage;
  const WorkloadSide& slowest = *std::ranges::max_element(runs, {}, &Damage::recovery_time);
  worst.wait = slowest.wait;
  worst.ended_by_scale_in = slowest.ended_by_scale_in;
  worst.lasts_as_long_as_fault = slowest.lasts_as_long_as_fault;
  const auto count = static_cast<double>(runs.size());
  double lost = 0;
  worst.lost_share = 0;
  for (const WorkloadSide& run : runs) {
    worst.time_short = std::max(worst.time_short, run.time_short);
    worst.time_down = std::max(worst.time_down, run.time_down);
    worst.is_preempted |= run.is_preempted;
    if (run.blocks_upgrade()) worst.blocks_drain = run.blocks_drain;
    lost += run.requests_lost.value_or(0) / count;
    worst.lost_share += run.lost_share / count;
  }
  if (worst.requests_lost) worst.requests_lost = lost;
  return worst;
}

}  // namespace fleetsim::study
