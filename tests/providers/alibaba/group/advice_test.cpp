// Warnings about set-ups that are valid but will not do what their author expects.

#include <gtest/gtest.h>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

constexpr const char* kReclaims = R"({"market": "spot", "lifetime": "6h"})";

Lines warning_codes(const Web& web, const Lines& settings = {}) {
  const auto scenario = load_text(web.layers(), settings);
  Lines codes;
  for (const Warning& warning : scenario->warnings) codes.emplace_back(name_of(warning.code));
  return codes;
}

TEST(GroupAdvice, EachWarningGoesAwayWithItsRemedy) {
  const struct {
    const char* code;
    Web web;
    const char* remedy;
  } rows[] = {
      {"service-limit", {.group = R"("max_size": 2001)"}, "groups.web.max_size=2000"},
      {"no-configuration",
       {.configuration = ""},
       R"(groups.web.configurations={"v1":{"instance_type":"t1"}})"},
      {"not-modelled",
       {.group = R"("scaling_policy": "forceRelease")"},
       "groups.web.scaling_policy=release"},
      {"no-effect", {.group = R"("az_balance": true)"}, "groups.web.multi_az_policy=COMPOSABLE"},
      {"no-effect",
       {.group = R"("allocation_strategy": "lowestPrice")"},
       "groups.web.multi_az_policy=COMPOSABLE"},
      {"no-effect",
       {.group = R"("balance_mode": "BalancedOnly")"},
       "groups.web.multi_az_policy=BALANCE"},
      {"no-effect",
       {.group = R"("stop_instance_timeout": 30, "scaling_policy": "recycle")"},
       "groups.web.scaling_policy=release"},
      {"auto-rebalance-needs-balanced-only",
       {.group = R"("multi_az_policy": "BALANCE", "auto_rebalance": true)"},
       "groups.web.balance_mode=BalancedOnly"},
      {"no-effect",
       {.group = R"("on_demand_base_capacity": 2)", .configuration = kSpot, .pools = kReclaims},
       "groups.web.multi_az_policy=COST_OPTIMIZED"},
      {"no-effect",
       {.group = R"("multi_az_policy": "COST_OPTIMIZED", "spot_instance_remedy": true)",
        .pools = kReclaims},
       "groups.web.configurations.v1.spot_strategy=SpotAsPriceGo"},
      {"no-effect",
       {.group = R"("multi_az_policy": "COMPOSABLE", "allocation_strategy": "lowestPrice",
                    "on_demand_percentage_above_base_capacity": 0, "spot_instance_pools": 3)",
        .configuration = kSpotOfThreeTypes,
        .pools = kReclaims},
       "groups.web.spot_allocation_strategy=lowestPrice"},
      {"service-limit",
       {.group = R"("group_type": "ECI")",
        .configuration = R"("instance_types": ["t1", "t2", "t3", "t4", "t5", "t6"])",
        .cloud = R"("instance_types": {"t4": {"vcpu": 1}, "t5": {"vcpu": 1}, "t6": {"vcpu": 1}})"},
       "groups.web.group_type=ECS"},
      {"twins-differ",
       {.group = R"("multi_az_policy": "COST_OPTIMIZED", "on_demand_base_capacity": 1,
                    "capacity_options_on_demand_base_capacity": 2)",
        .configuration = kSpot,
        .pools = kReclaims},
       "groups.web.on_demand_base_capacity=2"},
      {"spot-group-all-on-demand",
       {.group = R"("multi_az_policy": "COMPOSABLE")", .configuration = kSpot, .pools = kReclaims},
       "groups.web.on_demand_percentage_above_base_capacity=0"},
      {"spot-group-all-on-demand",
       {.group =
            R"("multi_az_policy": "COMPOSABLE", "on_demand_percentage_above_base_capacity": 30)",
        .pools = kReclaims},
       "groups.web.configurations.v1.spot_strategy=SpotAsPriceGo"},
      {"spot-never-reclaimed", {.configuration = kSpot}, R"(cloud.pools=[{"lifetime":"6h"}])"},
      {"no-price-limit",
       {.configuration = R"("instance_type": "t1", "spot_strategy": "SpotWithPriceLimit")",
        .pools = kReclaims},
       "groups.web.configurations.v1.spot_price_limit=0.2"},
      {"no-effect",
       {.configuration = both(kSpot, R"("spot_price_limit": 0.2)"), .pools = kReclaims},
       "groups.web.configurations.v1.spot_strategy=SpotWithPriceLimit"},
      {"no-effect",
       {.group = R"("multi_az_policy": "BALANCE")",
        .configuration =
            R"("instance_type": "t1", "custom_priorities": [{"vswitch_id": "b", "instance_type": "t1"}])"},
       "groups.web.multi_az_policy=PRIORITY"},
      {"no-effect",
       {.configuration =
            R"("instance_type": "t1", "custom_priorities": [{"vswitch_id": "b", "instance_type": "t2"}])"},
       "groups.web.configurations.v1.instance_type=t2"},
      {"no-effect",
       {.group = R"("zones": ["a"])",
        .configuration =
            R"("instance_type": "t1", "custom_priorities": [{"vswitch_id": "b", "instance_type": "t1"}])"},
       R"(groups.web.zones=["a","b"])"},
      {"health-check-needs-server-group",
       {.group = R"("health_check_type": "LOAD_BALANCER")"},
       "groups.web.server_groups=[{}]"},
      {"zero-weight",
       {.group = R"("server_groups": [{"weight": 0}])"},
       "groups.web.server_groups.0.weight=1"},
      {"broken-image-unnoticed",
       {.group = R"("server_groups": [{}])",
        .cloud = R"("images": {"default": {"broken_rate": 0.1}})"},
       "groups.web.health_check_type=LOAD_BALANCER"},
      {"no-effect",
       {.cloud = R"("images": {"app": {"failure_rate": 0.1}})"},
       "groups.web.configurations.v1.image_id=app"},
      {"no-effect",
       {.cloud = R"("vswitches": {"vsw": {"zone": "a", "free_addresses": 3}})"},
       R"(groups.web.vswitch_ids=["vsw"])"},
  };
  for (const auto& row : rows) {
    EXPECT_EQ(warning_codes(row.web), Lines{row.code}) << row.remedy;
    EXPECT_EQ(warning_codes(row.web, {row.remedy}), Lines{}) << row.remedy;
  }
}

TEST(GroupAdvice, AllowsForWhatTheTimelineChanges) {
  const Web web{.group = R"("balance_mode": "BalancedOnly")",
                .timeline = R"({"at": "1m", "do": "set", "multi_az_policy": "BALANCE"})"};
  EXPECT_EQ(warning_codes(web), Lines{});
}

TEST(GroupAdvice, CoversWhatTheTimelineSets) {
  const struct {
    const char *change, *code;
  } rows[] = {
      {R"("auto_rebalance": true)", "auto-rebalance-needs-balanced-only"},
      {R"("on_demand_base_capacity": 3)", "no-effect"},
      {R"("max_size": 5000)", "service-limit"},
      {R"("scaling_policy": "forceRecycle")", "not-modelled"},
      {R"("health_check_type": "LOAD_BALANCER")", "health-check-needs-server-group"},
  };
  for (const auto& row : rows) {
    const Web web{.group = R"("multi_az_policy": "BALANCE")",
                  .timeline = std::string(R"({"at": "1m", "do": "set", )") + row.change + "}"};
    ASSERT_EQ(warning_codes(web), Lines{row.code});
    EXPECT_TRUE(load_text(web.layers())->warnings[0].path.starts_with("timeline[0]")) << row.code;
  }
}

TEST(GroupAdvice, AContainerGroupNamesWhatItIgnores) {
  const Web web{
      .group = R"("group_type": "ECI", "multi_az_policy": "BALANCE", "desired_capacity": 3)",
      .configuration = R"("cpu": 2, "memory": 4)"};
  EXPECT_EQ(warning_codes(web), Lines{"no-effect"});
  EXPECT_EQ(spread(web.play(), "0s"), "3/0/0");
}

TEST(GroupAdvice, AContainerGroupHasNoWeights) {
  const Web web{
      .group = R"("group_type": "ECI")",
      .configuration =
          R"("instance_type_override": [{"instance_type": "t1", "weighted_capacity": 2}])"};
  EXPECT_NE(web.errors().find("container instances have no weights"), std::string::npos);
}

}  // namespace
}  // namespace fleetsim::one_group
