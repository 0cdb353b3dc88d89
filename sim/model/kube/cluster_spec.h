#pragma once

#include <any>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/model/kube/node_pool_spec.h"
#include "sim/model/spec/series.h"

namespace fleetsim::inline model {

/// The taint that Kubernetes puts on a node that is not Ready.
inline constexpr const char* kNotReadyTaint = "node.kubernetes.io/not-ready";

struct Toleration {
  std::string key;                   // Empty for every key.
  std::optional<std::string> value;  // None for every value.
  std::optional<TaintEffect> effect;
  /// How long a pod stays on a node that is not Ready.
  Duration stay_time = kNever;

  bool covers(const Taint& taint) const {
    return (key.empty() || key == taint.key) && value.value_or(taint.value) == taint.value &&
           effect.value_or(taint.effect) == taint.effect;
  }
};

inline constexpr int kReplicasMax = 1'000'000;

/// A set of identical pods, such as a Deployment keeps.
struct Workload {
  std::string name;
  SharedSeries replicas;
  Resources requests;
  Labels node_selector;
  std::vector<Toleration> tolerations;
  Duration startup_time{};
  // Its disruption budget is one of these two, or it has none.
  std::optional<Amount> max_unavailable;
  std::optional<Amount> min_available;
  bool is_system = false;
  bool has_local_storage = false;
  std::optional<bool> safe_to_evict;

  /// The first of its tolerations that covers the taint, or null.
  const Toleration* toleration_of(const Taint& taint) const {
    for (const Toleration& toleration : tolerations) {
      if (toleration.covers(taint)) return &toleration;
    }
    return nullptr;
  }

  bool has_budget() const { return max_unavailable || min_available; }

  /// How many of `wanted` replicas its disruption budget keeps running.
  int must_keep(int wanted) const {
    if (min_available) return static_cast<int>(min_available->of(wanted));
    return max_unavailable ? std::max(0, wanted - static_cast<int>(max_unavailable->of(wanted)))
                           : 0;
  }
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
};

struct ClusterSpec {
  /// The 28 of Kubernetes 1.28.
  int minor_version = 0;
  /// What DaemonSets request on each node.
  Resources daemon_sets;
  AutoscalerSpec autoscaler;
  Table<WorkloadId, Workload> workloads;

  /// The rest, in a type that only the provider knows.
  std::any own;
};

}  // namespace fleetsim::inline model
