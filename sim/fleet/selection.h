#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "sim/fleet/group.h"

namespace fleetsim::fleet {

// Which members, and which subnet, an operator's request is about.

/// The oldest that qualify, or those named. None if there are too few.
std::optional<std::vector<MemberId>> select_members(const Group& group,
                                                    const InstanceSelection& selection,
                                                    std::optional<ZoneId> zone,
                                                    const std::function<bool(State)>& qualifies);

/// Whether a member has one of the selection's names.
bool has_namesake(const Group& group, const InstanceSelection& selection);

/// The first of the group's subnets that is up, with a free address if any has one.
std::optional<SubnetId> subnet_to_attach_in(const Group& group, std::optional<ZoneId> zone);

}  // namespace fleetsim::fleet
