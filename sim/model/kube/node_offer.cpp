#include "sim/model/kube/node_offer.h"

#include <algorithm>
#include <cmath>

#include "sim/model/kube/node_labels.h"

namespace fleetsim {
namespace {

constexpr int kLeanReservationsFrom = 28;
constexpr std::int64_t kCore = 1000;
constexpr std::int64_t kBeyond = std::int64_t{1} << 60U;

struct Tier {
  std::int64_t up_to;
  std::int64_t basis_points;
};

/// Each tier's part is rounded down to a whole `unit`.
std::int64_t tiered(std::int64_t amount, std::initializer_list<Tier> tiers, std::int64_t unit) {
  std::int64_t sum = 0;
  std::int64_t from = 0;
  for (const Tier& tier : tiers) {
    sum += std::max<std::int64_t>(0, std::min(amount, tier.up_to) - from) * tier.basis_points /
           10'000 / unit * unit;
    from = tier.up_to;
  }
  return sum;
}

int default_max_pods(const InstanceType& type, const ClusterSpec& cluster) {
  constexpr int kHostNetworkPods = 3;
  if (cluster.network == Network::kFlannel) return 1 << (32 - cluster.node_cidr_mask);
  return cluster.network == Network::kTerway ? (type.enis - 1) * type.ips_per_eni + kHostNetworkPods
                                             : type.enis - 1;
}

Welcome welcome_of(const Workload& workload, const Labels& labels,
                   const std::vector<Taint>& taints) {
  Welcome welcome =
      std::ranges::includes(labels, workload.node_selector) ? Welcome::kYes : Welcome::kStayOnly;
  for (const Taint& taint : taints) {
    if (std::ranges::any_of(workload.tolerations,
                            [&](const Toleration& toleration) { return toleration.covers(taint); }))
      continue;
    constexpr std::array kByEffect{Welcome::kStayOnly, Welcome::kEvict, Welcome::kReluctant};
    welcome = std::max(welcome, kByEffect[index_of(taint.effect)]);
  }
  return welcome;
}

}  // namespace

Resources default_reservation(const Resources& capacity, int minor_version) {
  if (minor_version >= kLeanReservationsFrom) {
    return {
        .millicores = tiered(capacity.millicores,
                             {{kCore, 600}, {2 * kCore, 100}, {4 * kCore, 50}, {kBeyond, 25}}, 1),
        .bytes = std::min((11 * capacity.pods + 255) * kMebibyte, capacity.bytes / 4)};
  }
  return {
      .millicores =
          100 + tiered(capacity.millicores,
                       {{4 * kCore, 0}, {64 * kCore, 250}, {128 * kCore, 125}, {kBeyond, 50}}, 1),
      .bytes = tiered(capacity.bytes,
                      {{4 * kGibibyte, 2500},
                       {8 * kGibibyte, 2000},
                       {16 * kGibibyte, 1000},
                       {128 * kGibibyte, 600},
                       {kBeyond, 200}},
                      kMebibyte)};
}

Resources allocatable_of(const Resources& capacity, const Kubelet& kubelet, int minor_version) {
  const Resources both = default_reservation(capacity, minor_version);
  const Resources half{.millicores = both.millicores / 2, .bytes = both.bytes / 2};
  const auto reserved = [&](const Kubelet::Reservation& given, const Resources& standard) {
    return Resources{.millicores = given.millicores ? given.millicores->of(capacity.millicores)
                                                    : standard.millicores,
                     .bytes = given.bytes ? given.bytes->of(capacity.bytes) : standard.bytes};
  };
  const Resources eviction{.bytes = kubelet.eviction_bytes
                                        ? kubelet.eviction_bytes->of(capacity.bytes)
                                        : 300 * kMebibyte};
  return capacity - reserved(kubelet.kube_reserved, half) -
         reserved(kubelet.system_reserved, both - half) - eviction;
}

double memory_overhead_of(double memory_gib, const Assumptions& assume) {
  constexpr double kSmallGib = 8;
  constexpr double kLargeGib = 60;
  if (memory_gib <= kSmallGib) return assume.number(Assumption::kMemoryOverhead);
  const double large = assume.number(Assumption::kLargeMemoryOverhead);
  if (memory_gib >= kLargeGib) return large;
  const double small = assume.number(Assumption::kMemoryOverhead);
  if (small == large) return small;
  // The hidden amount, not its share, grows evenly: from 0.52 GiB of 8 to 1.2 GiB of 60.
  const double way = (memory_gib - kSmallGib) / (kLargeGib - kSmallGib);
  return std::lerp(small * kSmallGib, large * kLargeGib, way) / memory_gib;
}

Resources capacity_of(const InstanceType& type, const ClusterSpec& cluster, const Kubelet& kubelet,
                      double memory_overhead) {
  return {.millicores = std::llround(type.vcpus * kCore),
          .bytes = std::llround(type.memory_gib * (1 - memory_overhead) * kGibibyte),
          .gpus = type.gpus,
          .pods = kubelet.max_pods.value_or(default_max_pods(type, cluster))};
}

NodeOffer offer_of(const ScenarioSpec& scenario, GroupId pool, const NodeTemplate& node,
                   std::span<const TypeId> types, std::span<const ZoneId> zones,
                   const Assumptions& assume) {
  const ClusterSpec& cluster = scenario.cluster;
  NodeOffer offer;
  for (const TypeId& type : types) {
    const InstanceType& facts = scenario.cloud.types[type];
    // Without pods, memory matters to no result, so none should list the assumption.
    const double overhead =
        cluster.workloads.empty() ? 0 : memory_overhead_of(facts.memory_gib, assume);
    const Resources capacity = capacity_of(facts, cluster, node.kubelet, overhead);
    const Resources allocatable =
        allocatable_of(capacity, node.kubelet, node.minor_version.value_or(cluster.minor_version));
    const bool is_first = &type == types.data();
    offer.capacity = is_first ? capacity : offer.capacity.least_with(capacity);
    offer.allocatable = is_first ? allocatable : offer.allocatable.least_with(allocatable);
  }
  offer.room = offer.allocatable - node.daemon_sets.value_or(cluster.daemon_sets);

  const Labels labels = labels_of_node(scenario, pool, node.labels, types, zones);
  for (const Workload& workload : cluster.workloads) {
    offer.welcome.add(std::max(welcome_of(workload, labels, node.taints),
                               node.unschedulable ? Welcome::kStayOnly : Welcome::kYes));
  }
  return offer;
}

Duration patience_of(const Workload& workload) {
  const Taint not_ready{.key = "node.kubernetes.io/not-ready", .effect = TaintEffect::kNoExecute};
  const auto own = std::ranges::find_if(workload.tolerations, [&](const Toleration& toleration) {
    return toleration.covers(not_ready);
  });
  return own == workload.tolerations.end() ? 5 * kMinute : own->patience;
}

}  // namespace fleetsim
