#include <gtest/gtest.h>

#include "sim/providers/alibaba/controller/replacement/wave_limits.h"
#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

Web rebalanced_at_1m(int in_a, int in_b, int in_c, int max_size = 100) {
  return {.group = both(fleet(in_a, in_b, in_c),
                        R"("multi_az_policy": "BALANCE", "max_size": )" + std::to_string(max_size) +
                            R"(, "desired_capacity": )" + std::to_string(in_a + in_b + in_c)),
          .timeline = R"({"at": "1m", "do": "rebalance"})"};
}

TEST(Rebalance, MayPassMaxByATenthRoundedUp) {
  const struct {
    int max_size, highest;
  } rows[] = {{1, 2}, {10, 11}, {11, 13}, {15, 17}, {30, 33}, {100, 110}, {2000, 2020}};
  for (const auto& row : rows) {
    // The zone is dropped so that even one instance has to move. At 2000 the limit of 20 moves
    // binds before the headroom of 200.
    const Play play =
        rebalanced_at_1m(row.max_size, 0, 0, row.max_size).play({R"(groups.web.zones=["b"])"});
    EXPECT_EQ(play.at_end("max(total)"), row.highest) << row.max_size;
    EXPECT_EQ(alibaba::highest_total(row.max_size), row.max_size == 2000 ? 2200 : row.highest);
  }
}

TEST(Rebalance, AtMaxMovesInWaves) {
  const Play play = rebalanced_at_1m(9, 6, 0, 15).play();
  // A wave takes 150 s, and the next begins at the instant that the last one's instances go.
  std::vector<int> totals;
  int total = 0;
  for (const auto& [time, change] : play.all<InstanceChanged>()) {
    const int step = (change.from == State::kTerminated) - (change.to == State::kTerminated);
    total += step;
    if (step != 0 && time > Time{}) totals.push_back(total);
  }
  EXPECT_EQ(totals, (std::vector{16, 17, 16, 15, 16, 17, 16, 15, 16, 15}));
  EXPECT_EQ(play.steps("total"), "0s=15 1m=17 6m=16 8m30s=15");
  EXPECT_EQ(play.steps("in_service"), "0s=15");
  EXPECT_EQ(play.steps("desired"), "0s=15");
  EXPECT_EQ(spread(play, "1h"), "5/5/5");
  EXPECT_EQ(activities(play), Lines{"8m30s rebalance Successful"});
}

TEST(Rebalance, CanBeAssumedToStopAfterOneWave) {
  const Play play = rebalanced_at_1m(9, 6, 0, 15).play({"assumptions.rebalance_waves=false"});
  EXPECT_EQ(spread(play, "1h"), "7/6/2");
}

TEST(Rebalance, MovesTwentyAtATime) {
  Web web = rebalanced_at_1m(45, 45, 0, 200);
  web.timeline += R"(, {"at": "10m", "do": "rebalance"}, {"at": "20m", "do": "rebalance"})";
  const Play play = web.play();
  EXPECT_EQ(play.at("9m", "max(total)"), 110);
  EXPECT_EQ(spread(play, "9m"), "35/35/20");
  EXPECT_EQ(spread(play, "19m"), "30/30/30");
  EXPECT_EQ(refusals(play), Lines{"OperationDenied"});
}

TEST(Rebalance, IsRefusedWhenItCannotOrNeedNotRun) {
  const struct {
    Web web;
    const char *setting, *code;
  } rows[] = {
      {rebalanced_at_1m(4, 3, 3), "seed=1", "OperationDenied"},
      {rebalanced_at_1m(9, 0, 0), "groups.web.multi_az_policy=PRIORITY", "OperationDenied"},
      {rebalanced_at_1m(5, 4, 0), "groups.web.enabled=false", "IncorrectScalingGroupStatus"},
      {rebalanced_at_1m(5, 4, 0), R"(groups.web.suspended_processes=["ScaleIn"])",
       "ProcessSuspended"},
      {rebalanced_at_1m(5, 4, 0), R"(groups.web.suspended_processes=["ScaleOut"])",
       "ProcessSuspended"},
      {rebalanced_at_1m(5, 4, 0), "assumptions.rebalance_min_skew=6", "OperationDenied"},
  };
  for (const auto& row : rows) {
    const Play play = row.web.play({row.setting});
    EXPECT_EQ(refusals(play), Lines{row.code}) << row.setting;
    EXPECT_EQ(activities(play), Lines{"1m rebalance Rejected"}) << row.setting;
    EXPECT_EQ(spread(play, "1h"), spread(play, "0s")) << row.setting;
  }
}

TEST(Rebalance, AFailedLaunchRemovesNothing) {
  Web web = rebalanced_at_1m(4, 4, 0);
  web.pools = R"({"zone": "c", "stock": 0})";
  EXPECT_EQ(activities(web.play()), Lines{"1m rebalance Failed stock"});
  EXPECT_EQ(spread(web.play(), "1h"), "4/4/0");
}

TEST(Rebalance, AReplacementThatFailsToStartRemovesNothing) {
  Web web = rebalanced_at_1m(4, 4, 0);
  web.cloud = R"("images": {"default": {"failure_rate": 1}})";
  EXPECT_EQ(activities(web.play()), Lines{"2m30s rebalance Failed image"});
  EXPECT_EQ(web.play().steps("in_service"), "0s=8");
}

TEST(Rebalance, LeavesProtectedInstancesWhereTheyAre) {
  const Play play = rebalanced_at_1m(6, 0, 0).play(
      {R"(groups.web.protected_instances=["web-1","web-2","web-3","web-4"])"});
  EXPECT_EQ(spread(play, "1h"), "4/1/1");
}

TEST(Rebalance, KeepsTheOnDemandShare) {
  const Play play = Web{.group = R"("multi_az_policy": "COMPOSABLE", "az_balance": true,
    "desired_capacity": 6, "on_demand_percentage_above_base_capacity": 50,
    "instances": [{"zone": "a", "count": 3, "market": "on_demand"}, {"zone": "a", "count": 3}])",
                        .configuration = kSpot,
                        .timeline = R"({"at": "1m", "do": "rebalance"})"}
                        .play();
  EXPECT_EQ(spread(play, "1h"), "2/2/2");
  EXPECT_EQ(by_market(play, "1h"), "3+3");
}

TEST(Rebalance, ComesToRestWhenReplacementsWeighMoreThanTheOld) {
  const Play play =
      Web{.group = R"("multi_az_policy": "BALANCE", "desired_capacity": 24,
    "instances": [{"zone": "a", "count": 24, "instance_type": "t2"}])",
          .configuration =
              R"("instance_type_override": [{"instance_type": "t1", "weighted_capacity": 4},
                                                   {"instance_type": "t2", "weighted_capacity": 1}])",
          .timeline = R"({"at": "1m", "do": "rebalance"})"}
          .play();
  EXPECT_GE(play.at_end("min(capacity)"), 24);
  EXPECT_LT(play.at_end("capacity"), 24 + 4);
  EXPECT_LT(play.at_end("capacity{zone=a} - capacity{zone=c}"), 2 * 4);
  EXPECT_LT(play.at_end("capacity{zone=a} - capacity{zone=b}"), 2 * 4);
}

TEST(Rebalance, TakesFromTheFirstOfTwoFullestZones) {
  const Play play = Web{.group = both(R"("multi_az_policy": "BALANCE")", fleet(2, 2, 0)),
                        .timeline = R"({"at": "1m", "do": "rebalance"})"}
                        .play();
  EXPECT_EQ(spread(play, "1h"), "1/2/1");
}

}  // namespace
}  // namespace fleetsim::one_group
