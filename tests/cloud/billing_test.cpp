#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

constexpr double kPerSecond = 0.36 / 3600;  // An on-demand t1.
constexpr double kExact = 1e-9;

/// One instance that is created and released at exactly these times.
Web alive_between(const std::string& created, const std::string& released) {
  return {.group = rules({1, -1}),
          .cloud = R"("boot_time": "30s", "remove_time": 0)",
          .timeline = R"({"do": "execute_rule", "rule": "+1", "at": ")" + created + R"("},
                         {"do": "execute_rule", "rule": "-1", "at": ")" +
                      released + R"("})",
          .duration = "3h"};
}

TEST(Billing, RaisesTheHourOfReleaseToAMinimum) {
  const struct {
    const char *created, *released;
    int vcpus, seconds;
  } rows[] = {
      {"59m", "2h20s", 1, 4260},  {"59m", "2h20s", 2, 3960}, {"59m", "2h20s", 4, 3780},
      {"59m", "2h20s", 64, 3780}, {"1m", "2m", 1, 600},      {"1m", "2m", 2, 300},
      {"1m", "2m", 4, 120},       {"1m", "6m1s", 2, 301},  // A floor, not a step.
      {"30m", "2h", 2, 5400},                              // On the hour is in the hour before.
      {"59m", "1h", 2, 300},
  };
  for (const auto& row : rows) {
    const Play play = alive_between(row.created, row.released)
                          .play({"cloud.instance_types.t1.vcpu=" + std::to_string(row.vcpus)});
    EXPECT_NEAR(play.at_end("cost"), row.seconds * kPerSecond, kExact)
        << row.created << " to " << row.released << " on " << row.vcpus;
  }
}

TEST(Billing, HoursAreThoseOfTheCalendar) {
  // From 00:30, the release falls 20 s into a clock hour.
  const Play play = alive_between("0s", "30m20s").play({"start=2026-01-05T00:30:00Z"});
  EXPECT_NEAR(play.at_end("cost"), (1800 + 300) * kPerSecond, kExact);
}

TEST(Billing, AnInstanceThatOutlivesTheRunGetsNoMinimum) {
  const Play play =
      Web{.group = R"("desired_capacity": 1, "instances": [])", .duration = "10s"}.play();
  EXPECT_NEAR(play.at_end("cost"), 10 * kPerSecond, kExact);
}

TEST(Billing, RunsFromCreationToReleaseWhateverTheState) {
  const Play play =
      Web{.group = R"("desired_capacity": 1, "instances": [], "loadbalancer_ids": ["lb"],
      "lifecycle_hooks": {"in": {"lifecycle_transition": "SCALE_IN", "heartbeat_timeout": 300},
                          "out": {"lifecycle_transition": "SCALE_OUT", "heartbeat_timeout": 120}})",
          .timeline =
              R"({"at": "10m", "do": "enter_standby", "count": 1}, {"at": "20m", "do": "exit_standby", "count": 1},
                   {"at": "30m", "do": "set", "desired_capacity": 0})"}
          .play();
  EXPECT_NEAR(play.at_end("cost"), (1800 + 300 + 60 + 60) * kPerSecond, kExact);
}

TEST(Billing, ALaunchWithoutStockIsFreeButOneThatFailsToStartIsNot) {
  Web web{.group = rules({1}), .timeline = R"({"at": 0, "do": "execute_rule", "rule": "+1"})"};
  EXPECT_EQ(web.play({R"(cloud.pools=[{"stock":0}])"}).at_end("cost"), 0);
  web.cloud = R"("images": {"default": {"failure_rate": 1}})";
  EXPECT_NEAR(web.play().at_end("cost"), 300 * kPerSecond, kExact);
}

TEST(Billing, ExtrasFollowTheMinimum) {
  const Play play =
      alive_between("1m", "2m").play({"groups.web.configurations.v1.extra_price=0.36"});
  EXPECT_NEAR(play.at_end("cost"), 2 * 300 * kPerSecond, kExact);
}

TEST(Billing, AStoppedInstancePaysOnlyItsExtrasAndNoMinimum) {
  const Play play = alive_between("1m", "2m")
                        .play({"groups.web.scaling_policy=recycle",
                               "groups.web.configurations.v1.extra_price=0.06"});
  EXPECT_NEAR(play.at_end("cost"), 60 * kPerSecond + 0.06 * 179 / 60, kExact);
}

TEST(Billing, ADetachedInstanceLeavesTheBillWithoutAMinimum) {
  const Play play = Web{.group = R"("desired_capacity": 1)",
                        .timeline = R"({"at": "1m", "do": "detach", "count": 1})"}
                        .play();
  EXPECT_NEAR(play.at_end("cost"), 60 * kPerSecond, kExact);
}

TEST(Billing, AnUnknownPriceMakesTheCostUnknown) {
  const Play play = Web{.group = R"("desired_capacity": 1)",
                        .cloud = R"("instance_types": {"t1": {"price": null}})"}
                        .play();
  EXPECT_TRUE(std::isnan(play.at_end("cost")));
  EXPECT_TRUE(play.warns(WarningCode::kUnknownPrice));
}

/// The vendor's spot example, with 08:00 as time 0.
Web bidding_two() {
  return {
      .group = R"("desired_capacity": 1, "instances": [])",
      .configuration =
          R"("instance_type": "t1", "spot_strategy": "SpotWithPriceLimit", "spot_price_limit": 2)",
      .cloud = R"("instance_types": {"t1": {"price": 5}})",
      .pools = R"({"market": "spot",
                       "price": [["0s", 1.5], ["30m", 2.5], ["1h", 1.8], ["1h30m", 1.6], ["2h", 3]]})",
      .duration = "3h"};
}

TEST(SpotBilling, IsFrozenForAnHourAndThenFollowsTheMarketUpToTheLimit) {
  const Play play = bidding_two().play();
  EXPECT_NEAR(play.at("1h", "cost"), 1.5, kExact);
  EXPECT_NEAR(play.at("2h", "cost"), 3.2, kExact);
  EXPECT_NEAR(play.at_end("cost"), 3.2 + 2.0 * 300 / 3600, kExact);
  EXPECT_EQ(play.steps("in_service"), "0s=0 1m30s=1 2h5m=0");
}

TEST(SpotBilling, WithoutProtectionTheFirstSpikeEndsIt) {
  const Play play = bidding_two().play({"groups.web.configurations.v1.spot_duration=0"});
  EXPECT_NEAR(play.at("59m", "cost"), 1.5 / 2 + 2.0 * 300 / 3600, kExact);
  EXPECT_EQ(play.steps("in_service"), "0s=0 1m30s=1 35m=0 1h1m30s=1 2h5m=0");
}

TEST(SpotBilling, FollowingTheMarketStopsAtTheOnDemandPriceAndSurvives) {
  const Play play = Web{.group = R"("desired_capacity": 1)",
                        .configuration = kSpot,
                        .pools = R"({"market": "spot", "price": [["0s", 0.1], ["30m", 9]]})"}
                        .play();
  EXPECT_NEAR(play.at_end("cost"), (0.1 + 0.36) / 2, kExact);
  EXPECT_EQ(play.steps("in_service"), "0s=1");
}

TEST(SpotBilling, HasNoMinimum) {
  Web web = alive_between("1m", "2m");
  web.configuration = kSpot;
  EXPECT_NEAR(web.play().at_end("cost"), 0.1 / 60, kExact);
}

Web container_between(const std::string& created, const std::string& released) {
  Web web = alive_between(created, released);
  web.group += R"(, "group_type": "ECI")";
  web.configuration = R"("cpu": 2, "memory": 4)";
  return web;
}

TEST(ContainerBilling, ChargesVcpusAndMemoryByTheSecondWithNoMinimum) {
  EXPECT_NEAR(container_between("0s", "1h").play().at_end("cost"), 0.069264, kExact);
  EXPECT_NEAR(container_between("0s", "10m").play().at_end("cost"), 0.011544, kExact);
  EXPECT_NEAR(container_between("0s", "1m").play().at_end("cost"), 0.0011544, kExact);
}

TEST(ContainerBilling, TheDefaultPricesAreInDollars) {
  const auto in = [](const std::string& currency) {
    return container_between("0s", "1h").play({"cloud.currency=" + currency});
  };
  EXPECT_NEAR(in("CNY").at_end("cost"), 0.069264 * 7.2, kExact);
  EXPECT_NEAR(in("USD").at_end("cost"), 0.069264, kExact);
  EXPECT_FALSE(in("USD").warns(WarningCode::kEstimatedPrice));
  EXPECT_TRUE(in("EUR").warns(WarningCode::kEstimatedPrice));
}

TEST(ContainerBilling, SumsContainersOrTakesTheTypesPrice) {
  Web web = container_between("0s", "1h");
  web.configuration = R"("containers": [{"cpu": 0.5, "memory": 1}, {"cpu": 1.5, "memory": 3}])";
  EXPECT_NEAR(web.play().at_end("cost"), 0.069264, kExact);
  EXPECT_NEAR(web.play({R"(cloud.eci_prices={"vcpu":1,"memory_gib":0.1})"}).at_end("cost"), 2.4,
              kExact);
  web.configuration = R"("instance_types": ["t1"])";
  EXPECT_NEAR(web.play().at_end("cost"), 0.36, kExact);
}

TEST(ContainerBilling, AFailureToStartIsFree) {
  const Play play = container_between("0s", "1h").play({"cloud.images.default.failure_rate=1"});
  EXPECT_EQ(play.at_end("failed_launches"), 1);
  EXPECT_EQ(play.at_end("cost"), 0);
}

TEST(ContainerBilling, EndsWhenTheInstanceDoes) {
  // Ten minutes at 0.069264 an hour, and at 0.6 for the extras. No check removes the instance.
  Web web{.group = R"("group_type": "ECI", "min_size": 1, "health_check_type": "NONE")",
          .configuration = R"("cpu": 2, "memory": 4, "extra_price": 0.6)"};
  const Play expired = web.play({"groups.web.configurations.v1.active_deadline_seconds=600"});
  EXPECT_NEAR(expired.at_end("cost"), 0.111544, kExact);
  EXPECT_EQ(expired.at_end("total"), 1);
  for (const char* fault : {R"("fail_instances", "count": 1)", R"("zone_outage", "zone": "a")"}) {
    web.timeline = std::string(R"({"at": "10m", "do": )") + fault + "}";
    EXPECT_NEAR(web.play().at_end("cost"), 0.111544, kExact) << fault;
  }
}

TEST(ContainerBilling, TheRemovalOfADeadInstanceIsFree) {
  const Play play = Web{.group = R"("group_type": "ECI", "instances": [{"zone": "a"}])",
                        .configuration = R"("cpu": 2, "memory": 4, "active_deadline_seconds": 600)"}
                        .play();
  EXPECT_EQ(play.steps("total"), "0s=1 11m=0");
  EXPECT_NEAR(play.at_end("cost"), 0.011544, kExact);
  EXPECT_EQ(play.at_end("cost"), play.at("10m", "cost"));
}

}  // namespace
}  // namespace fleetsim::one_group
