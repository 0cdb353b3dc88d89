#pragma once

// What the drills find out about workloads.

#include <algorithm>
#include <string>

#include "sim/model/kube/cluster_event.h"
#include "sim/model/warning.h"
#include "sim/study/drill/figures.h"

namespace fleetsim::study {

/// What `--group` and `--accept` call a workload, since a node pool may have the same name.
inline std::string workload_id(const std::string& name) { return "workload/" + name; }

/// A pod that starts at once would be lost and replaced in one instant, and no figure would show
/// it.
inline constexpr Duration kLeastStartupTime = kSecond;

/// Why pods have no node, and the rule that keeps them off the nodes that have room.
struct PodWait {
  ClusterReason why = ClusterReason::kNone;
  ClusterReason constraint = ClusterReason::kNone;

  ClusterReason cause() const { return constraint != ClusterReason::kNone ? constraint : why; }
  auto operator<=>(const PodWait&) const = default;
};

/// One workload under one fault, on one side of a plan, in running pods. Its `recovery` is the
/// longest unbroken shortfall, as an upgrade takes pods again and again.
struct WorkloadSide : Damage {
  DrillFault fault{};
  /// The zone that is lost.
  std::string zone;
  Time struck_at{};
  /// How long it has too few pods, and none, in all.
  Duration time_short{};
  Duration time_down{};
  /// What its pods wait for during most of that longest shortfall.
  PodWait wait;
  /// It is short until the zone, or the stock, comes back.
  bool lasts_as_long_as_fault = false;
  /// Pods of a higher priority evict some of its own.
  bool is_preempted = false;
  /// From the strike on, beyond those of the run without the fault, or with no fault over the whole
  /// run but its start; as means over runs. The first is none without a load.
  std::optional<double> requests_lost;
  double lost_share = 0;
  /// Its budget or its grace period, if that stops the upgrade.
  ClusterReason blocks_drain = ClusterReason::kNone;
  /// Where the upgrade stops, such as "pool main at 33%"; empty if it finishes.
  std::string upgrade_stop;
  /// Why the fault cannot touch the cluster, such as "no spot"; empty if it can.
  std::string spared;
  /// Those that name the workload, and hold without the fault.
  std::vector<std::string> broken_expectations;
  /// The node pools on which it loses pods.
  std::vector<std::string> pools;
  /// Of the run with the deepest dip, for a chart.
  LevelHistory running;
  LevelHistory needed;

  bool blocks_upgrade() const { return blocks_drain != ClusterReason::kNone; }
};

/// One for each zone that is lost, the worst first, or just one for any other fault.
using WorkloadSides = std::vector<WorkloadSide>;

struct WorkloadRow {
  DrillFault fault{};
  WorkloadSides after;
  /// Empty without a plan, and for a workload that the plan brings.
  WorkloadSides before;
  std::optional<DrillChange> change;
  /// It is worse whatever its figures, as the plan removes the budget or the spread over zones.
  bool loses_protection = false;
  /// It dips lower and yet is not worse, as where its pods happen to land can explain that.
  bool may_be_chance = false;
};

struct DrilledWorkload {
  std::string name;
  /// Its pods are there to be preempted, so it has figures but no findings.
  bool is_buffer = false;
  /// Its `startup_time` is 0, so the drills give it `kLeastStartupTime`.
  bool starts_at_once = false;
  /// The first is that without a fault.
  std::vector<WorkloadRow> rows;

  bool has_before() const { return !rows[0].before.empty(); }
};

struct WorkloadDrills {
  /// The worst first.
  std::vector<DrilledWorkload> drilled;
  /// Those that only the side before the plan has.
  std::vector<std::string> removed;
  /// What the change does that no figure shows, in whole sentences.
  std::vector<std::string> notes;
  /// Whether the faults wait for the HPAs and the autoscaler to settle.
  bool waits_for_cluster = false;
};

/// One change to a workload's Kubernetes objects.
struct ManifestEdit {
  std::string workload;
  /// Such as "Deployment" or "PodDisruptionBudget".
  std::string_view kind;
  /// Such as "spec.replicas".
  std::string field;
  /// In YAML. It is empty if the field goes back to what it was before the plan.
  std::string value;
  /// Whether the object or the list's entry has yet to be written.
  bool is_new = false;
  /// The workload's fields in the scenario whose line is the place to edit, the best first.
  std::vector<std::string> near;
  SourcePlace place;
};

}  // namespace fleetsim::study
