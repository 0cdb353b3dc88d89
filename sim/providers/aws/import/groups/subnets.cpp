// A group's subnets, or its zones.

#include "sim/import/translation/subnets.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/document/json_text.h"
#include "sim/providers/aws/import/groups/groups.h"

namespace fleetsim::aws {

using import::GroupDraft;
using import::Resource;
using input::Node;

namespace {

import::SubnetUse subnet_use(const GroupDraft& group) {
  const Resource& resource = *group.resource;
  import::SubnetUse use{.links = entries_in(resource.values, "vpc_zone_identifier"),
                        .instances = group.members_of(import::kInstanceKind),
                        .is_spread = true};
  if (use.instances.empty() && !resource.is_new())
    use.unlisted_instances = import::number_at(resource.values, "desired_capacity").value_or(0);
  std::erase_if(use.instances, [](const Resource* each) { return is_leaving_group(*each); });
  return use;
}

}  // namespace

void count_subnet_addresses(import::Translation& translation) {
  import::count_addresses_in_use(translation, subnet_use);
}

void translate_subnets(import::Translation& translation, GroupDraft& group) {
  const Resource& resource = *group.resource;
  std::vector<std::string> zones;
  for (const Node& zone : import::entries_at(resource.values, "availability_zones")) {
    if (zone.is_text()) zones.push_back(zone.text);
  }
  std::ranges::sort(zones);

  const std::span<const Node> links = entries_in(resource.values, "vpc_zone_identifier");
  // A list that is unknown as a whole does not even have a length.
  const bool is_list_unknown =
      links.size() == 1 && import::is_unknown(links[0]) && !links[0].key.empty();
  if (!links.empty() && !is_list_unknown) {
    Node names = import::declare_subnets(translation, group, links, zones);
    for (const char* argument : {"vpc_zone_identifier", "vpc_zone_identifiers"})
      translation.report_guessed_link(resource, argument, group.path_of("vpc_zone_identifier"),
                                      input::to_json(names));
    group.node.put("vpc_zone_identifier", std::move(names));
    return;
  }
  if (zones.empty()) {
    zones = {"zone-1", "zone-2", "zone-3"};
    translation.draft.guess(
        resource, group.path_of("zones"),
        "its subnets are not in these files, so it is taken to have three zones",
        R"(["zone-1","zone-2"])");
  } else if (is_list_unknown && !resource.is_new() && !resource.is_edited("availability_zones")) {
    translation.draft.guess(
        resource, group.path_of("zones"),
        fmt::format("its subnets are known only after apply, so it is taken to stay in {}",
                    input::list_names(input::names_in(zones))),
        R"(["ZONE"])");
  }
  for (const std::string& zone : zones) {
    import::add_zone(translation, zone);
    import::append_to(group.node, "zones", Node::of(zone));
  }
}

std::vector<std::string> planned_zones(import::Draft& draft, const GroupDraft& group) {
  std::set<std::string> zones;
  for (const Node& zone : group.node.items("zones")) zones.insert(zone.text);
  for (const Node& name : group.node.items("vpc_zone_identifier")) {
    const Node* subnet = import::value_at(draft.cloud(), "subnets").find(name.text);
    zones.insert(import::text_at(present(subnet), "zone"));
  }
  return {zones.begin(), zones.end()};
}

std::vector<std::string> former_zones(import::Draft& draft, const import::Translation& earlier,
                                      const GroupDraft& group) {
  const Resource& resource = *group.resource;
  if (std::ranges::none_of(
          words("vpc_zone_identifier", "vpc_zone_identifiers", "availability_zones"),
          [&](std::string_view argument) { return resource.is_edited(argument); }))
    return planned_zones(draft, group);

  const Node& values = resource.former_values();
  std::set<std::string> zones;
  for (const Node& link : entries_in(values, "vpc_zone_identifier"))
    zones.insert(import::zone_of(earlier, earlier.find(import::kSubnetKind, link)));
  if (zones.empty() || zones.contains("")) {
    // A state also holds the zones that the service has worked out from the subnets.
    zones.clear();
    for (const Node& zone : import::entries_at(values, "availability_zones")) {
      if (zone.is_text()) zones.insert(zone.text);
    }
  }
  if (!zones.empty()) return {zones.begin(), zones.end()};
  draft.warn(WarningCode::kImportGuess, resource, group.path_of("instances"),
             "its zones before the plan are not in these files, so its instances are taken to be "
             "in those that it has after it",
             "give the output of `aws autoscaling describe-auto-scaling-groups` too");
  return planned_zones(draft, group);
}

}  // namespace fleetsim::aws
