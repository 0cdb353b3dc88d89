#pragma once

#include "sim/kube/pool_manager.h"
#include "sim/run/explain/explanation.h"

namespace fleetsim::run {

/// As `CitationRules`, for the settings of node pools and of the cluster autoscaler. Workloads are
/// spelled alike for every provider, so they are not cited here.
class ClusterCitationRules {
 public:
  virtual ~ClusterCitationRules() = default;

  /// For an event of that pool, or of no pool in particular.
  virtual Citations of_pool(const kube::NodePool& pool, const ClusterEvent& event) const = 0;
  virtual Citations of_autoscaler(const AutoscalerSpec& spec, const ClusterEvent& event) const = 0;
  /// `manager` is one that the provider has made, and `wait` one that it has just given.
  virtual Citations of_rollout_wait(const kube::PoolManager& manager, const kube::NodePool& pool,
                                    const kube::RolloutWait& wait) const = 0;
};

}  // namespace fleetsim::run
