#include "sim/fleet/selection.h"

#include <algorithm>

namespace fleetsim::fleet {
namespace {

bool is_named(const InstanceSelection& selection, InstanceName name) {
  return std::ranges::find(selection.names, name) != selection.names.end();
}

}  // namespace

std::optional<std::vector<MemberId>> select_members(const Group& group,
                                                    const InstanceSelection& selection,
                                                    std::optional<ZoneId> zone,
                                                    const std::function<bool(State)>& qualifies) {
  const Fleet& fleet = group.fleet;
  std::vector<MemberId> members = fleet.oldest_first();
  std::erase_if(members, [&](MemberId id) {
    const ZoneId own = fleet.cohort_of(id).labels.zone;
    return fleet[id].role != Role::kRegular || !qualifies(fleet[id].state) ||
           zone.value_or(own) != own ||
           (!selection.names.empty() && !is_named(selection, fleet[id].name));
  });
  const auto wanted = static_cast<std::size_t>(selection.count_among(members.size()));
  if (members.size() < wanted || wanted == 0) return std::nullopt;
  members.resize(wanted);
  return members;
}

bool has_namesake(const Group& group, const InstanceSelection& selection) {
  return std::ranges::any_of(group.fleet.oldest_first(), [&](MemberId id) {
    return is_named(selection, group.fleet[id].name);
  });
}

std::optional<SubnetId> subnet_to_attach_in(const Group& group, std::optional<ZoneId> zone) {
  std::optional<SubnetId> full;
  for (const SubnetId id : group.settings().subnets) {
    const ZoneId own = group.world.scenario.cloud.subnets[id].zone;
    if (zone.value_or(own) != own || group.cloud.is_down(own)) continue;
    if (group.cloud.has_address(id)) return id;
    if (!full) full = id;
  }
  return full;
}

}  // namespace fleetsim::fleet
