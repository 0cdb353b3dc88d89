// The split between on-demand and spot.

#include <gtest/gtest.h>

#include "sim/providers/alibaba/assumptions.h"
#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

Web mixed(int desired, int base, int percentage) {
  return {.group = R"("multi_az_policy": "COST_OPTIMIZED", "instances": [], "desired_capacity": )" +
                   std::to_string(desired) + R"(, "on_demand_base_capacity": )" +
                   std::to_string(base) + R"(, "on_demand_percentage_above_base_capacity": )" +
                   std::to_string(percentage),
          .configuration = kSpot};
}

TEST(SpotMix, FillsTheBaseAndThenSplits) {
  EXPECT_EQ(by_market(mixed(12, 2, 70).play(), "1h"), "9+3");
}

TEST(SpotMix, RoundsAsAssumed) {
  const struct {
    int size, base, percentage;
    const char *up, *nearest, *down;
  } rows[] = {
      {1, 2, 0, "1+0", "1+0", "1+0"},      {5, 2, 50, "4+1", "4+1", "3+2"},
      {10, 0, 1, "1+9", "0+10", "0+10"},   {10, 3, 30, "6+4", "5+5", "5+5"},
      {100, 0, 7, "7+93", "7+93", "7+93"},
  };
  for (const auto& row : rows) {
    const Web web = mixed(row.size, row.base, row.percentage);
    EXPECT_EQ(by_market(web.play(), "1h"), row.up);
    EXPECT_EQ(by_market(web.play({"assumptions.on_demand_rounding=nearest"}), "1h"), row.nearest);
    EXPECT_EQ(by_market(web.play({"assumptions.on_demand_rounding=down"}), "1h"), row.down);
  }
}

TEST(SpotMix, CompensatesAndFindsTheWayBack) {
  const struct {
    const char *compensate, *auto_replace, *meanwhile, *afterwards;
    Lines first_activities;
  } rows[] = {
      {"true", "false", "12+0", "12+0", {"1m30s scale_out Successful"}},
      {"true",
       "true",
       "12+0",
       "9+3",
       {"1m30s scale_out Successful", "22m30s spot_return Successful"}},
      {"false",
       "false",
       "9+0",
       "9+3",
       {"30s scale_out Failed stock", "1m scale_out Failed stock",
        "1m30s scale_out Warning stock"}},
      {"false",
       "true",
       "9+0",
       "9+3",
       {"30s scale_out Failed stock", "1m scale_out Failed stock",
        "1m30s scale_out Warning stock"}},
  };
  Web web = mixed(12, 2, 70);
  web.timeline = R"({"at": 0, "do": "stock_out", "market": "spot", "for": "20m"})";
  for (const auto& row : rows) {
    SCOPED_TRACE(both(row.compensate, row.auto_replace));
    const Play play =
        web.play({std::string("groups.web.compensate_with_on_demand=") + row.compensate,
                  std::string("groups.web.spot_auto_replace_on_demand=") + row.auto_replace});
    EXPECT_EQ(by_market(play, "19m"), row.meanwhile);
    EXPECT_EQ(by_market(play, "1h"), row.afterwards);
    EXPECT_EQ(activities(play, 3), row.first_activities);
    EXPECT_EQ(play.steps("in_service"),
              std::string(row.compensate) == "true" ? "0s=0 1m30s=12" : "0s=0 1m30s=9 21m30s=12");
  }
}

TEST(SpotMix, AScaleInKeepsTheSplit) {
  Web web = mixed(12, 2, 70);
  web.timeline = R"({"at": "10m", "do": "set", "desired_capacity": 7})";
  EXPECT_EQ(by_market(web.play(), "1h"), "6+1");
}

TEST(SpotMix, ANewPercentageReplacesNothingUnlessSpotMayReplaceOnDemand) {
  Web web = mixed(30, 0, 100);
  web.timeline = R"({"at": "10m", "do": "set", "on_demand_percentage_above_base_capacity": 0})";
  EXPECT_EQ(by_market(web.play(), "1h"), "30+0");
  const Play play = web.play({"groups.web.spot_auto_replace_on_demand=true"});
  EXPECT_EQ(play.steps("in_service{market=spot}"), "0s=0 11m30s=20 16m30s=30");
}

TEST(SpotMix, SpreadsSpotOverTheCheapestTypes) {
  Web web = mixed(5, 0, 0);
  web.group += R"(, "spot_instance_pools": 2)";
  web.configuration = kSpotOfThreeTypes;
  EXPECT_EQ(by_type(web.play(), "1h"), "3/2/0");
  EXPECT_EQ(by_type(web.play({"groups.web.spot_instance_pools=0"}), "1h"), "5/0/0");
  web.pools = R"({"instance_type": "t1", "stock": 0})";
  EXPECT_EQ(by_type(web.play(), "1h"), "0/3/2");
}

TEST(SpotMix, DependsOnThePolicyAndTheConfiguration) {
  const struct {
    const char *group, *configuration, *assumptions, *split;
  } rows[] = {
      {R"("multi_az_policy": "COMPOSABLE")", kSpot, "", "10+0"},
      {R"("multi_az_policy": "COST_OPTIMIZED")", kSpot, "", "0+10"},
      {R"("multi_az_policy": "BALANCE", "on_demand_base_capacity": 4)", kSpot, "", "0+10"},
      {R"("multi_az_policy": "COMPOSABLE", "on_demand_percentage_above_base_capacity": 30)",
       R"("instance_type": "t1")", "", "10+0"},
      {R"("multi_az_policy": "COMPOSABLE", "on_demand_percentage_above_base_capacity": 30)",
       R"("instance_type": "t1")", R"("mix_needs_spot_config": false)", "3+7"},
      {R"("multi_az_policy": "COMPOSABLE", "on_demand_percentage_above_base_capacity": 0,
          "capacity_options_on_demand_percentage_above_base_capacity": 30)",
       kSpot, "", "3+7"},
      {R"("multi_az_policy": "COMPOSABLE", "on_demand_percentage_above_base_capacity": 0,
          "capacity_options_on_demand_percentage_above_base_capacity": 30)",
       kSpot, R"("capacity_options_win": false)", "0+10"},
  };
  for (const auto& row : rows) {
    const Play play = Web{.group = both(R"("desired_capacity": 10)", row.group),
                          .configuration = row.configuration,
                          .assumptions = row.assumptions}
                          .play();
    EXPECT_EQ(by_market(play, "0s"), row.split) << row.group << row.assumptions;
  }
}

TEST(SpotMix, ComposableCompensatesOnlyOnRequestAndAfterEveryZoneThatItMayUse) {
  const Web web{.group = R"("multi_az_policy": "COMPOSABLE", "az_balance": true, "instances": [],
                  "desired_capacity": 6, "on_demand_percentage_above_base_capacity": 0)",
                .configuration = kSpot,
                .pools = R"({"zone": "c", "market": "spot", "stock": 0})"};
  const std::string only = "groups.web.balance_mode=BalancedOnly";
  const std::string compensate = "groups.web.compensate_with_on_demand=true";
  EXPECT_EQ(by_market(web.play({only}), "1h"), "0+4");
  EXPECT_EQ(by_market(web.play({only, compensate}), "1h"), "2+4");
  EXPECT_EQ(by_market(web.play({compensate}), "1h"), "0+6");
}

TEST(Compensation, IsAnAssumptionUnderComposableOnly) {
  const Web web{.group = R"("multi_az_policy": "COMPOSABLE", "instances": [], "desired_capacity": 4,
                  "on_demand_percentage_above_base_capacity": 0, "compensate_with_on_demand": true)",
                .configuration = kSpot,
                .pools = R"({"market": "spot", "stock": 0})"};
  const auto is_assumed = [](const Play& play) {
    return play.outcome()
        .assumptions_used[index_of(alibaba::OwnAssumption::kCompensateUnderComposable)];
  };
  const std::string denied = "assumptions.compensate_under_composable=false";
  EXPECT_EQ(by_market(web.play(), "1h"), "4+0");
  EXPECT_TRUE(is_assumed(web.play()));
  EXPECT_EQ(by_market(web.play({denied}), "1h"), "0+0");
  const Play documented = web.play({denied, "groups.web.multi_az_policy=COST_OPTIMIZED"});
  EXPECT_EQ(by_market(documented, "1h"), "4+0");
  EXPECT_FALSE(is_assumed(documented));
}

TEST(Compensation, KeepsTwoZonesEven) {
  const Play play = Web{.group = R"("desired_capacity": 6, "instances": [], "zones": ["a", "b"],
                          "multi_az_policy": "COMPOSABLE", "az_balance": true,
                          "on_demand_percentage_above_base_capacity": 0,
                          "compensate_with_on_demand": true)",
                        .configuration = kSpot,
                        .timeline = R"({"at": 0, "do": "stock_out", "market": "spot"})"}
                        .play();
  EXPECT_EQ(by_market(play, "1h"), "6+0");
  EXPECT_EQ(spread(play, "1h"), "3/3/0");
}

}  // namespace
}  // namespace fleetsim::one_group
