#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/base/time.h"
#include "sim/model/kube/resources.h"
#include "sim/model/states.h"

namespace fleetsim {

using Labels = std::map<std::string, std::string>;

enum class TaintEffect : std::uint8_t { kNoSchedule, kNoExecute, kPreferNoSchedule };
constexpr auto names(TaintEffect) { return words("NoSchedule", "NoExecute", "PreferNoSchedule"); }

struct Taint {
  std::string key;
  std::string value;
  TaintEffect effect = TaintEffect::kNoSchedule;

  bool operator==(const Taint&) const = default;
};

/// What is left out keeps its default.
struct Kubelet {
  struct Reservation {
    std::optional<Amount> millicores;
    std::optional<Amount> bytes;

    bool operator==(const Reservation&) const = default;
  };

  Reservation kube_reserved;
  Reservation system_reserved;
  std::optional<Amount> eviction_bytes;
  std::optional<int> max_pods;
  /// A hash of the whole block, since a change to any key starts a rollout.
  std::uint64_t revision = 0;

  bool operator==(const Kubelet&) const = default;
};

/// What a pool makes of a machine.
struct NodeTemplate {
  Kubelet kubelet;
  Labels labels;
  std::vector<Taint> taints;
  bool unschedulable = false;
  /// These two are the cluster's unless given.
  std::optional<Resources> daemon_sets;
  std::optional<int> minor_version;

  bool operator==(const NodeTemplate&) const = default;
};

enum class PausePolicy : std::uint8_t { kNotPause, kFirstBatch, kEveryBatch };
constexpr auto names(PausePolicy) { return words("NotPause", "FirstBatch", "EveryBatch"); }

struct RollingPolicy {
  std::optional<int> max_parallelism;
  PausePolicy pause = PausePolicy::kNotPause;
  Duration batch_interval{};
  /// Empty for all nodes.
  std::vector<InstanceName> nodes;
};

struct UpgradePolicy {
  bool replaces_disk = false;
  std::optional<ImageId> image;
  std::optional<int> minor_version;
};

struct Management {
  bool auto_repair = false;
  bool repair_reboots = false;
  bool auto_upgrade = false;
  bool auto_fix = false;
  bool fix_reboots = false;
  int max_unavailable = 1;
  Amount surge;
};

struct SizeRange {
  int min = 0;
  int max = 0;
};

/// The service's limit, and so the bound of a pool that is sized by hand.
inline constexpr int kPoolSizeMax = 2000;

/// The arguments of a node pool that are not its scaling group's.
struct NodePoolSettings {
  /// None while the pool is sized by hand.
  std::optional<SizeRange> autoscaling;
  Kubelet kubelet;
  std::uint64_t containerd_revision = 0;
  Labels labels;
  std::vector<Taint> taints;
  bool unschedulable = false;
  bool update_nodes = false;
  std::optional<Resources> daemon_sets;
  RollingPolicy rolling;
  std::optional<UpgradePolicy> upgrade;
  Management management;
  bool is_lingjun = false;
  /// Set once an upgrade has named one.
  std::optional<int> minor_version;

  NodeTemplate node_template() const;

  SizeRange bounds_for(int size) const {
    return autoscaling.value_or(SizeRange{0, std::max(size, kPoolSizeMax)});
  }
};

}  // namespace fleetsim
