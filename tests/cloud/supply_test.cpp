// Stock, addresses, quotas, and what makes the cloud take a spot instance back.

#include <gtest/gtest.h>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

TEST(Supply, ABlockHoldsItsAddressesLessFour) {
  const Play play =
      Web{.group = R"("desired_capacity": 40, "vswitch_ids": ["small", "large"], "instances": [])",
          .cloud = R"("vswitches": {"small": {"zone": "a", "cidr_block": "10.0.0.0/29"},
                              "large": {"zone": "b", "cidr_block": "10.0.1.0/27"}})"}
          .play();
  EXPECT_EQ(spread(play, "1h"), "4/28/0");
  EXPECT_EQ(activities(play, 1), Lines{"30s scale_out Failed addresses"});
}

TEST(Supply, AnAddressIsHeldUntilRelease) {
  const Play play = Web{.group = R"("desired_capacity": 1, "vswitch_ids": ["vsw"])",
                        .cloud = R"("vswitches": {"vsw": {"zone": "a", "free_addresses": 1}})",
                        .timeline = R"({"at": "1m", "do": "fail_instances", "count": 1})"}
                        .play();
  EXPECT_EQ(life_of(play, "web-2"), "2m=Pending 3m30s=InService");
}

/// A second group, `batch`, that runs three on-demand instances of t1 in zone a.
constexpr const char* kNeighbour = R"("groups": {"batch": {"min_size": 3, "max_size": 3,
  "configurations": {"v1": {"instance_type": "t1"}}}})";

TEST(Supply, GroupsShareStockAndQuotas) {
  const Web web{.group = R"("desired_capacity": 9, "zones": ["a"], "instances": [])",
                .top = kNeighbour};
  const struct {
    const char* limit;
    int launched;
  } rows[] = {{R"(cloud.pools=[{"stock":5}])", 2},
              {R"(cloud.quotas=[{"vcpus":15}])", 4},
              {R"(cloud.quotas=[{"vcpus":8,"market":"on_demand"}])", 1},
              {R"(cloud.quotas=[{"vcpus":0,"market":"spot"}])", 9}};
  for (const auto& row : rows) {
    EXPECT_EQ(web.play({row.limit}).at_end("in_service{group=web}"), row.launched) << row.limit;
  }
}

TEST(Supply, ASettledGroupLeavesRoomForAnotherGroupsListedInstances) {
  const Play play =
      Web{.group = R"("desired_capacity": 5, "zones": ["a"])",
          .pools = R"({"stock": 5})",
          .top =
              R"("groups": {"worker": {"min_size": 0, "max_size": 3, "instances": [{"zone": "a", "count": 3}],
                                    "configurations": {"v1": {"instance_type": "t1"}}}})"}
          .play();
  EXPECT_EQ(play.steps("in_service{group=web}"), "0s=2");
}

TEST(Supply, AQuotaFailureHasNoFallback) {
  const Play play =
      Web{.group = R"("multi_az_policy": "COST_OPTIMIZED", "desired_capacity": 4, "instances": [])",
          .configuration = kSpotOfThreeTypes,
          .cloud = R"("quotas": [{"market": "spot", "vcpus": 4}])"}
          .play();
  EXPECT_EQ(by_market(play, "1h"), "0+2");
  EXPECT_EQ(activities(play, 1), Lines{"30s scale_out Failed quota"});
}

TEST(Supply, AStockOutSparesRunningAndReservedInstances) {
  const Web web{.group = R"("desired_capacity": 2, "zones": ["a"])",
                .timeline = R"({"at": "1m", "do": "stock_out", "for": "9m"},
                               {"at": "2m", "do": "set", "desired_capacity": 5})"};
  EXPECT_EQ(web.play().steps("total"), "0s=2 10m=5");
  EXPECT_EQ(web.play({R"(cloud.pools=[{"reserved":3}])"}).steps("total"), "0s=2 2m=3 10m=5");
}

TEST(Supply, OnDemandInstancesOutlastAFallInStock) {
  const Play play =
      Web{.group = R"("desired_capacity": 4)", .pools = R"({"stock": [["0s", 4], ["1m", 0]]})"}
          .play();
  EXPECT_EQ(play.steps("in_service"), "0s=4");
}

Web four_spot_in_one_zone(const std::string& pools) {
  return {.group = R"("desired_capacity": 4, "zones": ["a"])",
          .configuration = kSpot,
          .pools = pools,
          .duration = "2h"};
}

TEST(SpotMarket, ReclaimsTheExcessOverStockAtTheNextReview) {
  const Web web = four_spot_in_one_zone(R"({"stock": [["0s", 4], ["11m", 1]]})");
  EXPECT_EQ(web.play().steps("in_service"), "0s=4 20m=1");
  EXPECT_EQ(web.play({"assumptions.initial_spot_protected=true"}).steps("in_service"),
            "0s=4 1h5m=1");
}

TEST(SpotMarket, MissesADipBetweenTwoReviews) {
  const Web web = four_spot_in_one_zone(R"({"stock": [["0s", 4], ["11m", 0], ["14m", 4]]})");
  EXPECT_EQ(web.play().at_end("reclaimed"), 0);
}

TEST(SpotMarket, ALifetimeNeverEndsInsideTheProtectedHour) {
  Web web = four_spot_in_one_zone(R"({"lifetime": "10m"})");
  web.group += R"(, "instances": [])";
  EXPECT_EQ(web.play().steps("reclaimed"), "0s=0 1h5m=4");
  EXPECT_EQ(
      web.play({"groups.web.configurations.v1.spot_duration=0", "duration=20m"}).steps("reclaimed"),
      "0s=0 15m=4");
}

TEST(SpotMarket, ABidEqualToThePriceLaunchesAndSurvives) {
  Web web = four_spot_in_one_zone(
      R"({"market": "spot", "price": [["0s", 0.21], ["10m", 0.2], ["90m", 0.201]]})");
  web.configuration =
      R"("instance_type": "t1", "spot_strategy": "SpotWithPriceLimit", "spot_price_limit": 0.2)";
  EXPECT_EQ(activities(web.play(), 1), Lines{"0s scale_out Failed price"});
  EXPECT_EQ(web.play().steps("in_service"), "0s=0 11m30s=4 1h35m=0");
}

TEST(SpotMarket, TakesTheLowestBidFirst) {
  const Play play = Web{.group = R"("active_configuration": "v1", "configurations": {
      "low": {"instance_type": "t1", "spot_strategy": "SpotWithPriceLimit", "spot_price_limit": 0.11}},
      "instances": [{"zone": "a", "count": 9}, {"id": "thrifty", "zone": "a", "configuration": "low"}])",
                        .configuration = kSpot,
                        .pools = R"({"stock": [["0s", 10], ["10m", 9]]})"}
                        .play();
  EXPECT_EQ(entered(play, State::kTerminated), "thrifty");
}

TEST(SpotMarket, GivesAContainerThreeMinutesOfNotice) {
  Web web = four_spot_in_one_zone("");
  web.group += R"(, "group_type": "ECI")";
  web.cloud = R"("boot_time": null)";
  web.timeline = R"({"at": "10m", "do": "spot_reclaim", "count": 1})";
  EXPECT_EQ(web.play().steps("in_service"), "0s=4 13m=3 13m30s=4");
}

constexpr const char* kTwoSmallVSwitches =
    R"("vswitches": {"one": {"zone": "a", "free_addresses": 2},
                     "two": {"zone": "a", "free_addresses": 2}})";

TEST(Supply, ListedInstancesOfAllGroupsShareTheAddresses) {
  const Web web{
      .group = R"("vswitch_ids": ["one", "two"], "instances": [{"zone": "a", "count": 2}])",
      .cloud = kTwoSmallVSwitches,
      .top = R"("groups": {"batch": {"min_size": 0, "max_size": 9,
                  "vswitch_ids": ["one", "two"], "instances": [{"zone": "a", "count": 2}],
                  "configurations": {"v1": {"instance_type": "t1"}}}})"};
  EXPECT_FALSE(web.play().warns(WarningCode::kAddressesExceeded));
  EXPECT_EQ(web.play({"groups.web.min_size=3"}).at_end("in_service"), 4);
  const Play overfull = web.play({"groups.web.instances.0.count=3"});
  EXPECT_TRUE(overfull.warns(WarningCode::kAddressesExceeded));
  EXPECT_EQ(overfull.at_end("in_service"), 5);
}

TEST(Supply, AttachedInstancesFillEachVSwitchAndThenWarn) {
  const Web web{.group = R"("vswitch_ids": ["one", "two"])",
                .cloud = kTwoSmallVSwitches,
                .timeline = R"({"at": "1m", "do": "attach", "count": 4})"};
  EXPECT_FALSE(web.play().warns(WarningCode::kAddressesExceeded));
  const Play overfull = web.play({"timeline.0.count=5"});
  EXPECT_TRUE(overfull.warns(WarningCode::kAddressesExceeded));
  EXPECT_EQ(overfull.at_end("in_service"), 5);
}

}  // namespace
}  // namespace fleetsim::one_group
