#include "sim/model/kube/node_labels.h"

#include <algorithm>

namespace fleetsim {
namespace {

constexpr const char* kArchitecture = "kubernetes.io/arch";
constexpr const char* kSystem = "kubernetes.io/os";
constexpr const char* kInstanceType = "node.kubernetes.io/instance-type";
constexpr const char* kRegion = "topology.kubernetes.io/region";
constexpr const char* kZone = "topology.kubernetes.io/zone";

/// Further names that ACK gives the same values under. Older charts still select the beta ones.
constexpr auto kLabelAliases = std::to_array<std::pair<const char*, const char*>>({
    {kArchitecture, "beta.kubernetes.io/arch"},
    {kSystem, "beta.kubernetes.io/os"},
    {kInstanceType, "beta.kubernetes.io/instance-type"},
    {kRegion, "failure-domain.beta.kubernetes.io/region"},
    {kZone, "failure-domain.beta.kubernetes.io/zone"},
    {kZone, "topology.diskplugin.csi.alibabacloud.com/zone"},
});

/// A zone is its region and a letter: cn-hangzhou-h, or ap-southeast-1a. Empty for other names.
std::string region_of(std::string_view zone) {
  if (std::ranges::count(zone, '-') < 2) return "";
  zone.remove_suffix(1);
  if (zone.ends_with('-')) return std::string(zone.substr(0, zone.size() - 1));
  return zone.back() >= '0' && zone.back() <= '9' ? std::string(zone) : "";
}

/// Adds the label if all `items` give it the same value, and that is not empty.
template <class Item, class Value>
void add_if_shared(Labels& labels, const char* key, std::span<const Item> items, Value value_of) {
  if (items.empty()) return;
  const std::string value = value_of(items.front());
  if (!value.empty() &&
      std::ranges::all_of(items, [&](Item item) { return value_of(item) == value; })) {
    labels.emplace(key, value);
  }
}

}  // namespace

/// In an Arm family, `y` (Yitian) or `r` (Ampere) follows the generation: g8y, ebmc8y, c6r, gn7r.
bool is_arm(std::string_view type) {
  constexpr std::string_view kPrefix = "ecs.";
  if (!type.starts_with(kPrefix)) return false;
  const std::string_view family = type.substr(0, type.find_first_of(".-", kPrefix.size()));
  const std::size_t generation = family.find_last_of("0123456789");
  if (generation == std::string_view::npos) return false;
  const std::string_view suffix = family.substr(generation + 1);
  return suffix == "y" || suffix == "r";
}

Labels labels_of_node(const ScenarioSpec& scenario, GroupId pool, Labels own,
                      std::span<const TypeId> types, std::span<const ZoneId> zones) {
  const CloudSpec& cloud = scenario.cloud;
  Labels labels = std::move(own);
  labels.emplace("alibabacloud.com/nodepool-id", scenario.groups[pool].name);
  labels.emplace(kSystem, "linux");
  add_if_shared(labels, kZone, zones, [&](ZoneId zone) { return cloud.zones[zone]; });
  add_if_shared(labels, kRegion, zones, [&](ZoneId zone) { return region_of(cloud.zones[zone]); });
  add_if_shared(labels, kInstanceType, types, [&](TypeId type) { return cloud.types[type].name; });
  add_if_shared(labels, kArchitecture, types,
                [&](TypeId type) { return is_arm(cloud.types[type].name) ? "arm64" : "amd64"; });
  add_if_shared(labels, "aliyun.accelerator/nvidia_count", types, [&](TypeId type) {
    return cloud.types[type].gpus > 0 ? std::to_string(cloud.types[type].gpus) : "";
  });
  for (const auto& [key, alias] : kLabelAliases) {
    if (const auto label = labels.find(key); label != labels.end())
      labels.emplace(alias, label->second);
  }
  return labels;
}

}  // namespace fleetsim
