#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "sim/base/calendar.h"
#include "sim/model/kube/node_pool_spec.h"
#include "sim/model/spec/series.h"

namespace fleetsim {

struct Toleration {
  std::string key;                   // Empty for every key.
  std::optional<std::string> value;  // None for every value.
  std::optional<TaintEffect> effect;
  /// How long a pod stays on a node that is not Ready.
  Duration patience = kNever;

  bool covers(const Taint& taint) const {
    return (key.empty() || key == taint.key) && value.value_or(taint.value) == taint.value &&
           effect.value_or(taint.effect) == taint.effect;
  }
};

inline constexpr int kReplicasMax = 1'000'000;

/// Alike pods, as a Deployment keeps them.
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

  bool has_budget() const { return max_unavailable || min_available; }

  /// How many must keep running for an eviction to be allowed.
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
  int batch_max = 0;
  bool scales_up_from_zero = true;
  bool scales_down = true;
  double threshold = 0;
  double gpu_threshold = 0;
  Duration wait_when_unneeded{};
  Duration wait_after_scale_up{};
  bool spares_system_pods = true;
  bool spares_local_storage = false;
  int min_replica_count = 0;
};

struct MaintenanceWindow {
  /// When it would have opened on 1 January 1970, a Thursday, in its own time zone.
  Timestamp first_opening{};
  Duration length{};
  std::bitset<7> weekdays;  // From Monday.

  /// `moment` itself if the window is open then.
  Timestamp next_open(Timestamp moment) const;
};

enum class Network : std::uint8_t { kFlannel, kTerway, kTerwayExclusive };
constexpr auto names(Network) { return words("flannel", "terway", "terway_exclusive"); }

struct ClusterSpec {
  /// The 28 of Kubernetes 1.28.
  int minor_version = 0;
  Network network = Network::kFlannel;
  int node_cidr_mask = 0;
  Resources daemon_sets;
  std::optional<MaintenanceWindow> window;
  AutoscalerSpec autoscaler;
  Table<WorkloadId, Workload> workloads;
};

}  // namespace fleetsim
