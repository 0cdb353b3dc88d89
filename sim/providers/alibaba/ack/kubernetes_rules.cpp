#include "sim/model/kube/kubernetes_rules.h"

#include <algorithm>
#include <cmath>

#include "sim/model/kube/node_labels.h"
#include "sim/providers/alibaba/ack/pool_settings.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/parts.h"

namespace fleetsim::alibaba {
namespace {

constexpr int kLeanReservationsFrom = 28;
constexpr std::int64_t kCore = 1000;
constexpr std::int64_t kBeyond = std::int64_t{1} << 60U;

struct Tier {
  std::int64_t up_to;
  std::int64_t basis_points;
};

/// Takes each tier's rate of the part of `amount` that falls in it, as an income tax does. Each
/// tier's result is rounded down to a whole `unit`.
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

/// POOL-11: what the kubelet and the system keep together.
Resources total_reservation(const Resources& capacity, int minor_version) {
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

class AckRules final : public KubernetesRules {
 public:
  /// POOL-13.
  int default_max_pods(const InstanceType& type, const ClusterSpec& cluster) const override {
    constexpr int kHostNetworkPods = 3;
    const OwnClusterSettings& own = own_settings(cluster);
    if (own.network == NetworkPlugin::kFlannel) return 1 << (32 - own.node_cidr_mask);
    if (own.network == NetworkPlugin::kTerwayExclusive) return type.enis - 1;
    return (type.enis - 1) * type.ips_per_eni + kHostNetworkPods;
  }

  std::optional<std::string_view> missing_field(const InstanceType& type,
                                                const ClusterSpec& cluster) const override {
    const NetworkPlugin network = own_settings(cluster).network;
    if (network != NetworkPlugin::kFlannel && type.enis == 0) return "enis";
    if (network == NetworkPlugin::kTerway && type.ips_per_eni == 0) return "ips_per_eni";
    return std::nullopt;
  }

  /// POOL-12.
  double memory_overhead(double memory_gib, const Assumptions& assume) const override {
    constexpr double kSmallGib = 8;
    constexpr double kLargeGib = 60;
    if (memory_gib <= kSmallGib) return assume.number(OwnAssumption::kMemoryOverhead);
    const double large = assume.number(OwnAssumption::kLargeMemoryOverhead);
    if (memory_gib >= kLargeGib) return large;
    const double small = assume.number(OwnAssumption::kMemoryOverhead);
    if (small == large) return small;
    // The hidden amount, not its share, grows evenly: from 0.52 GiB of 8 to 1.2 GiB of 60.
    const double way = (memory_gib - kSmallGib) / (kLargeGib - kSmallGib);
    return std::lerp(small * kSmallGib, large * kLargeGib, way) / memory_gib;
  }

  Reservations default_reservations(const Resources& capacity, int minor_version) const override {
    const Resources total = total_reservation(capacity, minor_version);
    const Resources half{.millicores = total.millicores / 2, .bytes = total.bytes / 2};
    return {.kube = half, .system = total - half, .eviction_bytes = 300 * kMebibyte};
  }

  /// In an Arm family, `y` (Yitian) or `r` (Ampere) follows the generation: g8y, ebmc8y, c6r, gn7r.
  bool is_arm(std::string_view type) const override {
    constexpr std::string_view kPrefix = "ecs.";
    if (!type.starts_with(kPrefix)) return false;
    const std::string_view family = type.substr(0, type.find_first_of(".-", kPrefix.size()));
    const std::size_t generation = family.find_last_of("0123456789");
    if (generation == std::string_view::npos) return false;
    const std::string_view suffix = family.substr(generation + 1);
    return suffix == "y" || suffix == "r";
  }

  /// A zone's name is its region's and a letter: cn-hangzhou-h, or ap-southeast-1a.
  std::optional<std::string> region_of(std::string_view zone) const override {
    if (std::ranges::count(zone, '-') < 2) return std::nullopt;
    zone.remove_suffix(1);
    if (zone.ends_with('-')) return std::string(zone.substr(0, zone.size() - 1));
    if (zone.back() >= '0' && zone.back() <= '9') return std::string(zone);
    return std::nullopt;
  }

  Labels labels_of_type(const InstanceType& type) const override {
    if (type.gpus == 0) return {};
    return {{"aliyun.accelerator/nvidia_count", std::to_string(type.gpus)}};
  }

  void complete_labels(const GroupSpec& pool, Labels& labels) const override {
    labels.emplace("alibabacloud.com/nodepool-id", pool.name);
    copy_label(labels, kZoneLabel, "topology.diskplugin.csi.alibabacloud.com/zone");
  }

  /// POOL-9.
  void complete_template(const NodePoolSettings& pool, NodeTemplate& node) const override {
    if (!is_lingjun(pool)) return;
    node.labels["alibabacloud.com/lingjun-worker"] = "true";
    node.taints.push_back({.key = "node-role.alibabacloud.com/lingjun"});
  }
};

}  // namespace

const KubernetesRules& kubernetes_rules() {
  static const AckRules rules;
  return rules;
}

}  // namespace fleetsim::alibaba
