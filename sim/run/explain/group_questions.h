#pragma once

#include "sim/run/explain/query.h"

namespace fleetsim {

/// One group at one moment.
struct GroupSnapshot {
  const GroupState& group;
  const RecentEvents& recent;
  double demand = 0;
};

/// What to look into, beside a shortfall.
struct Topics {
  bool load = true;
  bool refresh = true;
  bool zones = true;
  /// Why a node pool does not shrink.
  bool surplus = true;
};

/// How the group stands, and what last changed that.
Query standing_of(const GroupSnapshot& exhibit);

/// A query for each thing that is amiss: why the group is short, overloaded or uneven, and why its
/// refresh has not succeeded.
std::vector<Query> holdups_of(const GroupSnapshot& exhibit, Topics topics);

}  // namespace fleetsim
