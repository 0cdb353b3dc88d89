// The region of a random scenario, and its assumptions.

#include "tests/property/draw/sketch.h"

namespace fleetsim {
namespace {

Draft draw_subnets(Sketch& sketch) {
  Draft subnets = Draft::object();
  for (const std::string& zone : sketch.zones) {
    const int addresses = sketch.chronic ? sketch.dice.between(0, 10) : 1000;
    subnets.set("vsw-" + zone, Draft::object().set("zone", zone).set("free_addresses", addresses));
  }
  return subnets;
}

Draft draw_pool(Sketch& sketch) {
  Dice& dice = sketch.dice;
  Draft pool = Draft::object();
  if (dice.chance(60)) pool.set("zone", dice.pick(sketch.zones));
  if (dice.chance(40)) pool.set("instance_type", dice.pick(sketch.types));
  if (sketch.chronic && dice.chance(40)) {
    return pool.set("market", "spot")
        .set("lifetime", Draft::object().set("distribution", "exponential").set("mean", "1h"));
  }
  if (dice.chance(35)) {
    return pool.set("market", "spot").set("price", sketch.stormy_series(1, 12, 0.01, 0.02));
  }
  if (dice.chance(60)) pool.set("market", dice.pick({"spot", "spot", "on_demand"}));
  if (dice.chance(25)) pool.set("reserved", dice.between(1, 3));
  return pool.set("stock", sketch.stormy_series(0, 6, 1, 1000));
}

}  // namespace

Draft draw_cloud(Sketch& sketch, const std::string& subnets_field) {
  Dice& dice = sketch.dice;
  sketch.zones = dice.some_of({"a", "b", "c", "d"});
  Draft cloud = Draft::object();
  cloud.set("zones", sketch.zones).set("instance_types", Draft::raw(R"({
    "small": {"vcpu": 2, "memory_gib": 4, "price": 0.1, "spot_price": 0.03},
    "medium": {"vcpu": 4, "memory_gib": 8, "price": 0.18, "spot_price": 0.04},
    "large": {"vcpu": 8, "memory_gib": 16, "price": 0.42, "spot_price": 0.05}})"));
  cloud.set("images", draw_images(sketch));
  if (dice.chance(70))
    cloud.set("boot_time", dice.chance(8) ? Draft::raw("0") : sketch.time_up_to(180));
  if (dice.chance(50))
    cloud.set("remove_time", dice.chance(15) ? Draft::raw("0") : sketch.time_up_to(120));
  sketch.has_subnets = dice.chance(35);
  if (sketch.has_subnets) cloud.set(subnets_field, draw_subnets(sketch));

  Draft pools = Draft::list();
  for (int left = dice.between(0, 3); left > 0; --left) pools.add(draw_pool(sketch));
  cloud.set("pools", pools);
  if (sketch.chronic && dice.chance(40)) {
    Draft quota = Draft::object().set("vcpus", dice.between(0, 60));
    if (dice.chance(60)) quota.set("market", dice.pick({"spot", "on_demand"}));
    cloud.set("quotas", Draft::list().add(quota));
  }
  return cloud;
}

Draft draw_some_readings(Dice& dice,
                         const std::vector<std::pair<std::string, std::string>>& readings) {
  Draft assumptions = Draft::object();
  for (const auto& [name, value] : readings) {
    if (dice.chance(8)) assumptions.set(name, Draft::raw(value));
  }
  return assumptions;
}

Draft draw_assumptions(Sketch& sketch) {
  static const std::vector<std::pair<std::string, std::string>> other_readings{
      {"check_interval", "45"},
      {"check_counts_pending", "false"},
      {"retry_backoff", "100"},
      {"spot_strategy_inherits", "true"},
      {"zone_tie_break", R"("random")"},
      {"best_effort_fallback", R"("listed")"},
      {"rebalance_waves", "false"},
      {"auto_rebalance_interval", "70"},
      {"drain_dropped_zones", "false"},
      {"on_demand_rounding", R"("down")"},
      {"mix_needs_spot_config", "false"},
      {"compensate_under_composable", "false"},
      {"remedy_removes_old", R"("at_reclaim")"},
      {"reclaim_detection", R"("immediate")"},
      {"initial_spot_protected", "true"},
      {"removal_tie_break", R"("lowest_id")"},
      {"scale_in_order", R"("billing_first")"},
      {"priority_scale_in", R"("last_zone_first")"},
      {"health_grace", "200"},
      {"lifetime_batch", "3"},
      {"lifetime_order", R"("remove_first")"},
      {"scale_in_blocks_health", "true"},
      {"batch_mode", R"("launch_first")"},
      {"batch_gap", "40"},
      {"surge_above_max_size", "false"},
      {"refresh_ready", R"("healthy")"},
      {"pause_at_100", "true"},
      {"stall_timeout", "150"},
      {"max_duration", "300"},
      {"system_suspend_after", "900"},
      {"cooldown_started_by", R"("any_rule")"},
      {"cooldown_all_rule_types", "true"},
      {"metric_delay", "20"},
      {"eject_after", "45"},
      {"job_placement", R"("pack")"}};
  return draw_some_readings(sketch.dice, other_readings);
}

}  // namespace fleetsim
