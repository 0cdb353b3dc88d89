// A refresh that meets faults and other activities.

#include "tests/providers/alibaba/refresh/rollout.h"

namespace fleetsim::rollout {
namespace {

constexpr const char* kNoStockOfB = R"({
  "duration": "8d",
  "cloud": {"pools": [{"instance_type": "large", "stock": 0}]},
  "groups": {"web": {"configurations": {"B": {"instance_types": ["large"]}}}}
})";

TEST(RefreshTrouble, WithoutStockLaunchFirstLosesNothing) {
  const Play run = play(healthy(100, 120), "", kNoStockOfB);
  EXPECT_EQ(statuses(run), "604800=Failed");
  EXPECT_EQ(run.steps("in_service"), "0s=10");
}

TEST(RefreshTrouble, WithoutStockTheDipLastsTheWeek) {
  const Play run = play({}, "", kNoStockOfB);
  EXPECT_EQ(statuses(run), "604800=Failed");
  EXPECT_EQ(run.steps("in_service{configuration=A}"), "0s=8 7d2m=10");
  EXPECT_FALSE(run.warns(WarningCode::kServiceGaveUp));
}

TEST(RefreshTrouble, AStallTimeoutFailsItSooner) {
  EXPECT_EQ(statuses(play({"assumptions.stall_timeout=1h"}, "", kNoStockOfB)), "3600=Failed");
}

TEST(RefreshTrouble, CancelDropsThePairsThatFailed) {
  const Play run = play({}, R"({"at": 100, "do": "cancel_refresh"})", kNoStockOfB);
  EXPECT_EQ(statuses(run), "100=Cancelling 100=Cancelled");
  EXPECT_EQ(run.steps("in_service{configuration=A}"), "0s=8 4m=10");
}

TEST(RefreshTrouble, AFailedLaunchIsRetriedAtTheChecks) {
  const Play run = play({}, R"({"at": 100, "do": "stock_out", "for": 100})");
  EXPECT_EQ(launches(run), "0=4 210=4 360=2");
  EXPECT_EQ(statuses(run), "510=Successful");
}

TEST(RefreshTrouble, AnAbandonedLaunchKeepsItsOldInstance) {
  const Play run = play(healthy(100, 120, {"duration=500", R"(groups.web.lifecycle_hooks={"test": {
      "lifecycle_transition": "SCALE_OUT", "heartbeat_timeout": 60, "default_result": "ABANDON"}})"}));
  EXPECT_EQ(launches(run), "0=2 180=2 360=2");
  EXPECT_EQ(run.steps("in_service{configuration=A}"), "0s=10");
}

TEST(RefreshTrouble, AnOutageInMidBatchCostsTheReplacementsOneMoreBoot) {
  // At 60 the 4 replacements and 1 old instance die in a. The 4 start again in b, as does the
  // refill, which is new. That leaves 5 old ones for two more batches.
  const Play run = play({R"(groups.web.instances=[{"zone": "b", "count": 9, "age": "1h"},
                                                  {"zone": "a"}])"},
                        R"({"at": 60, "do": "zone_outage", "zone": "a"})");
  EXPECT_EQ(launches(run), "0=4 60=4 210=4 360=1");
  EXPECT_EQ(launches(run, Reason::kScaleOut), "60=1");
  EXPECT_EQ(run.steps("in_service"), "0s=8 1m=7 3m=10 3m30s=8 5m30s=10");
  EXPECT_EQ(statuses(run), "510=Successful");
  EXPECT_EQ(run.at_end("total{zone=b,configuration=B}"), 10);
}

TEST(RefreshTrouble, AnOutageOfEveryInstanceEndsInAWholeNewFleet) {
  const Play run = play({}, R"({"at": 60, "do": "zone_outage", "zone": "a"})");
  EXPECT_EQ(launches(run), "0=4 60=4");
  EXPECT_EQ(launches(run, Reason::kScaleOut), "60=6");
  EXPECT_EQ(statuses(run), "180=Successful");
  EXPECT_EQ(run.at_end("total"), 10);
}

TEST(RefreshTrouble, AReplacementThatDiesBeforeItsBatchEndsIsLaunchedAgain) {
  const Play run = play({}, R"({"at": 130, "do": "fail_instances", "instances": ["web-11"]})");
  EXPECT_EQ(launches(run), "0=4 150=1 270=4 420=2");
  EXPECT_EQ(launches(run, Reason::kScaleOut), "");
  EXPECT_EQ(run.at_end("total"), 10);
}

TEST(RefreshTrouble, AReclaimInMidBatchRefillsOnlyTheUnpairedInstances) {
  // All 10 go at 300, while the first 2 replacements boot until 600.
  const Play run = play(
      healthy(100, 120,
              {"cloud.boot_time=10m", "groups.web.configurations.A.spot_strategy=SpotAsPriceGo"}),
      R"({"at": 0, "do": "spot_reclaim", "percent": 100})");
  EXPECT_EQ(launches(run), "0=2");
  EXPECT_EQ(launches(run, Reason::kScaleOut), "300=8");
  EXPECT_EQ(run.steps("in_service"), "0s=10 5m=0 10m=2 15m=10");
  EXPECT_EQ(statuses(run), "600=Successful");
  EXPECT_EQ(run.at_end("total{configuration=B}"), 10);
}

TEST(RefreshTrouble, ARebalanceInMidBatchMovesOtherInstancesAndMakesThemNew) {
  // The batch's 2 replacements go to b and take all the room, until their old ones leave at 120.
  // The rebalance then moves 2, and the next batch evens out the rest.
  const Play run = play(healthy(100, 120,
                                {"groups.web.multi_az_policy=BALANCE",
                                 R"(groups.web.instances=[{"zone": "a", "count": 10}])"}),
                        R"({"at": 60, "do": "rebalance"})");
  EXPECT_EQ(refusals(run), "");
  EXPECT_EQ(launches(run, Reason::kRebalance), "120=2");
  EXPECT_EQ(run.at_end("launched{reason=refresh}"), 8);
  EXPECT_EQ(most_committed(run), 12);
  EXPECT_EQ(run.at_end("min(in_service)"), 10);
  EXPECT_EQ(run.at_end("total{configuration=B,zone=a}"), 5);
  EXPECT_EQ(run.at_end("total{configuration=B,zone=b}"), 5);
  EXPECT_EQ(run.at_end("refreshes{status=Successful}"), 1);
}

TEST(RefreshTrouble, AScaleOutInMidBatchAddsNewInstancesAndWidensTheNextBatch) {
  // At 150 the bounds are 12 and 18, with 15 committed and 10 serving: room for 3.
  // At 300 all 15 serve: room for 6, of which 3 are needed.
  const Play run = play({}, R"({"at": 60, "do": "set", "desired_capacity": 15})");
  EXPECT_EQ(launches(run, Reason::kScaleOut), "60=5");
  EXPECT_EQ(launches(run), "0=4 150=3 300=3");
  EXPECT_EQ(run.at_end("total{configuration=B}"), 15);
}

TEST(RefreshTrouble, AScaleInInMidBatchSparesThePairs) {
  const Play run = play({}, R"({"at": 60, "do": "set", "desired_capacity": 5})");
  EXPECT_EQ(run.at_end("terminated{reason=scale_in,configuration=A}"), 5);
  EXPECT_EQ(launches(run), "0=4 150=1");
  EXPECT_EQ(run.at_end("total"), 5);
}

TEST(RefreshTrouble, AScaleInBelowThePairsFinishesAfterTheBatch) {
  const Play run = play({}, R"({"at": 60, "do": "set", "desired_capacity": 2})");
  EXPECT_EQ(statuses(run), "150=Successful");
  EXPECT_EQ(run.at("180s", "total"), 2);
}

TEST(RefreshTrouble, ARuleCountsEachPairOnce) {
  const Play run = play({R"(groups.web.rules={"one": {
      "adjustment_type": "QuantityChangeInCapacity", "adjustment_value": 1}})"},
                        R"({"at": 60, "do": "execute_rule", "rule": "one"})");
  EXPECT_EQ(run.steps("desired"), "0s=10 1m=11");
}

TEST(RefreshTrouble, ABrokenImageSucceedsUnderTheEcsCheck) {
  const Play run = play({R"(cloud.images={"app-2": {"broken_rate": 1}})"});
  EXPECT_EQ(statuses(run), "450=Successful");
  EXPECT_EQ(run.at_end("in_service"), 0);
}

TEST(RefreshTrouble, AFailedLaunchIsNotRetriedInTheSameInstant) {
  EXPECT_EQ(play({"duration=60"}, "", kNoStockOfB).steps("failed_launches"), "0s=4 30s=8 1m=12");
}

TEST(RefreshTrouble, AFailureOrAStallIsWarnedOf) {
  const Play failed = play({}, "", kNoStockOfB);
  EXPECT_TRUE(failed.warns(WarningCode::kRefreshFailed));
  EXPECT_FALSE(failed.warns(WarningCode::kRefreshStalled));
  EXPECT_TRUE(play({"duration=1h"}, "", kNoStockOfB).warns(WarningCode::kRefreshStalled));
  EXPECT_FALSE(play({"duration=59m"}, "", kNoStockOfB).warns(WarningCode::kRefreshStalled));
  const Settings no_room{"groups.web.max_size=10", "assumptions.surge_above_max_size=false"};
  EXPECT_TRUE(play(healthy(100, 120, no_room)).warns(WarningCode::kRefreshStalled));
}

TEST(RefreshTrouble, ASlowBatchOrAPauseIsNoStall) {
  EXPECT_FALSE(play({"cloud.boot_time=5h"}).warns(WarningCode::kRefreshStalled));
  EXPECT_FALSE(play(checkpoints("20,100", 2000)).warns(WarningCode::kRefreshStalled));
}

}  // namespace
}  // namespace fleetsim::rollout
