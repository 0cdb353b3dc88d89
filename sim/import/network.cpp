// A group's vSwitches, and the zones that they lie in.

#include <fmt/core.h>

#include <algorithm>

#include "sim/import/terraform_configuration.h"
#include "sim/import/translation.h"
#include "sim/input/json_text.h"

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
      Concern::kSetOrder, resource, group.path_of("vswitch_ids"),
      fmt::format(
          "{} is taken to fill first, but `vswitch_ids` is a set, and the provider sends it "
          "in an order of its own",
          names.children[0].text),
      "once the ids are known, --set assumptions.set_order=provider_hash takes that order");
}

}  // namespace

void add_zone(Translation& translation, const std::string& zone) {
  if (!translation.zones.contains(zone) && translation.vswitches.insert(zone).second)
    declare_vswitch(translation, zone, object_of({{"zone", Node::of(zone)}}));
}

void translate_vswitches(Translation& translation, GroupDraft& group) {
  const Resource& resource = *group.resource;
  Draft& draft = translation.draft;
  std::span<const Node> links = entries_at(resource.values, "vswitch_ids");
  const Node& single = value_at(resource.values, "vswitch_id");
  if (links.empty() && resource.is_from_api()) links = entries_of(single);
  if (links.empty()) {
    add_zone(translation, "zone-1");
    group.node.put("zones", list_of({Node::of("zone-1")}));
    draft.warn(is_unset(single) ? Concern::kImportGuess : Concern::kProviderSends, resource,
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
    declare_vswitch(translation, name, std::move(declared));
  }
  translation.report_guessed_link(resource, "vswitch_ids", group.path_of("vswitch_ids"),
                                  to_json(names));
  warn_of_set_order(translation, group, names);
  group.node.put("vswitch_ids", std::move(names));
}

}  // namespace fleetsim
