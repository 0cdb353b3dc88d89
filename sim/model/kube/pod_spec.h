#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/model/ids.h"
#include "sim/model/kube/node_pool_spec.h"

namespace fleetsim::inline model {

/// The taint that Kubernetes puts on a node that is not Ready.
inline constexpr const char* kNotReadyTaint = "node.kubernetes.io/not-ready";
/// The topology key for which each node is a domain of its own.
inline constexpr const char* kHostnameLabel = "kubernetes.io/hostname";

struct Toleration {
  std::string key;                   // Empty for every key.
  std::optional<std::string> value;  // None for every value.
  std::optional<TaintEffect> effect;
  /// How long a pod stays on a node that is not Ready.
  Duration stay_time = kNever;

  bool covers(const Taint& taint) const {
    return (key.empty() || key == taint.key) && value.value_or(taint.value) == taint.value &&
           effect.value_or(taint.effect) == taint.effect;
  }
};

/// Kubernetes compares labels as 64-bit decimal integers, so `4.0` and `1e3` are none.
std::optional<std::int64_t> integer_in(const std::string& label);

/// One of the `matchExpressions` of a node affinity.
struct LabelRequirement {
  enum class Operator : std::uint8_t { kIn, kNotIn, kExists, kDoesNotExist, kGt, kLt };

  bool is_met_by(const Labels& labels) const;

  std::string key;
  Operator test{};
  std::vector<std::string> values;
};
constexpr auto names(LabelRequirement::Operator) {
  return words("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt");
}

/// What a pod asks of a node, whatever else runs there.
struct PodSpec {
  /// Whether a node with these labels meets `node_selector` and `node_affinity`.
  bool selects(const Labels& labels) const;
  /// The first of its tolerations that covers the taint, or null.
  const Toleration* toleration_of(const Taint& taint) const;

  std::string name;
  Resources requests;
  Labels node_selector;
  /// Unless it is empty, a node must meet every requirement of at least one entry.
  std::vector<std::vector<LabelRequirement>> node_affinity;
  std::vector<Toleration> tolerations;
};

/// The skews that the scheduler prefers for a pod that has no constraint.
inline constexpr int kDefaultHostSkew = 3;
inline constexpr int kDefaultZoneSkew = 5;

/// A topology spread constraint. A domain is the nodes that have one value of `key`.
struct SpreadConstraint {
  std::string key;
  /// Whose pods are counted, in ascending order.
  std::vector<WorkloadId> workloads;
  int max_skew = 1;
  /// `DoNotSchedule`, as against `ScheduleAnyway`.
  bool is_hard = true;
  int min_domains = 1;
  /// Whether nodes are left out that the pod does not select, or whose taints it does not tolerate.
  bool honors_affinity = true;
  bool honors_taints = false;

  /// Whether the scheduler would give it to a pod that has no constraint, so that it is no wish.
  bool is_default() const {
    return !is_hard && max_skew == (key == kHostnameLabel ? kDefaultHostSkew : kDefaultZoneSkew);
  }
};

/// Keeps a pod out of the domains that hold a pod of these workloads.
struct AntiAffinity {
  bool is_hard() const { return weight == 0; }

  std::string key;
  /// In ascending order.
  std::vector<WorkloadId> workloads;
  /// From 1 to 100 for a preference, and 0 for a requirement.
  int weight = 0;
};

}  // namespace fleetsim::inline model
