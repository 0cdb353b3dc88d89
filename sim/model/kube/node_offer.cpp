#include "sim/model/kube/node_offer.h"

#include <algorithm>
#include <cmath>

#include "sim/base/check.h"
#include "sim/model/kube/node_labels.h"

namespace fleetsim::inline model {
namespace {

constexpr int kMillicoresPerCore = 1000;

PodFit fit_of(const Workload& workload, const Labels& labels, const NodeTemplate& node) {
  PodFit fit{.is_schedulable =
                 !node.unschedulable && std::ranges::includes(labels, workload.node_selector)};
  for (const Taint& taint : node.taints) {
    if (workload.toleration_of(taint) != nullptr) continue;
    if (prevents_scheduling(taint.effect)) fit.is_schedulable = false;
    if (discourages_scheduling(taint.effect)) fit.is_last_resort = true;
    if (evicts(taint.effect)) fit.is_evicted = true;
  }
  return fit;
}

}  // namespace

NodeTemplate node_template_of(const ScenarioSpec& scenario, const NodePoolSettings& pool) {
  NodeTemplate node = pool.node;
  present(scenario.provider->kubernetes).complete_template(pool, node);
  return node;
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
  offer.room = offer.allocatable - node.daemon_sets.value_or(cluster.daemon_sets);

  const Labels labels = labels_of_node(scenario, pool, node.labels, types, zones);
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
