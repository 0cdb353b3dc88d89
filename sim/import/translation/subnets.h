#pragma once

#include "sim/import/translation/translation.h"

namespace fleetsim::import {

/// How a group's instances at time 0 lie in its subnets.
struct SubnetUse {
  std::span<const input::Node> links;
  /// The instances that the files list, and that the scenario starts with.
  std::vector<const Resource*> instances;
  /// How many instances it starts with in place of a list.
  double unlisted_instances = 0;
  /// Whether those are spread over its subnets. Otherwise they are all in the first.
  bool is_spread = false;
};

/// The zone of a subnet or an instance. It is empty if the files do not give it.
std::string zone_of(const Translation& translation, const Resource* resource);

/// Fills in `translation.addresses_in_use`, which `declare_subnets` needs.
void count_addresses_in_use(Translation& translation, SubnetUse (*use_by)(const GroupDraft&));

/// Declares the subnets that a group links to, guessing the zone of any that the files lack.
/// Returns the list of their names in the scenario. `group_zones` are those that the group reports.
input::Node declare_subnets(Translation& translation, const GroupDraft& group,
                            std::span<const input::Node> links,
                            std::span<const std::string> group_zones = {});

/// Makes a zone known although no subnet in the files lies in it.
void add_zone(Translation& translation, const std::string& zone);

}  // namespace fleetsim::import
