#pragma once

#include "sim/kube/scheduler/pod_filter.h"

namespace fleetsim::kube {

/// The node that the scheduler would pick, without preemption.
std::optional<NodeId> best_node_for(const Nodes& nodes, const PendingPod& pod);

/// The rule that keeps the pod off a node that has room and that it selects, if one does. A pod
/// with a volume always has one, since it is only in its zone that room matters.
ClusterReason rule_in_the_way(const Nodes& nodes, const PendingPod& pod);

/// How many nodes refuse the pod for each reason, as in the scheduler's own message. Beside the
/// rules, these are `kNodeNotReady`, `kDrained` for a cordon, `kNoMatch` and `kNoRoom`.
std::map<ClusterReason, int> refusals_of(const Nodes& nodes, const PendingPod& pod);

}  // namespace fleetsim::kube
