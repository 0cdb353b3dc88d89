// Where launches go, and what happens when they cannot.

#include <gtest/gtest.h>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

constexpr const char* kZoneCOutFor20m =
    R"({"at": 0, "do": "stock_out", "zone": "c", "for": "20m"})";

/// The pool of each launch, in order: "a t1 spot".
Lines launch_order(const Play& play) {
  const CloudSpec& cloud = play.scenario().cloud;
  Lines pools;
  for (const auto& [time, change] : play.all<InstanceChanged>()) {
    if (change.to != State::kPending) continue;
    const Profile& labels = play.profiles()[change.profile];
    pools.push_back(cloud.zones[labels.zone] + " " + cloud.types[labels.type].name +
                    (labels.market == Market::kSpot ? " spot" : ""));
  }
  return pools;
}

TEST(Placement, CustomPrioritiesGoFirst) {
  const Play play = Web{.group = R"("vswitch_ids": ["vsw1", "vsw2"], "desired_capacity": 4,
                                    "instances": [])",
                        .configuration = R"("instance_types": ["t1", "t2"], "custom_priorities": [
      {"vswitch_id": "vsw2", "instance_type": "t2"}, {"vswitch_id": "vsw1", "instance_type": "t2"}])",
                        .cloud = R"("vswitches": {"vsw1": {"zone": "a"}, "vsw2": {"zone": "b"}})",
                        .pools = R"({"stock": 1})"}
                        .play();
  EXPECT_EQ(launch_order(play), (Lines{"b t2", "a t2", "a t1", "b t1"}));
}

TEST(Placement, PriorityTriesEveryTypeBeforeTheNextZone) {
  const Play play = Web{.group = R"("desired_capacity": 5, "instances": [])",
                        .configuration = R"("instance_types": ["t1", "t2"])",
                        .pools = R"({"zone": "a", "instance_type": "t1", "stock": 2},
                {"zone": "a", "instance_type": "t2", "stock": 1})"}
                        .play();
  EXPECT_EQ(launch_order(play), (Lines{"a t1", "a t1", "a t2", "b t1", "b t1"}));
  EXPECT_EQ(activities(play), Lines{"1m30s scale_out Successful"});
}

/// The vendor's two types, with room for one instance in each pool.
Web vendor_prices(const std::string& mode, const std::string& types, int desired) {
  return {.group = R"("multi_az_policy": "COST_OPTIMIZED", "zones": ["a", "b"], "instances": [],
                      "price_comparison_mode": ")" +
                   mode + R"(", "desired_capacity": )" + std::to_string(desired),
          .configuration = both(types, R"("spot_strategy": "SpotAsPriceGo")"),
          .cloud = R"("instance_types": {"xlarge": {"vcpu": 8, "price": 1.393, "spot_price": 0.158},
                                         "large": {"vcpu": 4, "price": 0.697, "spot_price": 0.088}})",
          .pools = R"({"stock": 1})"};
}

TEST(Placement, CostOptimizedGoesUpThePriceList) {
  const Lines xlarge_first{"a xlarge spot", "b xlarge spot", "a large spot", "b large spot",
                           "a xlarge",      "b xlarge",      "a large",      "b large"};
  const Lines large_first{"a large spot", "b large spot", "a xlarge spot", "b xlarge spot",
                          "a large",      "b large",      "a xlarge",      "b xlarge"};
  const std::string weighted = R"("instance_type_override": [
    {"instance_type": "large", "weighted_capacity": 4},
    {"instance_type": "xlarge", "weighted_capacity": 8}])";
  const std::string plain = R"("instance_types": ["large", "xlarge"])";
  const std::string reversed = R"("instance_types": ["xlarge", "large"])";
  EXPECT_EQ(launch_order(vendor_prices("PricePerVCpu", plain, 8).play()), xlarge_first);
  EXPECT_EQ(launch_order(vendor_prices("PricePerVCpu", plain, 1).play()), Lines{"a xlarge spot"});
  EXPECT_EQ(launch_order(vendor_prices("PricePerUnit", reversed, 8).play()), large_first);
  EXPECT_EQ(launch_order(vendor_prices("PricePerUnit", reversed, 1).play()), Lines{"a large spot"});
  EXPECT_EQ(launch_order(vendor_prices("PricePerUnit", weighted, 48).play()), xlarge_first);
}

TEST(Placement, ComposableOrdersEachMarketByItsOwnStrategy) {
  const struct {
    const char *strategies, *assumptions;
    Lines order;
  } rows[] = {
      {"", "", {"a t2", "a t2 spot"}},
      {R"("allocation_strategy": "lowestPrice")", "", {"a t1", "a t2 spot"}},
      {R"("spot_allocation_strategy": "lowestPrice")", "", {"a t2", "a t1 spot"}},
      {R"("allocation_strategy": "lowestPrice")",
       R"("spot_strategy_inherits": true)",
       {"a t1", "a t1 spot"}},
  };
  for (const auto& row : rows) {
    const Play play =
        Web{.group = both(R"("multi_az_policy": "COMPOSABLE", "desired_capacity": 2,
      "instances": [], "on_demand_percentage_above_base_capacity": 50)",
                          row.strategies),
            .configuration = R"("instance_types": ["t2", "t1"], "spot_strategy": "SpotAsPriceGo")",
            .assumptions = row.assumptions}
            .play();
    EXPECT_EQ(launch_order(play), row.order) << row.strategies << row.assumptions;
  }
}

Web nine_with_zone_c_out(const std::string& mode, bool auto_rebalance) {
  return {.group = R"("multi_az_policy": "BALANCE", "desired_capacity": 9, "instances": [],
                      "balance_mode": ")" +
                   mode + R"(", "auto_rebalance": )" + (auto_rebalance ? "true" : "false"),
          .timeline = kZoneCOutFor20m};
}

TEST(Placement, BestEffortMovesLaunchesAndKeepsTheSkew) {
  for (const bool auto_rebalance : {false, true}) {
    const Play play = nine_with_zone_c_out("BalancedBestEffort", auto_rebalance).play();
    EXPECT_EQ(activities(play), Lines{"1m30s scale_out Successful"});
    EXPECT_EQ(spread(play, "1h"), "5/4/0");
  }
  const Play listed = nine_with_zone_c_out("BalancedBestEffort", false)
                          .play({"assumptions.best_effort_fallback=listed"});
  EXPECT_EQ(spread(listed, "1h"), "6/3/0");
}

TEST(Placement, BalancedOnlyStaysShortUntilStockReturns) {
  for (const bool auto_rebalance : {false, true}) {
    const Play play = nine_with_zone_c_out("BalancedOnly", auto_rebalance).play();
    EXPECT_EQ(activities(play, 3), (Lines{"30s scale_out Failed stock", "1m scale_out Failed stock",
                                          "1m30s scale_out Warning stock"}));
    EXPECT_EQ(spread(play, "19m"), "3/3/0");
    EXPECT_EQ(play.steps("in_service"), "0s=0 1m30s=6 21m30s=9");
    EXPECT_EQ(spread(play, "1h"), "3/3/3");
    EXPECT_EQ(play.at_end("failed_launches{zone=c}"), 3 * 40);  // 40 checks in 20 minutes.
  }
}

TEST(Placement, BalancedOnlyWithoutDesiredNeverMakesUpTheShortfall) {
  const Web web{
      .group = both(R"("multi_az_policy": "BALANCE", "balance_mode": "BalancedOnly")", rules({9})),
      .timeline = both(kZoneCOutFor20m, R"({"at": 0, "do": "execute_rule", "rule": "+9"})")};
  EXPECT_EQ(activities(web.play()), Lines{"1m30s scale_out Warning stock"});
  EXPECT_EQ(spread(web.play(), "1h"), "3/3/0");

  const Play rebalanced = web.play({"groups.web.auto_rebalance=true"});
  EXPECT_EQ(activities(rebalanced),
            (Lines{"1m30s scale_out Warning stock", "5m rebalance Failed stock",
                   "10m rebalance Failed stock", "15m rebalance Failed stock",
                   "22m30s rebalance Successful"}));
  EXPECT_EQ(spread(rebalanced, "1h"), "2/2/2");
}

TEST(Placement, ScalingEvensOutAnUnevenGroup) {
  const Web web{
      .group = both(R"("multi_az_policy": "BALANCE", "desired_capacity": 9)", fleet(5, 4, 0)),
      .timeline = R"({"at": "1m", "do": "set", "desired_capacity": 12},
                               {"at": "10m", "do": "set", "desired_capacity": 15})"};
  EXPECT_EQ(spread(web.play(), "9m"), "5/4/3");
  EXPECT_EQ(spread(web.play(), "1h"), "5/5/5");
  EXPECT_EQ(spread(web.play({"timeline.0.desired_capacity=6"}), "9m"), "3/3/0");
}

TEST(Placement, BalancesZonesNotVSwitches) {
  const Web web{.group = R"("multi_az_policy": "BALANCE", "balance_mode": "BalancedOnly",
                  "vswitch_ids": ["a1", "a2", "b1"], "desired_capacity": 6, "instances": [])",
                .cloud = R"("vswitches": {"a1": {"zone": "a", "free_addresses": 1},
                                          "a2": {"zone": "a"}, "b1": {"zone": "b"}})"};
  EXPECT_EQ(spread(web.play(), "1h"), "3/3/0");
  EXPECT_EQ(activities(web.play()), Lines{"1m30s scale_out Successful"});

  const Play full = web.play({"cloud.vswitches.a2.free_addresses=0"});
  EXPECT_EQ(spread(full, "1h"), "1/3/0");
  EXPECT_EQ(activities(full, 3).back(), "1m30s scale_out Warning addresses");
}

TEST(Placement, AzBalanceActsOnlyUnderComposable) {
  const Web web{.group = R"("az_balance": true, "desired_capacity": 6)"};
  EXPECT_EQ(spread(web.play({"groups.web.multi_az_policy=COMPOSABLE"}), "0s"), "2/2/2");
  EXPECT_EQ(spread(web.play({"groups.web.multi_az_policy=COST_OPTIMIZED"}), "0s"), "6/0/0");
  EXPECT_EQ(spread(web.play(), "0s"), "6/0/0");
}

TEST(Placement, EquallyEmptyZonesAreFilledAsListed) {
  const Web web{.group = R"("multi_az_policy": "BALANCE", "desired_capacity": 4, "instances": [])"};
  EXPECT_EQ(spread(web.play(), "1h"), "2/1/1");
  EXPECT_EQ(spread(web.play({R"(groups.web.zones=["b","c","a"])"}), "1h"), "1/2/1");
}

}  // namespace
}  // namespace fleetsim::one_group
