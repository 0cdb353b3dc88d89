#pragma once

// The questions and settings that only node pools have.

#include "sim/kube/cluster.h"
#include "sim/run/explain/query.h"

namespace fleetsim::run {

/// The settings behind an event of the cluster, as they are now.
Citations cluster_settings(const ClusterEvent& event, const kube::ClusterState& cluster);

/// None unless the pool has a rollout that is open or has failed.
std::optional<Query> why_rollout_waits(const kube::Cluster& cluster, GroupId pool,
                                       const RecentEvents& recent);

/// None unless the autoscaler has kept a node that it would rather remove.
std::optional<Query> why_nodes_stay(const kube::ClusterState& cluster, GroupId pool,
                                    const RecentEvents& recent);

}  // namespace fleetsim::run
