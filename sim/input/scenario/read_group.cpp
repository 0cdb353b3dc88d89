// The parts of a group that every provider has.

#include <fmt/core.h>

#include <algorithm>

#include "sim/input/scenario/readers.h"

namespace fleetsim::input {

const Node& group_node(const Node& root, GroupId id) {
  const std::span<const Node> groups = root.items("groups");
  return index_of(id) < groups.size() ? groups[index_of(id)]
                                      : root.items("node_pools")[index_of(id) - groups.size()];
}

std::vector<SubnetId> all_zones(const CloudSpec& cloud) {
  std::vector<SubnetId> subnets;
  for (const ZoneId zone : cloud.zones.ids()) subnets.push_back(Context::whole_zone(zone));
  return subnets;
}

std::vector<SubnetId> read_subnet_list(const Context& context, const Node& list) {
  std::vector<SubnetId> subnets;
  for (const Node& name : list.children) {
    std::optional<SubnetId> id;
    if (list.key != "zones") {
      id = context.subnet(name);
    } else if (const std::optional<ZoneId> zone = context.zone(name)) {
      id = Context::whole_zone(*zone);
    }
    if (!id) continue;
    if (std::ranges::find(subnets, *id) != subnets.end()) {
      context.error(name, fmt::format("`{}` is listed twice", name.text), "remove one");
    }
    subnets.push_back(*id);
  }
  return subnets;
}

void read_max_lifetime(const Context& context, const Node& node, Patch<GroupSettings>& patch) {
  const Node* lifetime = node.get("max_instance_lifetime");
  if (lifetime == nullptr) return;
  const auto length = lifetime->as<Duration>();
  if (length > Duration{} && length < kDay)
    context.error(*lifetime, "`max_instance_lifetime` must be at least 86400 seconds",
                  "give 86400 or more, or 0 for none");
  patch.set(&GroupSettings::max_lifetime, length == Duration{} ? kNever : length);
}

void check_sizes(const Context& context, const Node& node, const GroupSettings& settings) {
  const bool has_bounds = node.find("min_size") != nullptr && node.find("max_size") != nullptr;
  if (has_bounds && settings.min_size > settings.max_size) {
    context.error(
        present(node.get("min_size")),
        fmt::format("`min_size` is {}, above `max_size`, {}", settings.min_size, settings.max_size),
        "lower the one or raise the other");
  } else if (has_bounds && !settings.has_valid_sizes()) {
    context.error(present(node.get("desired_capacity")),
                  "`desired_capacity` is outside the group's bounds",
                  fmt::format("give {} to {}, or move `min_size` or `max_size`", settings.min_size,
                              settings.max_size));
  }
}

}  // namespace fleetsim::input
