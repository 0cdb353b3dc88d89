#include "sim/model/kube/node_labels.h"

#include <algorithm>
#include <iterator>

#include "sim/base/check.h"
#include "sim/model/kube/kubernetes_rules.h"

namespace fleetsim::inline model {
namespace {

/// Kubernetes publishes each value under a deprecated name too, which older charts still select.
constexpr auto kDeprecatedLabels = std::to_array<std::pair<const char*, const char*>>({
    {kArchitectureLabel, "beta.kubernetes.io/arch"},
    {kOsLabel, "beta.kubernetes.io/os"},
    {kInstanceTypeLabel, "beta.kubernetes.io/instance-type"},
    {kRegionLabel, "failure-domain.beta.kubernetes.io/region"},
    {kZoneLabel, "failure-domain.beta.kubernetes.io/zone"},
});

Labels labels_of_zone(const KubernetesRules& rules, const std::string& zone) {
  Labels labels{{kZoneLabel, zone}};
  if (const std::optional<std::string> region = rules.region_of(zone))
    labels.emplace(kRegionLabel, *region);
  return labels;
}

Labels labels_of_type(const KubernetesRules& rules, const InstanceType& type) {
  Labels labels = rules.labels_of_type(type);
  labels.emplace(kInstanceTypeLabel, type.name);
  labels.emplace(kArchitectureLabel, rules.is_arm(type.name) ? "arm64" : "amd64");
  return labels;
}

/// The labels that every one of `items` has, with the same value.
template <class Item, class LabelsOf>
Labels common_labels(std::span<const Item> items, LabelsOf labels_of) {
  if (items.empty()) return {};
  Labels common = labels_of(items.front());
  for (const Item item : items.subspan(1)) {
    Labels both;
    std::ranges::set_intersection(common, labels_of(item), std::inserter(both, both.end()));
    common = std::move(both);
  }
  return common;
}

}  // namespace

void copy_label(Labels& labels, const std::string& key, const std::string& alias) {
  if (const auto label = labels.find(key); label != labels.end())
    labels.emplace(alias, label->second);
}

Labels labels_of_node(const ScenarioSpec& scenario, GroupId pool, Labels own,
                      std::span<const TypeId> types, std::span<const ZoneId> zones) {
  const CloudSpec& cloud = scenario.cloud;
  const KubernetesRules& rules = present(scenario.provider->kubernetes);
  Labels labels = std::move(own);
  labels.emplace(kOsLabel, "linux");
  labels.merge(
      common_labels(zones, [&](ZoneId zone) { return labels_of_zone(rules, cloud.zones[zone]); }));
  labels.merge(
      common_labels(types, [&](TypeId type) { return labels_of_type(rules, cloud.types[type]); }));
  for (const auto& [key, alias] : kDeprecatedLabels) copy_label(labels, key, alias);
  rules.complete_labels(scenario.groups[pool], labels);
  return labels;
}

}  // namespace fleetsim::inline model
