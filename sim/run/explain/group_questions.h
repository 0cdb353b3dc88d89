#pragma once

#include "sim/fleet/controller.h"
#include "sim/run/explain/query.h"

namespace fleetsim::run {

/// One group at one moment.
struct GroupSnapshot {
  const fleet::GroupController& controller;
  const RecentEvents& recent;
  const traffic::Traffic& traffic;
};

/// What to look into, beside a shortfall.
struct Topics {
  bool load = true;
  /// The latency, even if it is no higher than usual.
  bool any_latency = false;
  bool jobs = true;
  bool refresh = true;
  bool zones = true;
  /// Why a node pool does not shrink.
  bool surplus = true;
};

/// How the group stands, and what last changed that.
Query standing_of(const GroupSnapshot& snapshot);

/// A query for each thing that is amiss: why the group is short or uneven, why its requests fail
/// or are slow, why its jobs wait, and why its refresh has not succeeded.
std::vector<Query> holdups_of(const GroupSnapshot& snapshot, Topics topics);

}  // namespace fleetsim::run
