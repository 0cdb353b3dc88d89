#pragma once

#include "sim/kube/workloads/pods.h"

namespace fleetsim::kube {

struct Preemption {
  NodeId node{};
  std::vector<PodName> victims;
};

/// POD-8: the pods of lower priority whose eviction would let this one run, if there are any.
std::optional<Preemption> plan_preemption(const Nodes& nodes, const Pods& pods,
                                          const PendingPod& pod);

}  // namespace fleetsim::kube
