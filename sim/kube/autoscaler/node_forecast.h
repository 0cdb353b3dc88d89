#pragma once

#include "sim/kube/autoscaler/snapshot.h"

namespace fleetsim::kube {

/// What the autoscaler expects of a pool's new nodes: POOL-24 and POD-12.
class NodeForecast {
 public:
  NodeForecast(ClusterState& cluster, GroupId pool) : cluster_(&cluster), pool_(pool) {}

  /// What a new node is sure to offer. The reference stays valid, and follows the pool's settings.
  const NodeOffer& offer();

  /// A node that has been launched, and has yet to register.
  Snapshot::NewNode booting(NodeId id);
  /// Has `launched` begin again from the machines that the pool has now.
  void restart();
  /// The node that would be launched after `earlier` others.
  Snapshot::NewNode launched(std::size_t earlier);
  /// Within so many launches in a row, the pool reaches every zone that it is about to.
  std::size_t zones_in_turn();

 private:
  const fleet::Group& group() const { return cluster_->pool(pool_).group(); }
  const std::vector<ZoneId>& open_zones();
  KindId kind_in(ZoneId zone);

  ClusterState* cluster_;
  GroupId pool_;
  std::pair<std::uint64_t, fleet::LaunchSourceId> revision_;
  NodeOffer offer_;
  NodeTemplate template_;
  std::map<std::pair<ZoneId, TypeId>, KindId> kinds_;

  // These four are worked out when they are first needed after `restart`.
  std::vector<ZoneId> open_zones_;
  Table<ZoneId, int> in_zone_;
  std::vector<ZoneId> sequence_;
  /// So many at the start of `sequence_` are stopped nodes.
  std::size_t restarts_ = 0;
};

}  // namespace fleetsim::kube
