// A group's vSwitches, and the zones that they lie in.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/import/terraform/configuration.h"
#include "sim/import/translation/translation.h"
#include "sim/input/document/json_text.h"

namespace fleetsim {
namespace {

std::string zone_of(const Resource* vswitch) {
  if (vswitch == nullptr) return {};
  const std::string zone = text_at(vswitch->values, "zone_id");
  return zone.empty() ? text_at(vswitch->values, "availability_zone") : zone;
}

/// The zones that the group's instances run in, and that none of its known vSwitches explains.
std::vector<std::string> unexplained_zones(const Translation& translation, const GroupDraft& group,
                                           std::span<const Node> links) {
  std::set<std::string> zones;
  for (const Resource* instance : group.members_of(ResourceKind::kInstance))
    zones.insert(text_at(instance->values, "zone_id"));
  for (const Node& link : links)
    zones.erase(zone_of(translation.find(ResourceKind::kVSwitch, link)));
  zones.erase("");
  return {zones.rbegin(), zones.rend()};
}

void declare_vswitch(Translation& translation, const std::string& name, Node vswitch) {
  translation.zones.insert(text_at(vswitch, "zone"));
  vswitch.key = name;
  section(translation.draft.cloud(), "vswitches").children.push_back(std::move(vswitch));
}

/// The service counts the addresses that nothing holds. The scenario's own instances take theirs
/// from `free_addresses` too, so those are added.
void limit_addresses(Translation& translation, const Resource& vswitch, const std::string& name,
                     Node& declared) {
  constexpr const char* kCount = "available_ip_address_count";
  const Resource* live = translation.live(vswitch);
  std::optional<double> available =
      live != nullptr ? number_at(live->values, kCount) : std::nullopt;
  if (!available) available = number_at(vswitch.values, kCount);
  if (!available) return;
  const double in_use = translation.addresses_in_use[vswitch.id];
  declared.put("free_addresses", Node::of(*available + in_use));
  translation.draft.remark(
      path_to(path_to("cloud.vswitches", name), "free_addresses"),
      fmt::format("{} available, and {} held by the instances at time 0", *available, in_use));
}

/// How many instances a group starts with if none are listed.
double settled_count(const GroupDraft& group) {
  const Node& values = group.resource->values;
  double size = 0;
  for (const char* name : {"min_size", "desired_capacity", "desired_size", "node_count"}) {
    const bool is_off =
        is_zero(value_at(values, "enable_desired_capacity")) && same_name(name, "desired_capacity");
    if (!is_off) size = std::max(size, number_at(values, name).value_or(0));
  }
  if (group.live == nullptr) return size;
  // With weights, an instance counts as several units of capacity.
  const double capacity = number_at(group.live->values, "total_capacity").value_or(0);
  const double count = number_at(group.live->values, "total_instance_count").value_or(capacity);
  return capacity > 0 ? std::ceil(size * count / capacity) : size;
}

std::span<const Node> vswitch_links(const Resource& group) {
  const std::span<const Node> links = entries_at(group.values, "vswitch_ids");
  return links.empty() && group.is_from_api() ? entries_at(group.values, "vswitch_id") : links;
}

void count_addresses_of(const Translation& translation, const GroupDraft& group,
                        std::map<std::string, double>& counts) {
  const std::span<const Node> links = vswitch_links(*group.resource);
  const std::vector<const Resource*> instances = group.members_of(ResourceKind::kInstance);
  for (const Resource* instance : instances) {
    // The response does not name an instance's vSwitch, so it counts for the first in its zone.
    const auto link = std::ranges::find(
        links, text_at(instance->values, "zone_id"),
        [&](const Node& each) { return zone_of(translation.find(ResourceKind::kVSwitch, each)); });
    if (link != links.end() &&
        !text_at(instance->values, "lifecycle_state").starts_with("Removing"))
      ++counts[id_in(*link)];
  }
  if (!instances.empty() || links.empty() || group.resource->is_new()) return;
  const bool is_spread = is_word_at(group.resource->values, "multi_az_policy", "BALANCE") ||
                         is_true_at(group.resource->values, "az_balance");
  double left = settled_count(group);
  auto ways = static_cast<double>(is_spread ? links.size() : 1);
  for (const Node& link : links.first(is_spread ? links.size() : 1)) {
    const double share = std::ceil(left / ways--);
    counts[id_in(link)] += share;
    left -= share;
  }
}

void warn_of_set_order(Translation& translation, const GroupDraft& group, const Node& names) {
  const Resource& resource = *group.resource;
  const std::string policy = text_at(group.node, "multi_az_policy");
  const bool order_decides = policy.empty() || policy == "PRIORITY" ||
                             (policy == "COMPOSABLE" && !is_true_at(group.node, "az_balance"));
  if (resource.kind != ResourceKind::kGroup || resource.is_from_api() ||
      names.children.size() < 2 || !order_decides) {
    return;
  }
  translation.draft.warn(
      WarningCode::kSetOrder, resource, group.path_of("vswitch_ids"),
      fmt::format(
          "{} is taken to fill first, but `vswitch_ids` is a set, and the provider sends it "
          "in an order of its own",
          names.children[0].text),
      "once the ids are known, --set assumptions.set_order=provider_hash takes that order");
}

}  // namespace

std::map<std::string, double> count_addresses_in_use(const Inventory& inventory) {
  std::map<std::string, double> counts;
  const auto has_count = [](const Resource& each) {
    return each.kind == ResourceKind::kVSwitch &&
           number_at(each.values, "available_ip_address_count");
  };
  if (std::ranges::none_of(inventory.resources, has_count)) return counts;
  const ImportOptions options;
  Translation translation(inventory, options);
  gather_groups(translation);
  for (const GroupDraft& group : translation.groups) count_addresses_of(translation, group, counts);
  return counts;
}

void add_zone(Translation& translation, const std::string& zone) {
  if (!translation.zones.contains(zone) && translation.vswitches.insert(zone).second)
    declare_vswitch(translation, zone, object_of({{"zone", Node::of(zone)}}));
}

void translate_vswitches(Translation& translation, GroupDraft& group) {
  const Resource& resource = *group.resource;
  Draft& draft = translation.draft;
  const std::span<const Node> links = vswitch_links(resource);
  const Node& single = value_at(resource.values, "vswitch_id");
  if (links.empty()) {
    add_zone(translation, "zone-1");
    group.node.put("zones", list_of({Node::of("zone-1")}));
    draft.warn(is_unset(single) ? WarningCode::kImportGuess : WarningCode::kProviderSends, resource,
               group.path_of("zones"),
               fmt::format("{}, so the group is taken to have one zone",
                           is_unset(single) ? "it names no vSwitch"
                                            : "the provider never sends `vswitch_id`"),
               "write `vswitch_ids`");
    return;
  }

  std::vector<std::string> spare_zones = unexplained_zones(translation, group, links);
  Node names = Node::list();
  for (const Node& link : links) {
    const Resource* vswitch = translation.find(ResourceKind::kVSwitch, link);
    std::string name = vswitch == nullptr ? translation.printable_id(link, "vswitch") : vswitch->id;
    if (vswitch != nullptr && !vswitch->has_real_id())
      name = label_of_address(vswitch->scope, vswitch->name, vswitch->key);
    if (std::ranges::count(names.children, name, &Node::text) > 0) continue;
    names.children.push_back(Node::of(name));
    if (!translation.vswitches.insert(name).second) continue;

    std::string zone = zone_of(vswitch);
    if (zone.empty()) {
      zone =
          spare_zones.empty() ? fmt::format("zone-{}", names.children.size()) : spare_zones.back();
      if (!spare_zones.empty()) spare_zones.pop_back();
      draft.guess(
          resource, path_to(path_to("cloud.vswitches", name), "zone"),
          fmt::format("the zone of {} is not in these files, and is taken to be {}", name, zone),
          "ZONE");
    }
    Node declared = object_of({{"zone", Node::of(zone)}});
    if (vswitch != nullptr && !text_at(vswitch->values, "cidr_block").empty())
      declared.put("cidr_block", Node::of(text_at(vswitch->values, "cidr_block")));
    if (vswitch != nullptr) limit_addresses(translation, *vswitch, name, declared);
    declare_vswitch(translation, name, std::move(declared));
  }
  translation.report_guessed_link(resource, "vswitch_ids", group.path_of("vswitch_ids"),
                                  to_json(names));
  warn_of_set_order(translation, group, names);
  group.node.put("vswitch_ids", std::move(names));
}

}  // namespace fleetsim
