#pragma once

#include <any>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/base/patch.h"
#include "sim/base/time.h"
#include "sim/model/kube/resources.h"
#include "sim/model/states.h"

namespace fleetsim::inline model {

using Labels = std::map<std::string, std::string>;

enum class TaintEffect : std::uint8_t { kNoSchedule, kNoExecute, kPreferNoSchedule };
constexpr auto names(TaintEffect) { return words("NoSchedule", "NoExecute", "PreferNoSchedule"); }

/// What each effect does to a pod that does not tolerate the taint.
constexpr bool prevents_scheduling(TaintEffect effect) {
  return is_any_of(effect, TaintEffect::kNoSchedule, TaintEffect::kNoExecute);
}
constexpr bool discourages_scheduling(TaintEffect effect) {
  return effect == TaintEffect::kPreferNoSchedule;
}
constexpr bool evicts(TaintEffect effect) { return effect == TaintEffect::kNoExecute; }

struct Taint {
  std::string key;
  std::string value;
  TaintEffect effect = TaintEffect::kNoSchedule;

  bool operator==(const Taint&) const = default;
};

/// The kubelet's configuration. Whatever is left out has the provider's default.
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
  /// A hash of the whole configuration, so that a change to a key that is not simulated shows too.
  std::uint64_t revision = 0;

  bool operator==(const Kubelet&) const = default;
};

/// The configuration that a pool gives to a node.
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

struct SizeRange {
  int min = 0;
  int max = 0;
};

/// The arguments of a node pool that are not its scaling group's, as far as every provider has
/// them.
struct NodePoolSettings {
  /// None while the pool is sized by hand.
  std::optional<SizeRange> autoscaling;
  /// The most nodes that the service allows in a pool.
  int size_limit = 0;
  /// Its machines exist from the start, and are never scaled or replaced.
  bool has_fixed_machines = false;
  /// What its new nodes get, before `KubernetesRules::complete_template` has added to it.
  NodeTemplate node;

  /// The rest, in a type that only the provider knows.
  std::any own;

  /// The bounds of its scaling group, when the pool is asked to have `size` nodes.
  SizeRange bounds_for(int size) const {
    return autoscaling.value_or(SizeRange{0, std::max(size, size_limit)});
  }
};

/// Adds to the patch a new value for one member of `NodePoolSettings::node`.
template <class Member, class Value>
void set_on_nodes(Patch<NodePoolSettings>& patch, Member NodeTemplate::*member, Value value) {
  patch.edit([member, kept = Member(std::move(value))](NodePoolSettings& pool) {
    pool.node.*member = kept;
  });
}

}  // namespace fleetsim::inline model
