#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/property/draw/dice.h"
#include "tests/property/draw/json_draft.h"

namespace fleetsim {

/// In seconds. Passing troubles begin before the first and are over by the second.
inline constexpr int kStormEnds = 2 * 3600;
inline constexpr int kCalmBegins = 3 * 3600;
inline constexpr int kRunEnds = 12 * 3600;

/// What the timeline must know of a group in order to be valid.
struct GroupSketch {
  std::string name;
  int max_size = 0;
  bool containers = false;
  bool uses_template = false;
  std::vector<std::string> simple_rules;
  /// When one of its first instances reaches `max_instance_lifetime`.
  std::optional<int> expiry;
};

/// A metric that a group's work gives, and a value that it may well cross.
struct Gauge {
  std::string metric;
  double level = 0;
};

/// A scenario while it is being drawn.
struct Sketch {
  Dice dice;
  bool chronic = false;
  bool has_subnets = false;
  std::vector<std::string> zones;
  std::vector<std::string> types{"small", "medium", "large"};
  std::vector<GroupSketch> groups;

  /// Mostly on the grid of the checks, since ties are where the order of things matters.
  int moment() { return dice.chance(70) ? 30 * dice.between(0, 239) : dice.between(0, kStormEnds); }
  /// A fixed or random time of at most `most` seconds.
  Draft time_up_to(int most);
  /// Steps between `least` and `most`, times `unit`, that end on `calm`.
  Draft stormy_series(int least, int most, double unit, double calm);
  std::string image() { return dice.pick({"good", "good", "other", "slow", "flaky", "broken"}); }
};

/// `subnets_field` is the provider's name for the table of subnets.
Draft draw_cloud(Sketch& sketch, const std::string& subnets_field);
/// Each of the readings, which are names with their values as JSON, has a small chance.
Draft draw_some_readings(Dice& dice,
                         const std::vector<std::pair<std::string, std::string>>& readings);
Draft draw_images(Sketch& sketch);
Draft draw_assumptions(Sketch& sketch);
Draft draw_launch_template(Sketch& sketch);
/// Instance types that stand in for a launch template's own.
Draft draw_overrides(Sketch& sketch);
Draft draw_group(Sketch& sketch, GroupSketch& group);
/// A group that has instances to swap for spot, to rebalance and to retire from the start. Chance
/// alone would seldom set those against a refresh.
Draft draw_busy_group(Sketch& sketch, GroupSketch& group);
/// The arguments that say where instances go, which `set` takes too. Returns the zones.
std::vector<std::string> draw_placement(Sketch& sketch, Draft& arguments);
/// Each returns the metrics besides CPU that the group's policies may then watch.
std::vector<Gauge> draw_load(Sketch& sketch, const GroupSketch& group, Draft& arguments);
std::vector<Gauge> draw_jobs(Sketch& sketch, Draft& arguments);
void draw_policies(Sketch& sketch, GroupSketch& group, Draft& arguments);
Draft draw_timeline(Sketch& sketch);

/// `workloads` are the names that its rules may refer to.
void draw_pod_rules(Dice& dice, const std::vector<std::string>& workloads, Draft& workload);
/// Perhaps a load. True if it also drew an HPA, which then sets the replicas.
bool draw_pod_scaling(Sketch& sketch, Draft& workload);
Draft draw_daemon_set(Dice& dice);

Draft draw_fault(Sketch& sketch);
/// Once, repeatedly or on a condition, but always during the storm.
void draw_timing(Sketch& sketch, Draft& entry);
Draft request_to(const GroupSketch& group, const std::string& verb);
Draft request_at_calm(const GroupSketch& group, const std::string& verb, bool by_condition);

}  // namespace fleetsim
