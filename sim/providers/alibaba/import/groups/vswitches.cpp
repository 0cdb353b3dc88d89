// A group's vSwitches.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/import/translation/subnets.h"
#include "sim/input/document/json_text.h"
#include "sim/providers/alibaba/import/groups/groups.h"

namespace fleetsim::alibaba {

using import::GroupDraft;
using import::Resource;
using input::Node;

namespace {

/// How many instances a group starts with if none are listed.
double settled_count(const GroupDraft& group) {
  const Node& values = group.resource->values;
  double size = 0;
  for (const char* name : {"min_size", "desired_capacity", "desired_size", "node_count"}) {
    const bool is_off = import::is_zero(import::value_at(values, "enable_desired_capacity")) &&
                        import::same_name(name, "desired_capacity");
    if (!is_off) size = std::max(size, import::number_at(values, name).value_or(0));
  }
  if (group.live == nullptr) return size;
  // With weights, an instance counts as several units of capacity.
  const double capacity = import::number_at(group.live->values, "total_capacity").value_or(0);
  const double count =
      import::number_at(group.live->values, "total_instance_count").value_or(capacity);
  return capacity > 0 ? std::ceil(size * count / capacity) : size;
}

std::span<const Node> vswitch_links(const Resource& group) {
  const std::span<const Node> links = import::entries_at(group.values, "vswitch_ids");
  return links.empty() && group.is_from_api() ? import::entries_at(group.values, "vswitch_id")
                                              : links;
}

import::SubnetUse vswitch_use(const GroupDraft& group) {
  const Resource& resource = *group.resource;
  import::SubnetUse use{
      .links = vswitch_links(resource),
      .instances = group.members_of(import::kInstanceKind),
      .is_spread = import::is_word_at(resource.values, "multi_az_policy", "BALANCE") ||
                   import::is_true_at(resource.values, "az_balance")};
  if (use.instances.empty() && !resource.is_new()) use.unlisted_instances = settled_count(group);
  std::erase_if(use.instances, [](const Resource* instance) {
    return import::text_at(instance->values, "lifecycle_state").starts_with("Removing");
  });
  return use;
}

void warn_of_set_order(import::Translation& translation, const GroupDraft& group,
                       const Node& names) {
  const Resource& resource = *group.resource;
  const std::string policy = import::text_at(group.node, "multi_az_policy");
  const bool order_decides =
      policy.empty() || policy == "PRIORITY" ||
      (policy == "COMPOSABLE" && !import::is_true_at(group.node, "az_balance"));
  if (resource.kind != import::kGroupKind || resource.is_from_api() || names.children.size() < 2 ||
      !order_decides) {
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

void count_vswitch_addresses(import::Translation& translation) {
  import::count_addresses_in_use(translation, vswitch_use);
}

void translate_vswitches(import::Translation& translation, GroupDraft& group) {
  const Resource& resource = *group.resource;
  import::Draft& draft = translation.draft;
  const std::span<const Node> links = vswitch_links(resource);
  const Node& single = import::value_at(resource.values, "vswitch_id");
  if (links.empty()) {
    import::add_zone(translation, "zone-1");
    group.node.put("zones", input::list_of({Node::of("zone-1")}));
    draft.warn(import::is_unset(single) ? WarningCode::kImportGuess : WarningCode::kProviderSends,
               resource, group.path_of("zones"),
               fmt::format("{}, so the group is taken to have one zone",
                           import::is_unset(single) ? "it names no vSwitch"
                                                    : "the provider never sends `vswitch_id`"),
               "write `vswitch_ids`");
    return;
  }

  Node names = import::declare_subnets(translation, group, links);
  translation.report_guessed_link(resource, "vswitch_ids", group.path_of("vswitch_ids"),
                                  input::to_json(names));
  warn_of_set_order(translation, group, names);
  group.node.put("vswitch_ids", std::move(names));
}

}  // namespace fleetsim::alibaba
