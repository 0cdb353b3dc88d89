#pragma once

#include <set>
#include <vector>

#include "sim/model/spec/scenario_spec.h"

namespace fleetsim::input {

/// All that one group may come to be, over the whole timeline.
struct Reach {
  /// Its settings at time 0, then after each `set` as written.
  std::vector<GroupSettings> settings;
  /// Every configuration that its instances have, or that it may launch from.
  std::vector<Configuration> sources;
  ZoneSet zones = 0;
  std::set<int> checkpoints;
  /// The types and images of `sources`.
  std::set<TypeId> types;
  std::set<ImageId> images;

  bool has_type(TypeId type) const { return types.contains(type); }
  bool has_image(ImageId image) const { return images.contains(image); }
};

Table<GroupId, Reach> find_reach(const ScenarioSpec& scenario);
/// Takes one more timeline entry into account.
void extend_reach(const ScenarioSpec& scenario, const TimelineEntry& entry,
                  Table<GroupId, Reach>& all);

/// What the group launches from under these settings, with any overrides.
std::optional<Configuration> active_configuration(const ScenarioSpec& scenario,
                                                  const GroupSpec& group,
                                                  const GroupSettings& settings);

}  // namespace fleetsim::input
