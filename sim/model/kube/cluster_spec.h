#pragma once

#include <any>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/model/kube/hpa_spec.h"
#include "sim/model/kube/node_pool_spec.h"
#include "sim/model/kube/pod_spec.h"
#include "sim/model/spec/load_spec.h"
#include "sim/model/spec/series.h"

namespace fleetsim::inline model {

inline constexpr int kReplicasMax = 1'000'000;

/// A set of identical pods, such as a Deployment keeps.
struct Workload : PodSpec {
  std::string in_namespace;
  /// With an HPA, it is a constant: the starting size.
  SharedSeries replicas;
  std::optional<HpaSpec> hpa;
  /// Its `per_instance` is what one pod serves at its CPU request.
  std::optional<LoadSpec> load;
  /// 0 if there is none.
  std::int64_t millicores_limit = 0;
  Duration startup_time{};
  Duration grace_period{};

  std::vector<SpreadConstraint> topology_spread;
  std::vector<AntiAffinity> anti_affinity;
  int priority = 0;
  bool may_preempt = true;
  /// Its priority is so low that the cluster autoscaler ignores its pods.
  bool is_expendable = false;

  bool is_stateful_set = false;
  /// A pod is created only once all those before it run.
  bool starts_in_order = false;
  /// Each replica stays in the zone where it first had a node.
  bool has_zonal_volume = false;

  // Its disruption budget is one of these two, or it has none.
  std::optional<Amount> max_unavailable;
  std::optional<Amount> min_available;
  /// A drain may evict its pods that do not run, whatever the budget says.
  bool may_evict_unhealthy = false;
  bool has_local_storage = false;
  std::optional<bool> safe_to_evict;

  /// Whether each pod replaces a certain earlier one, and so has to wait until that is gone.
  bool has_ordinals() const { return is_stateful_set || has_zonal_volume; }

  /// How many times its CPU request a pod may use.
  double burst_limit() const {
    return millicores_limit > 0 && requests.millicores > 0
               ? share_of(millicores_limit, requests.millicores)
               : std::numeric_limits<double>::infinity();
  }

  /// How many times its request a busy pod gets, if nodes allow `assumed` (HPA-8).
  double burst(double assumed) const { return std::min(assumed, burst_limit()); }

  bool is_system() const { return in_namespace == "kube-system"; }
  bool has_budget() const { return max_unavailable || min_available; }

  /// How many of `wanted` replicas its disruption budget keeps running.
  int must_keep(int wanted) const {
    if (min_available) return static_cast<int>(min_available->of(wanted));
    return max_unavailable ? std::max(0, wanted - static_cast<int>(max_unavailable->of(wanted)))
                           : 0;
  }
  /// Whether its budget blocks every drain, even while all of `wanted` replicas run.
  bool allows_no_eviction(int wanted) const { return wanted > 0 && must_keep(wanted) >= wanted; }
};

enum class Expander : std::uint8_t { kLeastWaste, kRandom, kPriority };
constexpr auto names(Expander) { return words("least-waste", "random", "priority"); }

struct AutoscalerSpec {
  Duration scan_interval{};
  Expander expander = Expander::kLeastWaste;
  std::map<GroupId, int> priorities;
  /// The most nodes that one scale-up asks for.
  int batch_max = 0;
  bool scales_up_from_zero = true;
  bool scales_down = true;
  /// A node is a candidate for scale-down while its pods request less than this share of it.
  double threshold = 0;
  double gpu_threshold = 0;
  Duration wait_when_unneeded{};
  Duration wait_after_scale_up{};
  /// These three keep a node that runs such a pod from being scaled down.
  bool spares_system_pods = true;
  bool spares_local_storage = false;
  int min_replica_count = 0;
  /// The longest grace period that it allows a pod.
  Duration grace_period_max = kNever;
  /// It ignores the pods whose priority is below this.
  int expendable_below = 0;
};

struct ClusterSpec {
  /// The 28 of Kubernetes 1.28.
  int minor_version = 0;
  /// What DaemonSets request on every node, and those that run only where they fit.
  Resources daemon_sets;
  std::vector<PodSpec> named_daemon_sets;
  AutoscalerSpec autoscaler;
  Table<WorkloadId, Workload> workloads;

  /// The rest, in a type that only the provider knows.
  std::any own;
};

}  // namespace fleetsim::inline model
