#pragma once

#include "sim/observe/metrics/tracks.h"

namespace fleetsim::observe {

/// The metrics of a group's sizes, and of how its serving instances compare with them: the
/// shortfall, and the skew between its zones.
class SizeMetrics {
 public:
  SizeMetrics(const ScenarioSpec& scenario, Tracks& tracks);

  void take(const SizeSet& sizes);
  void take(const ZonesListed& listed);
  /// An instance has begun to serve, with a `sign` of 1, or has stopped, with -1.
  void count_serving(const Profile& labels, int sign);
  void count_in_zone(const Profile& labels, int sign);

 private:
  struct ZoneRow {
    int in_service = 0;
    bool is_used = false;  // The group has a subnet there.
  };
  struct GroupRow {
    int target = 0;
    int min_size = 0;
    int max_size = 0;
    int capacity = 0;
    int shortfall = 0;
    int skew = 0;
    Table<ZoneId, ZoneRow> zones;
  };

  void update_shortfall(GroupId id, GroupRow& group);
  void update_skew(GroupId id, GroupRow& group);
  [[gnu::noinline]] void update_largest_skews(GroupId id, int before);

  Tracks& tracks_;
  Table<GroupId, GroupRow> groups_;
};

}  // namespace fleetsim::observe
