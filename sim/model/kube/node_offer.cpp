#include "sim/model/kube/node_offer.h"

#include <algorithm>
#include <cmath>

#include "sim/base/check.h"
#include "sim/model/kube/node_labels.h"

namespace fleetsim::inline model {
namespace {

constexpr int kMillicoresPerCore = 1000;

/// `labels` has an entry for each kind of node that is in question.
PodFit fit_of(const PodSpec& pod, std::span<const Labels> labels, const NodeTemplate& node) {
  PodFit fit{.is_selected = std::ranges::all_of(
                 labels, [&](const Labels& each) { return pod.selects(each); })};
  for (const Taint& taint : node.taints) {
    if (pod.toleration_of(taint) != nullptr) continue;
    if (prevents_scheduling(taint.effect)) fit.is_tolerated = false;
    if (discourages_scheduling(taint.effect)) fit.is_last_resort = true;
    if (evicts(taint.effect)) fit.is_evicted = true;
  }
  fit.is_tolerated = fit.is_tolerated && !node.unschedulable;
  fit.is_schedulable = fit.is_selected && fit.is_tolerated;
  return fit;
}

/// The labels that all the nodes share are enough for a selector. An affinity such as "in zone a or
/// b" can hold for each node although they share no zone, so it needs those of every kind of node.
std::vector<Labels> labels_to_test(const ScenarioSpec& scenario, GroupId pool, const Labels& own,
                                   std::span<const TypeId> types, std::span<const ZoneId> zones) {
  const ClusterSpec& cluster = scenario.cluster;
  const bool needs_each = !cluster.named_daemon_sets.empty() ||
                          std::ranges::any_of(cluster.workloads, [](const Workload& each) {
                            return !each.node_affinity.empty();
                          });
  if (!needs_each || types.empty() || zones.empty())
    return {labels_of_node(scenario, pool, own, types, zones)};
  std::vector<Labels> all;
  for (const TypeId& type : types) {
    for (const ZoneId& zone : zones)
      all.push_back(labels_of_node(scenario, pool, own, {&type, 1}, {&zone, 1}));
  }
  return all;
}

/// POD-14: a DaemonSet runs on the nodes that it selects, whether or not they are cordoned.
Resources daemon_sets_on(const ClusterSpec& cluster, std::span<const Labels> labels,
                         const NodeTemplate& node) {
  Resources sum = node.daemon_sets.value_or(cluster.daemon_sets);
  for (const PodSpec& pod : cluster.named_daemon_sets) {
    const auto repels = [&](const Taint& taint) {
      return prevents_scheduling(taint.effect) && pod.toleration_of(taint) == nullptr;
    };
    if (std::ranges::any_of(labels, [&](const Labels& each) { return pod.selects(each); }) &&
        std::ranges::none_of(node.taints, repels))
      sum = sum + pod.requests;
  }
  return sum;
}

}  // namespace

NodeTemplate node_template_of(const ScenarioSpec& scenario, const NodePoolSettings& pool) {
  NodeTemplate node = pool.node;
  present(scenario.provider->kubernetes).complete_template(pool, node);
  return node;
}

std::vector<NodePoolSettings> settings_over_time(const ScenarioSpec& scenario, GroupId id) {
  std::vector<NodePoolSettings> all{present(scenario.groups[id].node_pool)};
  for (const TimelineEntry& entry : scenario.timeline) {
    const auto* change = std::get_if<GroupChange>(&entry.detail);
    if (change != nullptr && entry.group == id)
      change->node_pool.apply_to(all.emplace_back(NodePoolSettings(all.back())));
  }
  return all;
}

Resources allocatable_of(const Resources& capacity, const Kubelet& kubelet,
                         const Reservations& defaults) {
  const auto reserved = [&](const Kubelet::Reservation& given, const Resources& standard) {
    return Resources{.millicores = given.millicores ? given.millicores->of(capacity.millicores)
                                                    : standard.millicores,
                     .bytes = given.bytes ? given.bytes->of(capacity.bytes) : standard.bytes};
  };
  const Resources eviction{.bytes = kubelet.eviction_bytes
                                        ? kubelet.eviction_bytes->of(capacity.bytes)
                                        : defaults.eviction_bytes};
  return capacity - reserved(kubelet.kube_reserved, defaults.kube) -
         reserved(kubelet.system_reserved, defaults.system) - eviction;
}

Resources capacity_of(const KubernetesRules& rules, const InstanceType& type,
                      const ClusterSpec& cluster, const Kubelet& kubelet, double memory_overhead) {
  return {.millicores = std::llround(type.vcpus * kMillicoresPerCore),
          .bytes = std::llround(type.memory_gib * (1 - memory_overhead) * kGibibyte),
          .gpus = type.gpus,
          .pods = kubelet.max_pods.value_or(rules.default_max_pods(type, cluster))};
}

NodeOffer offer_of(const ScenarioSpec& scenario, GroupId pool, const NodeTemplate& node,
                   std::span<const TypeId> types, std::span<const ZoneId> zones,
                   const Assumptions& assume) {
  const ClusterSpec& cluster = scenario.cluster;
  const KubernetesRules& rules = present(scenario.provider->kubernetes);
  const int minor_version = node.minor_version.value_or(cluster.minor_version);
  NodeOffer offer;
  for (const TypeId& type : types) {
    const InstanceType& facts = scenario.cloud.types[type];
    // Without pods, memory matters to no result, so none should list the assumption.
    const double overhead =
        cluster.workloads.empty() ? 0 : rules.memory_overhead(facts.memory_gib, assume);
    const Resources capacity = capacity_of(rules, facts, cluster, node.kubelet, overhead);
    const Resources allocatable =
        allocatable_of(capacity, node.kubelet, rules.default_reservations(capacity, minor_version));
    const bool is_first = &type == types.data();
    offer.capacity = is_first ? capacity : offer.capacity.least_with(capacity);
    offer.allocatable = is_first ? allocatable : offer.allocatable.least_with(allocatable);
  }
  const std::vector<Labels> labels = labels_to_test(scenario, pool, node.labels, types, zones);
  offer.room = offer.allocatable - daemon_sets_on(cluster, labels, node);
  for (const Workload& workload : cluster.workloads) offer.fits.add(fit_of(workload, labels, node));
  return offer;
}

Duration not_ready_stay_time(const Workload& workload) {
  // Kubernetes gives this toleration to every pod that has none of its own.
  constexpr Duration kDefaultStayTime = 5 * kMinute;
  const Toleration* own =
      workload.toleration_of({.key = kNotReadyTaint, .effect = TaintEffect::kNoExecute});
  return own != nullptr ? own->stay_time : kDefaultStayTime;
}

}  // namespace fleetsim::inline model
