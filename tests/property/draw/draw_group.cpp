// A random group: its sizes, placement, configurations and first instances.

#include "tests/property/draw/sketch.h"

namespace fleetsim {
namespace {

void draw_market(Dice& dice, Draft& configuration) {
  if (dice.chance(45)) return;
  if (dice.chance(65)) {
    configuration.set("spot_strategy", "SpotAsPriceGo");
  } else {
    configuration.set("spot_strategy", "SpotWithPriceLimit").set("spot_price_limit", 0.06);
  }
  configuration.set("spot_duration", dice.pick({0, 0, 1}));
}

Draft draw_machine_configuration(Sketch& sketch, bool weighted) {
  Dice& dice = sketch.dice;
  Draft configuration = Draft::object().set("image_id", sketch.image());
  const std::vector<std::string> types = dice.some_of(sketch.types);
  if (weighted) {
    Draft overrides = Draft::list();
    for (const std::string& type : types) {
      overrides.add(
          Draft::object().set("instance_type", type).set("weighted_capacity", dice.between(1, 4)));
    }
    configuration.set("instance_type_override", overrides);
  } else {
    configuration.set("instance_types", types);
  }
  draw_market(dice, configuration);
  return configuration;
}

Draft draw_container_configuration(Sketch& sketch) {
  Draft configuration = Draft::object().set("cpu", sketch.dice.pick({0.5, 2.0})).set("memory", 4);
  configuration.set(
      "containers",
      Draft::list().add(Draft::object().set("name", "app").set("image", sketch.image())));
  if (sketch.chronic && sketch.dice.chance(40)) configuration.set("active_deadline_seconds", 2000);
  if (sketch.dice.chance(30)) configuration.set("termination_grace_period_seconds", 20);
  draw_market(sketch.dice, configuration);
  return configuration;
}

Draft draw_instances(Sketch& sketch, GroupSketch& group, const std::vector<std::string>& zones,
                     bool has_lifetime) {
  Dice& dice = sketch.dice;
  Draft instances = Draft::list();
  for (int left = dice.between(0, 5); left > 0; --left) {
    Draft entry = Draft::object().set("zone", dice.pick(zones));
    entry.set("count", dice.between(1, 4));
    if (dice.chance(35)) {
      entry.set("state", dice.pick({"Protected", "Standby", "Stopped", "Unhealthy", "Pending"}));
    }
    if (dice.chance(10)) entry.set("attached", true);
    // Instances that expire do so during the storm.
    const int expiry = sketch.moment();
    if (has_lifetime || dice.chance(30)) entry.set("age", 86400 - expiry);
    if (has_lifetime) group.expiry = expiry;
    instances.add(entry);
  }
  return instances;
}

void draw_mix(Dice& dice, Draft& arguments) {
  const std::string prefix = dice.pick({"", "capacity_options_"});
  if (dice.chance(60)) arguments.set(prefix + "on_demand_base_capacity", dice.between(0, 4));
  if (dice.chance(85)) {
    arguments.set(prefix + "on_demand_percentage_above_base_capacity", dice.pick({0, 0, 30, 50}));
  }
  if (dice.chance(60)) arguments.set(prefix + "compensate_with_on_demand", dice.chance(70));
  if (dice.chance(40)) arguments.set("spot_instance_pools", dice.between(1, 3));
  arguments.set("spot_instance_remedy", dice.chance(50));
  arguments.set("capacity_options_spot_auto_replace_on_demand", dice.chance(50));
}

void draw_upkeep(Dice& dice, Draft& arguments) {
  if (dice.chance(40)) {
    arguments.set("removal_policies",
                  dice.some_of({"OldestScalingConfiguration",
                                dice.pick({"OldestInstance", "NewestInstance"})}));
  }
  const bool balancer = dice.chance(30);
  if (balancer) arguments.set("loadbalancer_ids", Draft::list().add("lb-1"));
  if (balancer && dice.chance(70)) {
    arguments.set("health_check_type", "LOAD_BALANCER");
  } else if (dice.chance(8)) {
    arguments.set("health_check_type", "NONE");
  }
  if (dice.chance(5)) arguments.set("enabled", false);
  if (dice.chance(5)) {
    arguments.set("suspended_processes", dice.some_of({"ScaleOut", "ScaleIn", "HealthCheck"}));
  }
}

}  // namespace

Draft draw_launch_template(Sketch& sketch) {
  Draft launch_template = Draft::object().set("instance_type", "small").set("image_id", "good");
  draw_market(sketch.dice, launch_template);
  if (sketch.dice.chance(30)) launch_template.set("default_version", 2);
  return launch_template.set("versions",
                             Draft::object()
                                 .set("1", Draft::object())
                                 .set("2", Draft::object().set("image_id", sketch.image())));
}

Draft draw_overrides(Sketch& sketch) {
  Draft overrides = Draft::list();
  for (const std::string& type : sketch.dice.some_of(sketch.types)) {
    overrides.add(Draft::object().set("instance_type", type));
  }
  return overrides;
}

std::vector<std::string> draw_placement(Sketch& sketch, Draft& arguments) {
  Dice& dice = sketch.dice;
  std::vector<std::string> zones = dice.some_of(sketch.zones);
  Draft places = Draft::list();
  for (const std::string& zone : zones) places.add(sketch.has_subnets ? "vsw-" + zone : zone);
  arguments.set(sketch.has_subnets ? "vswitch_ids" : "zones", places);

  const std::string policy = dice.pick({"PRIORITY", "BALANCE", "COST_OPTIMIZED", "COMPOSABLE"});
  arguments.set("multi_az_policy", policy);
  const bool spreads = policy == "COMPOSABLE" && dice.chance(60);
  if (policy == "COMPOSABLE") {
    arguments.set("az_balance", spreads);
    arguments.set("allocation_strategy", dice.pick({"priority", "lowestPrice"}));
    arguments.set("spot_allocation_strategy", dice.pick({"priority", "lowestPrice"}));
  }
  if (spreads || policy == "BALANCE") {
    arguments.set("balance_mode", dice.pick({"BalancedOnly", "BalancedBestEffort"}));
    arguments.set("auto_rebalance", dice.chance(70));
  }
  if (policy.starts_with("CO")) draw_mix(dice, arguments);
  return zones;
}

Draft draw_busy_group(Sketch& sketch, GroupSketch& group) {
  constexpr int kExpiry = 30;
  Dice& dice = sketch.dice;
  group.max_size = 20;
  group.expiry = kExpiry;
  const int size = dice.between(6, 14);
  Draft arguments = Draft::object().set("min_size", 0).set("max_size", group.max_size);
  arguments.set("desired_capacity", size).set("max_instance_lifetime", 86400);
  arguments.set("multi_az_policy", "COMPOSABLE").set("az_balance", true);
  arguments.set("balance_mode", "BalancedOnly").set("auto_rebalance", dice.chance(35));
  arguments.set("on_demand_percentage_above_base_capacity", dice.pick({0, 50, 100}));
  arguments.set("spot_instance_remedy", true).set("spot_auto_replace_on_demand", true);
  const Draft spot = Draft::raw(R"({"instance_types": ["small"], "image_id": "good",
    "spot_strategy": "SpotAsPriceGo", "spot_duration": 0})");
  arguments.set("configurations", Draft::object().set("v1", spot).set("v2", spot));
  arguments.set("active_configuration", "v1");
  Draft instances = Draft::object().set("zone", sketch.zones.front()).set("count", size);
  instances.set("market", "on_demand").set("age", 86400 - kExpiry);
  arguments.set("instances", Draft::list().add(instances));
  draw_policies(sketch, group, arguments);
  return arguments;
}

Draft draw_group(Sketch& sketch, GroupSketch& group) {
  Dice& dice = sketch.dice;
  group.max_size = dice.between(1, 20);
  group.containers = dice.chance(15);
  group.uses_template = !group.containers && dice.chance(20);
  const int min_size = dice.between(0, group.max_size / 2);
  Draft arguments = Draft::object().set("min_size", min_size).set("max_size", group.max_size);
  if (dice.chance(75)) arguments.set("desired_capacity", dice.between(min_size, group.max_size));
  if (group.containers) arguments.set("group_type", "ECI");
  const std::vector<std::string> zones = draw_placement(sketch, arguments);
  draw_upkeep(dice, arguments);
  const bool recycles = !group.containers && dice.chance(20);
  if (recycles) arguments.set("scaling_policy", "recycle");

  const bool weighted = dice.chance(25);
  Draft configurations = Draft::object();
  for (const char* name : {"v1", "v2"}) {
    configurations.set(name, group.containers ? draw_container_configuration(sketch)
                                              : draw_machine_configuration(sketch, weighted));
  }
  arguments.set("configurations", configurations);
  if (group.uses_template) {
    arguments.set("launch_template_id", "lt");
    if (dice.chance(40)) arguments.set("launch_template_override", draw_overrides(sketch));
  } else {
    arguments.set("active_configuration", "v1");
  }

  if (dice.chance(35)) {
    const bool has_lifetime = !group.containers && !recycles && dice.chance(40);
    if (has_lifetime) arguments.set("max_instance_lifetime", 86400);
    arguments.set("instances", draw_instances(sketch, group, zones, has_lifetime));
  }
  draw_policies(sketch, group, arguments);
  return arguments;
}

}  // namespace fleetsim
