// A group's subnets, or its zones.

#include "sim/import/translation/subnets.h"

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
  }
  for (const std::string& zone : zones) {
    import::add_zone(translation, zone);
    import::append_to(group.node, "zones", Node::of(zone));
  }
}

}  // namespace fleetsim::aws
