#include "sim/study/drill/workloads/workload_findings.h"

#include <fmt/ranges.h>

#include <cmath>

#include "sim/base/text/text.h"
#include "sim/observe/story/cluster_words.h"
#include "sim/study/drill/faults.h"
#include "sim/study/drill/findings.h"
#include "sim/study/drill/workloads/workload_changes.h"

namespace fleetsim::study {
namespace {

/// A workload that drops more than this share of its requests with no fault is too small.
constexpr double kDroppedShareMax = 0.01;

std::string whole_seconds(Duration time) { return format_duration(round_up(time, kSecond)); }

std::string name_pod_fault(const WorkloadSide& side) {
  if (side.fault == DrillFault::kZoneLoss) return "losing zone " + side.zone;
  return side.fault == DrillFault::kSpotReclaim ? "the reclaim of all spot" : "an upgrade";
}

std::string pods_left(const WorkloadSide& side) {
  return fmt::format("{} of {}", format_number(side.lowest),
                     count_of(std::llround(side.needed_at_lowest), "pod"));
}

std::string why_pods_wait(const WorkloadSide& side) {
  const ClusterReason cause = side.wait.cause();
  if (cause == ClusterReason::kNone || side.recovery_time() <= kSlowRecovery) return {};
  const bool is_lost = cause == ClusterReason::kVolumeZone && side.fault == DrillFault::kZoneLoss;
  return fmt::format(" (pods stay pending: {})",
                     is_lost ? "their volumes are in that zone" : observe::explain(cause));
}

std::string describe_return(const WorkloadSide& side) {
  if (!side.recovery) return "it does not recover";
  if (side.ended_by_scale_in)
    return fmt::format("it is short for {}, until it scales in", describe_recovery(side));
  if (!side.lasts_as_long_as_fault) return "it recovers in " + describe_recovery(side);
  return fmt::format("it recovers only when {} is back, after {}",
                     side.fault == DrillFault::kZoneLoss ? "the zone" : "spot",
                     describe_recovery(side));
}

/// What follows the name of the fault.
std::string describe_pod_loss(const WorkloadSide& side) {
  if (side.blocks_upgrade()) {
    const bool is_budget = side.blocks_drain == ClusterReason::kBudget;
    return fmt::format(
        "stops at {}, as its {}{}", side.upgrade_stop,
        is_budget ? "disruption budget allows no eviction" : "grace period outlasts the drain",
        why_pods_wait(side));
  }
  std::string text = fmt::format("leaves {} running", pods_left(side));
  if (side.lowest == 0) {
    text = fmt::format("takes it down ({})", pods_left(side));
    if (side.recovery && side.time_down != *side.recovery)
      text += fmt::format(" for {}{}", whole_seconds(side.time_down),
                          side.fault == DrillFault::kUpgrade ? " in all" : "");
  }
  if (side.lowest_share() < 1)
    text += fmt::format(", and {}{}", describe_return(side), why_pods_wait(side));
  if (const double lost = std::round(side.requests_lost.value_or(0)); lost > 0)
    text += fmt::format(", with {} requests lost", format_number(lost));
  return text;
}

std::string describe_calm(const WorkloadSide& side) {
  if (side.lowest_share() < 1) {
    return fmt::format("it has {} running {}{}", pods_left(side),
                       side.recovery ? "for " + describe_recovery(side) : "to the end",
                       why_pods_wait(side));
  }
  if (!side.requests_lost) return "all its pods run";
  if (side.lost_share == 0) return "it drops no request";
  return fmt::format("it drops {} of its requests ({}) from {} on", format_percent(side.lost_share),
                     format_number(std::round(*side.requests_lost)), format_duration(kDrillStart));
}

bool has_single_replica(const WorkloadPair& workload) {
  const WorkloadSide& calm = workload.sides(DrillFault::kNone)[0];
  return calm.target == 1 && calm.lowest_share() == 1;
}

void add_broken_expectations(DrillFinding& finding, const WorkloadSide& side) {
  for (const std::string& broken : side.broken_expectations) {
    const std::string clause = fmt::format("; `{}` fails", broken);
    if (finding.message.find(clause) == std::string::npos) finding.message += clause;
    finding.breaks_expectation = true;
  }
}

/// The fields that a reader should look at: those that the plan changes, or else the likely cause.
std::vector<std::string_view> clues_to(const WorkloadPair& workload, const WorkloadRow& row) {
  std::vector<std::string_view> clues;
  if (row.change == DrillChange::kWorse) {
    for (const WorkloadField* field : workload.changes()) clues.push_back(field->path);
    if (!clues.empty()) return clues;
  }
  const WorkloadSide& side = row.after[0];
  if (side.blocks_drain == ClusterReason::kGracePeriod) return {"termination_grace_period_seconds"};
  if (side.blocks_upgrade()) return {"min_available", "max_unavailable"};
  switch (side.wait.cause()) {
    case ClusterReason::kTopologySpread:
      return {"topology_spread"};
    case ClusterReason::kAntiAffinity:
      return {"pod_anti_affinity"};
    case ClusterReason::kVolumeZone:
      return {"zonal_volume"};
    default:
      return {};
  }
}

std::string describe_earlier(const WorkloadRow& row) {
  if (row.before.empty()) return "; before the change brought this workload, the upgrade finished";
  if (row.loses_protection) {
    return fmt::format(
        ". That now rests on where its pods happen to land, as the change removes its {}",
        row.fault == DrillFault::kUpgrade ? "disruption budget, or has it keep no pod"
                                          : "spread over zones");
  }
  const WorkloadSide& side = row.before[0];
  if (row.fault == DrillFault::kNone) return "; before the change, " + describe_calm(side);
  return fmt::format("; before the change, {} {}",
                     row.fault == DrillFault::kZoneLoss ? "the worst zone's loss" : "it",
                     describe_pod_loss(side));
}

std::optional<DrillFinding> find_single_replica(const WorkloadPair& workload,
                                                DrillFinding finding) {
  std::vector<std::string> outages;
  std::vector<WorkloadRow> rows;
  for (const DrillFault fault : faults_behind(finding.fault)) rows.push_back(workload.row(fault));
  for (const WorkloadRow& row : rows) {
    const WorkloadSide& side = row.after[0];
    if (side.lowest > 0) continue;
    outages.push_back(
        fmt::format("{} on {}", side.recovery ? "for " + whole_seconds(side.time_down) : "for good",
                    name_pod_fault(side)));
  }
  if (outages.empty()) return std::nullopt;
  finding.message = fmt::format("it has 1 replica, so it is down {}", fmt::join(outages, ", and "));
  finding.clues = {"hpa.min_replicas", "replicas"};
  const auto worse = std::ranges::find_if(rows, [](const WorkloadRow& row) {
    return row.change == DrillChange::kWorse && !row.after[0].blocks_upgrade();
  });
  if (worse != rows.end()) {
    finding.is_worse = true;
    finding.message += "; before the change, " + describe_side(worse->before[0]);
    finding.clues = clues_to(workload, *worse);
  }
  for (const WorkloadRow& row : rows) add_broken_expectations(finding, row.after[0]);
  return finding;
}

}  // namespace

bool is_weak(const WorkloadSide& side) {
  return side.blocks_upgrade() || side.recovery_time() > kSlowRecovery ||
         side.lowest_share() < 0.5 ||
         (side.fault == DrillFault::kNone && side.lost_share > kDroppedShareMax);
}

PodHarm harm_of(const WorkloadSide& side) {
  return {side.lowest_share() == 0,
          side.blocks_upgrade(),
          side.recovery_time() > kSlowRecovery,
          is_weak(side),
          side.broken_expectations.size(),
          -side.lowest_share(),
          side.recovery_time(),
          side.lost_share};
}

std::string describe_side(const WorkloadSide& side) {
  if (side.fault == DrillFault::kNone) return "with no fault, " + describe_calm(side);
  if (!side.spared.empty()) return "the cluster has " + side.spared;
  return name_pod_fault(side) + " " + describe_pod_loss(side);
}

std::vector<DrillFault> faults_behind(DrillFault finding) {
  if (finding != DrillFault::kSingleReplica) return {finding};
  return {kJudgedPodFaults.begin() + 1, kJudgedPodFaults.end()};
}

std::optional<DrillFinding> find_weakness(const WorkloadPair& workload, DrillFault fault) {
  if (workload.is_buffer()) return std::nullopt;
  const std::string& name = workload.spec().name;
  DrillFinding finding{.group = workload_id(name), .fault = fault, .workload = name};
  const bool is_single = has_single_replica(workload);
  if (fault == DrillFault::kSingleReplica)
    return is_single ? find_single_replica(workload, std::move(finding)) : std::nullopt;
  const WorkloadRow row = workload.row(fault);
  const WorkloadSide& side = row.after[0];
  if (is_single && side.lowest == 0 && !side.blocks_upgrade()) return std::nullopt;
  finding.is_worse = row.change == DrillChange::kWorse;
  finding.message = describe_side(side);
  if (finding.is_worse) finding.message += describe_earlier(row);
  for (const WorkloadSide& each : row.after) add_broken_expectations(finding, each);
  if (!finding.is_worse && !finding.breaks_expectation && !is_weak(side)) return std::nullopt;
  finding.clues = clues_to(workload, row);
  return finding;
}

}  // namespace fleetsim::study
