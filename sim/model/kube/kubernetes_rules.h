#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/model/assumptions.h"
#include "sim/model/kube/cluster_spec.h"
#include "sim/model/spec/cloud_spec.h"
#include "sim/model/spec/group_spec.h"

namespace fleetsim::inline model {

/// What a kubelet keeps back from pods.
struct Reservations {
  Resources kube;
  Resources system;
  std::int64_t eviction_bytes = 0;
};

/// What a provider's Kubernetes makes of a machine.
class KubernetesRules {
 public:
  virtual ~KubernetesRules() = default;

  /// How many pods the cluster's network allows on a node whose kubelet sets no limit.
  virtual int default_max_pods(const InstanceType& type, const ClusterSpec& cluster) const = 0;
  /// A field of the instance type that `default_max_pods` needs, and that the scenario left out.
  virtual std::optional<std::string_view> missing_field(const InstanceType& type,
                                                        const ClusterSpec& cluster) const = 0;
  /// The share of a type's memory that the operating system does not see.
  virtual double memory_overhead(double memory_gib, const Assumptions& assume) const = 0;
  /// For whatever the kubelet's configuration leaves out.
  virtual Reservations default_reservations(const Resources& capacity, int minor_version) const = 0;

  /// Whether the instance type of that name has Arm processors.
  virtual bool is_arm(std::string_view type) const = 0;
  /// None if the zone's name does not show its region.
  virtual std::optional<std::string> region_of(std::string_view zone) const = 0;
  /// The provider's own labels on every node of that type.
  virtual Labels labels_of_type(const InstanceType& type) const = 0;
  /// Adds the provider's labels that follow from the pool, or from those that the node has so far.
  /// It must replace none.
  virtual void complete_labels(const GroupSpec& pool, Labels& labels) const = 0;
  /// Adds the labels and taints that the service puts on the nodes of such a pool.
  virtual void complete_template(const NodePoolSettings& pool, NodeTemplate& node) const = 0;
};

}  // namespace fleetsim::inline model
