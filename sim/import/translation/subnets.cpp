#include "sim/import/translation/subnets.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/import/inventory/address.h"
#include "sim/import/translation/groups.h"

namespace fleetsim::import {

using input::Node;

namespace {

constexpr std::string_view kAvailableAddresses = "available_ip_address_count";

std::string path_in_subnet(const Translation& translation, const std::string& name,
                           std::string_view field) {
  return input::path_to(
      input::path_to(input::path_to("cloud", translation.terms.subnets_field), name), field);
}

/// The zones that the group reports or its instances run in, and that none of its known subnets
/// explains.
std::vector<std::string> unexplained_zones(const Translation& translation, const GroupDraft& group,
                                           std::span<const Node> links,
                                           std::span<const std::string> group_zones) {
  std::set<std::string> zones(group_zones.begin(), group_zones.end());
  for (const Resource* instance : group.members_of(kInstanceKind))
    zones.insert(zone_of(translation, instance));
  for (const Node& link : links)
    zones.erase(zone_of(translation, translation.find(kSubnetKind, link)));
  zones.erase("");
  return {zones.rbegin(), zones.rend()};
}

void declare_subnet(Translation& translation, const std::string& name, Node subnet) {
  translation.zones.insert(text_at(subnet, "zone"));
  subnet.key = name;
  section(translation.draft.cloud(), translation.terms.subnets_field)
      .children.push_back(std::move(subnet));
}

/// The service counts the addresses that nothing holds. The scenario's own instances take theirs
/// from `free_addresses` too, so those are added.
void limit_addresses(Translation& translation, const Resource& subnet, const std::string& name,
                     Node& declared) {
  const Resource* live = translation.live(subnet);
  std::optional<double> available =
      live != nullptr ? number_at(live->values, kAvailableAddresses) : std::nullopt;
  if (!available) available = number_at(subnet.values, kAvailableAddresses);
  if (!available) return;
  const double in_use = translation.addresses_in_use[subnet.id];
  declared.put("free_addresses", Node::of(*available + in_use));
  translation.draft.remark(
      path_in_subnet(translation, name, "free_addresses"),
      fmt::format("{} available, and {} held by the instances at time 0", *available, in_use));
}

void count_addresses_of(const Translation& translation, const SubnetUse& use,
                        std::map<std::string, double>& counts) {
  for (const Resource* instance : use.instances) {
    // A response does not name an instance's subnet, so it counts for the first in its zone.
    const auto link =
        std::ranges::find(use.links, zone_of(translation, instance), [&](const Node& each) {
          return zone_of(translation, translation.find(kSubnetKind, each));
        });
    if (link != use.links.end()) ++counts[id_in(*link)];
  }
  if (use.links.empty()) return;
  const std::span<const Node> filled = use.is_spread ? use.links : use.links.first(1);
  double left = use.unlisted_instances;
  auto ways = static_cast<double>(filled.size());
  for (const Node& link : filled) {
    const double share = std::ceil(left / ways--);
    counts[id_in(link)] += share;
    left -= share;
  }
}

}  // namespace

std::string zone_of(const Translation& translation, const Resource* resource) {
  if (resource == nullptr) return {};
  for (const std::string_view argument : translation.schema.zone_arguments) {
    if (std::string zone = text_at(resource->values, argument); !zone.empty()) return zone;
  }
  return {};
}

void count_addresses_in_use(Translation& translation, SubnetUse (*use_by)(const GroupDraft&)) {
  const auto has_count = [](const Resource& each) {
    return each.kind == kSubnetKind && number_at(each.values, kAvailableAddresses);
  };
  if (std::ranges::none_of(translation.running.resources, has_count)) return;
  // The service counted the free addresses before the plan, whatever the plan goes on to launch.
  Translation earlier(translation.translator, translation.running, translation.running,
                      translation.options);
  gather_groups(earlier);
  for (const GroupDraft& group : earlier.groups)
    count_addresses_of(earlier, use_by(group), translation.addresses_in_use);
}

void add_zone(Translation& translation, const std::string& zone) {
  if (!translation.zones.contains(zone) && translation.subnets.insert(zone).second)
    declare_subnet(translation, zone, input::object_of({{"zone", Node::of(zone)}}));
}

Node declare_subnets(Translation& translation, const GroupDraft& group, std::span<const Node> links,
                     std::span<const std::string> group_zones) {
  std::vector<std::string> spare_zones = unexplained_zones(translation, group, links, group_zones);
  Node names = Node::list();
  for (const Node& link : links) {
    const Resource* subnet = translation.find(kSubnetKind, link);
    std::string name = subnet == nullptr
                           ? translation.printable_id(link, translation.terms.subnet_stand_in)
                           : subnet->id;
    if (subnet != nullptr && !subnet->has_real_id())
      name = label_of_address(subnet->scope, subnet->name, subnet->key);
    if (std::ranges::count(names.children, name, &Node::text) > 0) continue;
    names.children.push_back(Node::of(name));
    if (!translation.subnets.insert(name).second) continue;

    std::string zone = zone_of(translation, subnet);
    if (zone.empty()) {
      // With more subnets than zones, some share one.
      if (spare_zones.empty()) spare_zones.assign(group_zones.rbegin(), group_zones.rend());
      zone =
          spare_zones.empty() ? fmt::format("zone-{}", names.children.size()) : spare_zones.back();
      if (!spare_zones.empty()) spare_zones.pop_back();
      translation.draft.guess(
          *group.resource, path_in_subnet(translation, name, "zone"),
          fmt::format("the zone of {} is not in these files, and is taken to be {}", name, zone),
          "ZONE");
    }
    Node declared = input::object_of({{"zone", Node::of(zone)}});
    if (subnet != nullptr && !text_at(subnet->values, "cidr_block").empty())
      declared.put("cidr_block", Node::of(text_at(subnet->values, "cidr_block")));
    if (subnet != nullptr) limit_addresses(translation, *subnet, name, declared);
    declare_subnet(translation, name, std::move(declared));
  }
  return names;
}

}  // namespace fleetsim::import
