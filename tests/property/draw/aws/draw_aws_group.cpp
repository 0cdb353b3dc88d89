// A random AWS group: its sizes, zones, health checks, warm pool and first instances.

#include "tests/property/draw/aws/aws_sketch.h"

namespace fleetsim {
namespace {

void draw_kind_of_source(Dice& dice, AwsGroupSketch& group, Draft& arguments) {
  using enum AwsGroupSketch::Source;
  group.source = dice.pick({kTemplate, kTemplate, kTemplate, kConfiguration, kMixed, kMixed, kMixed,
                            kWeighted, kWeighted, kRequirements});
  group.has_spot_or_weights = group.source == kWeighted || group.source == kRequirements ||
                              dice.chance(group.is_mixed() ? 80 : 30);
  if (group.source != kRequirements) return;
  const std::string unit = dice.pick({"units", "vcpu", "memory-mib"});
  arguments.set("desired_capacity_type", unit);
  if (unit == "memory-mib") group.unit = 3000;
}

Draft draw_target_group(Dice& dice) {
  Draft group = Draft::object().set("deregistration_delay", dice.pick({0, 30, 300}));
  Draft check = Draft::object().set("interval", dice.pick({5, 30}));
  group.set("health_check", check.set("unhealthy_threshold", dice.between(2, 4)));
  if (dice.chance(30)) {
    group.set("slow_start", dice.pick({30, 120}));
  } else if (dice.chance(40)) {
    group.set("load_balancing_algorithm_type",
              dice.pick({"least_outstanding_requests", "weighted_random"}));
  }
  if (dice.chance(35)) group.set("load_balancing_cross_zone_enabled", false);
  if (dice.chance(35)) {
    const Draft minimum =
        Draft::object().set("minimum_healthy_targets_percentage", dice.pick({50, 90}));
    group.set("target_group_health",
              Draft::object().set(dice.pick({"unhealthy_state_routing", "dns_failover"}), minimum));
  }
  return group;
}

void draw_aws_health(Sketch& sketch, Draft& arguments) {
  Dice& dice = sketch.dice;
  const bool has_target_group = dice.chance(50);
  if (has_target_group)
    arguments.set("target_groups", Draft::object().set("http", draw_target_group(dice)));
  if (has_target_group && dice.chance(70)) {
    // With too short a grace period, every instance is replaced before its application starts.
    const int least = sketch.chronic ? 0 : kLongestReadyTime + 30;
    arguments.set("health_check_type", "ELB")
        .set("health_check_grace_period", dice.pick({least, 300}));
  } else if (dice.chance(30)) {
    arguments.set("health_check_grace_period", 60);
  }
  if (dice.chance(30)) arguments.set("instance_maintenance_policy", draw_aws_percentages(dice));
  if (dice.chance(30)) arguments.set("default_instance_warmup", dice.pick({0, 45, 180}));
}

void draw_aws_upkeep(Dice& dice, Draft& arguments) {
  if (dice.chance(50)) {
    std::vector<std::string> policies =
        dice.some_of({"AllocationStrategy", "OldestLaunchTemplate", "OldestLaunchConfiguration",
                      "ClosestToNextInstanceHour", "OldestInstance", "NewestInstance"});
    policies.resize(std::min(policies.size(), static_cast<std::size_t>(dice.between(1, 3))));
    if (dice.chance(30)) policies.emplace_back("Default");
    arguments.set("termination_policies", policies);
  }
  if (dice.chance(10)) arguments.set("protect_from_scale_in", true);
  if (dice.chance(50)) arguments.set("capacity_rebalance", true);
  if (dice.chance(60)) {
    arguments.set("availability_zone_impairment_policy",
                  Draft::object()
                      .set("zonal_shift_enabled", true)
                      .set("impaired_zone_health_check_behavior",
                           dice.pick({"ReplaceUnhealthy", "IgnoreUnhealthy"})));
  }
  if (dice.chance(6))
    arguments.set("suspended_processes",
                  dice.some_of({"Launch", "Terminate", "HealthCheck", "AZRebalance"}));
}

Draft draw_aws_instances(Sketch& sketch, AwsGroupSketch& group,
                         const std::vector<std::string>& zones, bool has_lifetime,
                         bool has_warm_pool) {
  Dice& dice = sketch.dice;
  Draft instances = Draft::list();
  for (int left = dice.between(0, 5); left > 0; --left) {
    Draft entry = Draft::object().set("zone", dice.pick(zones));
    entry.set("count", dice.between(1, 4));
    if (dice.chance(35)) {
      entry.set("state", dice.pick({"Protected", "Standby", "Unhealthy", "Pending",
                                    has_warm_pool ? "Stopped" : "InService"}));
    } else if (dice.chance(10)) {
      entry.set("attached", true);
    }
    const int expiry = sketch.moment();
    if (has_lifetime || dice.chance(30)) entry.set("age", 86400 - expiry);
    if (has_lifetime) group.expiry = expiry;
    instances.add(entry);
  }
  return instances;
}

}  // namespace

std::vector<std::string> draw_aws_zones(Sketch& sketch, Draft& arguments) {
  std::vector<std::string> zones = sketch.dice.some_of(sketch.zones);
  Draft places = Draft::list();
  for (const std::string& zone : zones) places.add(sketch.has_subnets ? "vsw-" + zone : zone);
  arguments.set(sketch.has_subnets ? "vpc_zone_identifier" : "zones", places);
  arguments.set("availability_zone_distribution",
                Draft::object().set("capacity_distribution_strategy",
                                    sketch.dice.pick({"balanced-best-effort", "balanced-only"})));
  return zones;
}

Draft draw_aws_warm_pool(Dice& dice) {
  Draft pool = Draft::object().set("pool_state", dice.pick({"Stopped", "Hibernated", "Running"}));
  if (dice.chance(50)) pool.set("min_size", dice.between(0, 3));
  if (dice.chance(50)) pool.set("max_group_prepared_capacity", dice.between(0, 12));
  return pool.set("instance_reuse_policy",
                  Draft::object().set("reuse_on_scale_in", dice.chance(50)));
}

Draft draw_aws_percentages(Dice& dice) {
  const int least = dice.pick({0, 50, 80, 90, 100, 100});
  const int most = std::min(least + 100, dice.pick({100, 100, 110, 120, 150, 200}));
  return Draft::object().set("min_healthy_percentage", least).set("max_healthy_percentage", most);
}

Draft draw_aws_group(Sketch& sketch, AwsGroupSketch& group) {
  Dice& dice = sketch.dice;
  Draft arguments = Draft::object();
  draw_kind_of_source(dice, group, arguments);
  draw_aws_source(sketch, group, dice.chance(85) ? "1" : "$Default", arguments);

  group.max_size = dice.between(1, 20);
  const int min_size = dice.between(0, group.max_size / 2);
  arguments.set("min_size", group.unit * min_size).set("max_size", group.unit * group.max_size);
  if (dice.chance(80))
    arguments.set("desired_capacity", group.unit * dice.between(min_size, group.max_size));

  const std::vector<std::string> zones = draw_aws_zones(sketch, arguments);
  draw_aws_health(sketch, arguments);
  draw_aws_upkeep(dice, arguments);
  const bool has_warm_pool = !group.has_spot_or_weights && dice.chance(50);
  if (has_warm_pool) arguments.set("warm_pool", draw_aws_warm_pool(dice));
  if (dice.chance(35)) {
    const bool has_lifetime = dice.chance(50);
    if (has_lifetime) arguments.set("max_instance_lifetime", 86400);
    arguments.set("instances",
                  draw_aws_instances(sketch, group, zones, has_lifetime, has_warm_pool));
  }
  draw_aws_policies(sketch, group, arguments);
  if (dice.chance(25)) {
    Draft block = Draft::object();
    if (dice.chance(80)) block.set("preferences", draw_aws_preferences(sketch, group, true));
    if (dice.chance(25)) block.set("triggers", Draft::list().add("max_size"));
    arguments.set("instance_refresh", block);
  }
  return arguments;
}

}  // namespace fleetsim
