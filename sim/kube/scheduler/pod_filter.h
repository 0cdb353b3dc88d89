#pragma once

#include <boost/container/small_vector.hpp>

#include "sim/kube/nodes.h"

namespace fleetsim::kube {

/// A pod that has no node.
struct PendingPod {
  WorkloadId workload{};
  /// Where its volume is, if it has one already.
  std::optional<ZoneId> zone;
};

/// Whether a node that has room, and that the pod selects, may still refuse it.
inline bool is_constrained(const Nodes& nodes, const PendingPod& pod) {
  return pod.zone || nodes.rules().of(pod.workload).has_hard();
}
/// Whether that can depend on where the node is.
inline bool needs_zone(const Nodes& nodes, const PendingPod& pod) {
  return pod.zone || nodes.rules().of(pod.workload).needs_zone;
}

/// A number for each domain of one topology key.
using PerDomain = boost::container::small_vector<int, 8>;

/// What a spread constraint sees of the cluster (POD-2).
// NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector of plain values cannot throw.
struct DomainCounts {
  /// The pods in each domain or, if the key is the hostname, none.
  PerDomain pods;
  int domains = 0;
  /// The pods in the emptiest domain. For hosts, only a hard constraint works it out.
  int fewest = 0;
};

/// Whether nodes of the kind have the label of every one of these rules.
bool has_every_key(const NodeKind& kind, std::span<const SpreadRule> rules);
/// `peers` are the workload's constraints that are as hard as `rule`, which is one of them.
DomainCounts count_domains(const Nodes& nodes, const TopologyCounts& counts, WorkloadId workload,
                           const SpreadRule& rule, std::span<const SpreadRule> peers);
/// The pods in each domain of a key other than the hostname.
PerDomain count_domains(const Nodes& nodes, const TopologyCounts& counts,
                        const AntiAffinityRule& rule);

/// Where a pod's volume, hard spread and required anti-affinity let it go, as the counts stand.
/// Each answer is the rule that forbids it, or `ClusterReason::kNone`.
// NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector of plain values cannot throw.
class PodFilter {
 public:
  PodFilter(const Nodes& nodes, const TopologyCounts& counts, const PendingPod& pod);

  /// A rule that holds for all nodes of the kind.
  ClusterReason rule_against(KindId kind) const {
    return by_kind_.empty() ? ClusterReason::kNone : by_kind_[index_of(kind)];
  }
  ClusterReason rule_against(const Host& host) const {
    if (const ClusterReason rule = rule_against(host.kind); rule != ClusterReason::kNone)
      return rule;
    for (const HostLimit& limit : host_limits_) {
      if (host.count(limit.counted) > limit.most) return limit.rule;
    }
    return ClusterReason::kNone;
  }
  template <class Place>
  bool admits(const Place& place) const {
    return rule_against(place) == ClusterReason::kNone;
  }

 private:
  struct HostLimit {
    PodSetId counted;
    int most;
    ClusterReason rule;
  };

  template <class Breaks>
  void forbid(const Nodes& nodes, ClusterReason rule, Breaks breaks);

  /// Empty if the pod has no such rules.
  boost::container::small_vector<ClusterReason, 32> by_kind_;
  boost::container::small_vector<HostLimit, 4> host_limits_;
};

}  // namespace fleetsim::kube
