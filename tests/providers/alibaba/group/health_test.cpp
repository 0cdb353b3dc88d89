// Health checks, bad images, load balancers and the maximum lifetime.

#include <gtest/gtest.h>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

constexpr const char* kOneDiesAt70s =
    R"({"at": "70s", "do": "fail_instances", "instances": ["web-1"]})";

TEST(Health, TheNextCheckRemovesADeadInstanceAndLaunchesAnother) {
  const Play play =
      Web{.group = R"("desired_capacity": 2, "min_size": 2)", .timeline = kOneDiesAt70s}.play();
  EXPECT_EQ(life_of(play, "web-1"), "0s=InService 1m10s=Unhealthy 1m30s=Removing 2m30s=Terminated");
  EXPECT_EQ(life_of(play, "web-3"), "1m30s=Pending 3m=InService");
}

TEST(Health, ADeadInstanceThatNoCheckSeesCountsAsCapacity) {
  for (const char* why : {R"("health_check_type": "NONE")", R"("protected_instances": ["web-1"])",
                          R"("instances": [{"zone": "a", "state": "Standby"}, {"zone": "a"}])"}) {
    const Play play =
        Web{.group = both(R"("desired_capacity": 2)", why), .timeline = kOneDiesAt70s}.play();
    EXPECT_EQ(play.steps("total"), "0s=2") << why;
    EXPECT_EQ(play.at_end("shortfall"), 1) << why;
  }
}

TEST(Health, ADeadInstanceGoesOnceItsProtectionEnds) {
  const Play play =
      Web{.group = R"("desired_capacity": 2, "protected_instances": ["web-1"])",
          .timeline = both(kOneDiesAt70s, R"({"at": "10m", "do": "unprotect", "count": 1})")}
          .play();
  EXPECT_EQ(play.steps("in_service"), "0s=2 1m10s=1 11m30s=2");
}

TEST(Health, ANewMemberIsSparedForTheAssumedGrace) {
  const Play play = Web{.group = R"("desired_capacity": 2)",
                        .timeline = kOneDiesAt70s,
                        .assumptions = R"("health_grace": "5m")"}
                        .play();
  EXPECT_EQ(play.steps("in_service"), "0s=2 1m10s=1 6m30s=2");
}

TEST(Health, AZoneOutageLosesItsInstancesAndFailsLaunchesThere) {
  const Web web{.group = R"("desired_capacity": 6, "multi_az_policy": "BALANCE")",
                .timeline = R"({"at": "10m", "do": "zone_outage", "zone": "b", "for": "20m"})"};
  EXPECT_EQ(web.play().steps("in_service"), "0s=6 10m=4 11m30s=6");
  EXPECT_EQ(spread(web.play(), "1h"), "3/0/3");
  const Play only = web.play({"groups.web.balance_mode=BalancedOnly"});
  EXPECT_EQ(only.steps("in_service"), "0s=6 10m=4 31m30s=6");
  EXPECT_EQ(activities(only, 1), Lines{"10m scale_out Failed outage"});
}

TEST(BadImage, AnInstanceThatFailsToStartIsReleasedAndTriedAgain) {
  const Play play = Web{.group = R"("desired_capacity": 1, "instances": [])",
                        .cloud = R"("images": {"default": {"failure_rate": 1, "boot_time": "2m"}})",
                        .duration = "5m"}
                        .play();
  EXPECT_EQ(life_of(play, "web-1"), "0s=Pending 2m=Terminated");
  EXPECT_EQ(activities(play), (Lines{"2m scale_out Failed image", "4m scale_out Failed image"}));
}

TEST(BadImage, FailsItsShareOfLaunches) {
  const Play play = Web{.group = R"("max_size": 1000, "desired_capacity": 1000, "instances": [])",
                        .cloud = R"("images": {"default": {"failure_rate": 0.2}})"}
                        .play();
  EXPECT_NEAR(play.at("90s", "in_service"), 800, 51);  // Four deviations of sqrt(160).
  EXPECT_EQ(play.at_end("in_service"), 1000);
}

TEST(BadImage, OnlyALoadBalancersCheckNoticesABrokenInstance) {
  const Web web{.group = R"("desired_capacity": 1, "instances": [], "server_groups": [{}])",
                .cloud = R"("images": {"default": {"broken_rate": 1}})"};
  EXPECT_EQ(life_of(web.play(), "web-1"), "0s=Pending 2m30s=Unhealthy");
  for (const char* check : {"groups.web.health_check_type=LOAD_BALANCER",
                            R"(groups.web.health_check_types=["LOAD_BALANCER","ECS"])"}) {
    EXPECT_EQ(life_of(web.play({check}), "web-1"),
              "0s=Pending 2m30s=Unhealthy 2m30s=Removing 4m30s=Terminated");
  }
}

TEST(LoadBalancer, AnyKindDelaysJoiningAndLeaving) {
  for (const char* balancer :
       {R"("loadbalancer_ids": ["lb-1"])", R"("server_groups": [{"weight": 10}])",
        R"("alb_server_group": [{"weight": 10}, {"weight": 20}])"}) {
    const Web web{.group = both(R"("desired_capacity": 1, "instances": [])", balancer),
                  .timeline = R"({"at": "10m", "do": "set", "desired_capacity": 0})"};
    EXPECT_EQ(life_of(web.play(), "web-1"),
              "0s=Pending 2m30s=InService 10m=Removing 12m=Terminated");
    EXPECT_EQ(life_of(web.play({"assumptions.lb_attach_delay=5s", "assumptions.lb_drain_delay=5m"}),
                      "web-1"),
              "0s=Pending 1m35s=InService 10m=Removing 16m=Terminated");
  }
}

TEST(LoadBalancer, WeightZeroServesNothing) {
  const Web web{.group = R"("desired_capacity": 1, "alb_server_group": [{"weight": 0}],
                            "load": {"demand": 2, "per_instance": 10})"};
  EXPECT_DOUBLE_EQ(web.play().at_end("unserved"), 2 * 3600);
  EXPECT_EQ(web.play({"groups.web.alb_server_group.0.weight=1"}).at_end("unserved"), 0);
}

Web two_that_expire_at_10m() {
  return {.group = R"("desired_capacity": 4, "max_instance_lifetime": 86400, "instances": [
            {"zone": "a", "count": 2, "age": "23h50m"}, {"zone": "a", "age": "9d", "attached": true},
            {"zone": "a", "age": "9d", "state": "Protected"}])"};
}

TEST(MaxLifetime, ReplacesTheGroupsOwnInstancesOneAtATime) {
  const Play play = two_that_expire_at_10m().play();
  EXPECT_EQ(activities(play), (Lines{"12m30s lifetime Successful", "15m lifetime Successful"}));
  EXPECT_EQ(entered(play, State::kTerminated), "web-1 web-2");
  EXPECT_EQ(play.steps("in_service"), "0s=4");
}

TEST(MaxLifetime, CanBeAssumedToRemoveFirstAndInBatches) {
  const Play play = two_that_expire_at_10m().play(
      {"assumptions.lifetime_order=remove_first", "assumptions.lifetime_batch=5"});
  EXPECT_EQ(play.steps("in_service"), "0s=4 10m=2 11m30s=4");
}

TEST(MaxLifetime, KeepsAnExpiredInstanceUntilItCanBeReplaced) {
  Web web = two_that_expire_at_10m();
  web.timeline = R"({"at": 0, "do": "stock_out", "for": "30m"})";
  EXPECT_EQ(life_of(web.play(), "web-1"), "0s=InService 31m30s=Removing 32m30s=Terminated");
}

TEST(MaxLifetime, RemovingFirstLosesCapacityWhenNothingCanBeLaunched) {
  Web web = two_that_expire_at_10m();
  web.timeline = R"({"at": 0, "do": "stock_out", "for": "30m"})";
  web.assumptions = R"("lifetime_order": "remove_first", "lifetime_batch": 2)";
  EXPECT_EQ(web.play().steps("in_service"), "0s=4 10m=2 31m30s=4");
}

TEST(MaxLifetime, AHeavierReplacementStandsInForSeveral) {
  const Play play =
      Web{.group = R"("max_instance_lifetime": 86400,
      "instances": [{"zone": "a", "count": 8, "instance_type": "t2", "age": "2d"}])",
          .configuration =
              R"("instance_type_override": [{"instance_type": "t1", "weighted_capacity": 4},
                                                   {"instance_type": "t2", "weighted_capacity": 1}])"}
          .play();
  EXPECT_EQ(play.steps("capacity"), "0s=8");
  EXPECT_EQ(play.at_end("in_service"), 2);
}

TEST(MaxLifetime, IsADayAtLeastAndNeverWithRecycle) {
  EXPECT_NE(Web{.group = R"("max_instance_lifetime": 3600)"}.errors().find("at least 86400"),
            std::string::npos);
  EXPECT_NE(
      Web{.group = R"("max_instance_lifetime": 86400, "scaling_policy": "recycle")"}.errors().find(
          "not allowed"),
      std::string::npos);
  Web web = two_that_expire_at_10m();
  web.timeline = R"({"at": "1m", "do": "set", "scaling_policy": "recycle"})";
  EXPECT_EQ(refusals(web.play()), Lines{"InvalidParameter.Conflict"});
}

}  // namespace
}  // namespace fleetsim::one_group
