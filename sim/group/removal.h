#pragma once

#include <optional>

#include "sim/group/group_state.h"

namespace fleetsim {

inline constexpr ZoneSet kAllZones = ~ZoneSet{};

struct RemovalQuery {
  /// The size that the group is heading for, which sets the on-demand share.
  int final_size = 0;
  int weight_max = kUnlimited;
  ZoneSet zones = kAllZones;
  /// Only instances that the group launched into this market.
  std::optional<Market> market;
};

/// The next instance to go: filters narrow the candidates by zone policy, then by each removal
/// policy, and a lot breaks the last tie. None if there is no candidate.
std::optional<MemberId> pick_removal(const GroupState& group, const RemovalQuery& query);

}  // namespace fleetsim
