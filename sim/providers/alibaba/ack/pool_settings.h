#pragma once

// The arguments of node pools and of the cluster that only ACK has.

#include <optional>
#include <vector>

#include "sim/base/patch.h"
#include "sim/model/kube/cluster_spec.h"
#include "sim/providers/alibaba/ack/maintenance_window.h"

namespace fleetsim::alibaba {

/// The service's limit, and so the bound of a pool that is sized by hand.
inline constexpr int kPoolSizeMax = 2000;

/// Lingjun pools are the only ones of ACK's whose machines are fixed.
inline bool is_lingjun(const NodePoolSettings& pool) { return pool.has_fixed_machines; }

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

/// What a managed pool does by itself. A fix here is that of a vulnerability.
struct Management {
  bool auto_repair = false;
  bool repair_reboots = false;
  bool auto_upgrade = false;
  bool auto_fix = false;
  bool fix_reboots = false;
  int max_unavailable = 1;
  Amount surge;
};

/// These travel in `NodePoolSettings::own`.
struct OwnPoolSettings {
  /// A hash of `containerd_config`, any change to which starts a rollout.
  std::uint64_t containerd_revision = 0;
  /// Changes to labels and taints reach the nodes that exist already.
  bool update_nodes = false;
  RollingPolicy rolling;
  std::optional<UpgradePolicy> upgrade;
  Management management;
};

enum class NetworkPlugin : std::uint8_t { kFlannel, kTerway, kTerwayExclusive };
constexpr auto names(NetworkPlugin) { return words("flannel", "terway", "terway_exclusive"); }

/// These travel in `ClusterSpec::own`.
struct OwnClusterSettings {
  NetworkPlugin network = NetworkPlugin::kFlannel;
  int node_cidr_mask = 0;
  std::optional<MaintenanceWindow> window;
};

/// The defaults, if none has been set.
const OwnPoolSettings& own_settings(const NodePoolSettings& pool);
const OwnClusterSettings& own_settings(const ClusterSpec& cluster);

template <class Member, class Value>
void set_own(Patch<NodePoolSettings>& patch, Member OwnPoolSettings::*member, Value value) {
  patch.edit([member, kept = Member(std::move(value))](NodePoolSettings& pool) {
    OwnPoolSettings own = own_settings(pool);
    own.*member = kept;
    pool.own = std::move(own);
  });
}

}  // namespace fleetsim::alibaba
