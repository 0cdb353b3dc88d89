#pragma once

#include <vector>

#include "sim/model/spec/scenario_spec.h"

namespace fleetsim {

/// All that one group may come to be, over the whole timeline.
struct Reach {
  /// Its settings at time 0, then after each `set` as written.
  std::vector<GroupSettings> settings;
  /// Everything that it has or may launch from.
  std::vector<Configuration> sources;
  ZoneSet zones = 0;
  std::vector<int> checkpoints;

  bool has_type(TypeId type) const;
  bool has_image(ImageId image) const;
};

Table<GroupId, Reach> find_reach(const ScenarioSpec& scenario);

}  // namespace fleetsim
