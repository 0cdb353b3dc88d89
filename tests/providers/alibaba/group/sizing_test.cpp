// Desired capacity, bounds, and which activities may overlap.

#include <gtest/gtest.h>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

TEST(Sizing, ARuleIsClampedAndItsStatusSaysHowMuchWasDone) {
  const struct {
    const char *stock, *activity;
    int in_service;
  } rows[] = {{"9", "1m30s scale_out Successful", 5},
              {"4", "1m30s scale_out Warning stock", 4},
              {"3", "0s scale_out Failed stock", 3}};
  for (const auto& row : rows) {
    const Play play =
        Web{.group = both(both(R"("max_size": 5, "zones": ["a"])", fleet(3, 0, 0)), rules({5})),
            .pools = std::string(R"({"stock": )") + row.stock + "}",
            .timeline = R"({"at": 0, "do": "execute_rule", "rule": "+5"})"}
            .play();
    EXPECT_EQ(activities(play), Lines{row.activity});
    EXPECT_EQ(play.at_end("in_service"), row.in_service);
    EXPECT_EQ(play.at_end("launched + failed_launches"), 2);
  }
}

TEST(Sizing, AnInstanceThatIsLostBeforeItJoinsIsReleasedAlone) {
  Web web{.group = both(both(R"("max_size": 5)", fleet(3, 0, 0)), rules({5})),
          .timeline = R"({"at": 0, "do": "execute_rule", "rule": "+5"},
                         {"at": "1m", "do": "fail_instances", "instances": ["web-4"]})"};
  EXPECT_EQ(activities(web.play()), Lines{"1m30s scale_out Warning lost"});
  EXPECT_EQ(web.play().steps("total"), "0s=5 1m=4");
  EXPECT_EQ(activities(web.play({R"(timeline.1.instances=["web-4","web-5"])"})),
            Lines{"1m scale_out Failed lost"});
}

TEST(Sizing, WithoutDesiredAFailedLaunchIsNotTriedAgain) {
  const Play play = Web{.group = both(R"("zones": ["a"])", rules({20})),
                        .pools = R"({"stock": [["0s", 19], ["5m", 100]]})",
                        .timeline = R"({"at": 0, "do": "execute_rule", "rule": "+20"})"}
                        .play();
  EXPECT_EQ(play.steps("in_service"), "0s=0 1m30s=19");
  EXPECT_EQ(activities(play), Lines{"1m30s scale_out Warning stock"});
}

TEST(Sizing, DesiredMovesAsTheVendorsTableSays) {
  // Desired is 3 and two instances run. The first check that may launch is at 1m.
  const struct {
    std::string group, action, desired, in_service, pending;
  } rows[] = {
      {"", R"({"at": "50s", "do": "execute_rule", "rule": "+4"})", "0s=3 50s=6", "0s=2 2m30s=6",
       "0s=0 1m=4 2m30s=0"},
      {R"("scheduled_tasks": {"up": {"scheduled_action": "+4", "launch_time": "1m"}})", "",
       "0s=3 1m=6", "0s=2 2m30s=6", "0s=0 1m=4 2m30s=0"},
      {alarm_at_one_minute("+4"), "", "0s=3 1m=6", "0s=2 2m30s=6", "0s=0 1m=4 2m30s=0"},
      {"", R"({"at": "50s", "do": "attach", "count": 4})", "0s=3 50s=7", "0s=2 50s=6 2m30s=7",
       "0s=0 1m=1 2m30s=0"},
      {"", R"({"at": "50s", "do": "remove", "count": 1})", "0s=3 50s=2", "0s=2 50s=1 2m30s=2",
       "0s=0 1m=1 2m30s=0"},
      {"", R"({"at": "50s", "do": "fail_instances", "count": 1})", "0s=3", "0s=2 50s=1 2m30s=3",
       "0s=0 1m=2 2m30s=0"},
      {"", "", "0s=3", "0s=2 2m30s=3", "0s=0 1m=1 2m30s=0"},
  };
  for (const auto& row : rows) {
    SCOPED_TRACE(row.group + row.action);
    const Play play =
        Web{.group = both(R"("desired_capacity": 3, "suspended_processes": ["ScaleOut"],)" +
                              both(fleet(2, 0, 0), rules({4})),
                          row.group),
            .timeline =
                both(R"({"at": "40s", "do": "resume_process", "process": "ScaleOut"})", row.action)}
            .play();
    EXPECT_EQ(play.steps("desired"), row.desired);
    EXPECT_EQ(play.steps("in_service"), row.in_service);
    EXPECT_EQ(play.steps("pending"), row.pending);
  }
}

TEST(Sizing, AnAlarmsRuleDoesNotWaitForTheCheck) {
  const Play play =
      Web{.group = R"("desired_capacity": 2,)" + both(rules({4}), alarm_at_one_minute("+4")),
          .assumptions = R"("check_interval": "10m")"}
          .play();
  EXPECT_EQ(play.steps("pending"), "0s=0 1m=4 2m30s=0");
}

TEST(Sizing, BoundsCannotLeaveDesiredOutside) {
  const Web web{.group = R"("desired_capacity": 3, "max_size": 5)",
                .timeline = R"({"at": "1m", "do": "set", "max_size": 1})"};
  EXPECT_EQ(refusals(web.play()), Lines{"InvalidParameter.Conflict"});
  EXPECT_EQ(web.play().steps("desired + max_size"), "0s=8");
  EXPECT_EQ(web.play({"timeline.0.desired_capacity=1"}).steps("in_service"), "0s=3 1m=1");
}

TEST(Sizing, TwoRulesBeforeACheckDoNotAddUp) {
  const Play play = Web{.group = both(R"("desired_capacity": 3)", rules({3, 1})),
                        .timeline = R"({"at": "5s", "do": "execute_rule", "rule": "+3"},
                   {"at": "10s", "do": "execute_rule", "rule": "+1"})"}
                        .play();
  EXPECT_EQ(play.steps("desired"), "0s=3 5s=6 10s=4");
  EXPECT_EQ(play.steps("total"), "0s=3 30s=4");
}

TEST(Sizing, ARuleAndAnAttachOverlap) {
  const Play play = Web{.group = both(R"("desired_capacity": 3)", rules({1})),
                        .timeline = R"({"at": "5s", "do": "execute_rule", "rule": "+1"},
                   {"at": "10s", "do": "attach", "count": 1})"}
                        .play();
  EXPECT_EQ(play.steps("desired"), "0s=3 5s=4 10s=5");
  EXPECT_EQ(play.steps("in_service"), "0s=3 10s=4 2m=5");
  EXPECT_EQ(play.at_end("launched{reason=scale_out}"), 1);
}

TEST(Sizing, AnAlarmsActivityOverlapsNothing) {
  const Play play =
      Web{.group = R"("desired_capacity": 1,)" + both(rules({3, 1}), alarm_at_one_minute("+3")),
          .timeline = R"({"at": "2m", "do": "execute_rule", "rule": "+1"})"}
          .play();
  EXPECT_EQ(refusals(play), Lines{"ScalingActivityInProgress"});
  EXPECT_EQ(play.steps("desired"), "0s=1 1m=4");
  EXPECT_EQ(play.at_end("in_service"), 4);
}

TEST(Sizing, WithoutDesiredOneActivityRunsAtATime) {
  const Play play = Web{.group = both(fleet(1, 0, 0), rules({2})),
                        .timeline = R"({"at": 0, "do": "execute_rule", "rule": "+2"},
                   {"at": "10s", "do": "fail_instances", "count": 1},
                   {"at": "20s", "do": "execute_rule", "rule": "+2"})"}
                        .play();
  EXPECT_EQ(activities(play), (Lines{"20s scale_out Rejected", "1m30s scale_out Successful",
                                     "2m30s health Successful"}));
}

TEST(Sizing, EnablingFillsTheGroupToMin) {
  const Play play =
      Web{.group = R"("min_size": 5, "enabled": false)",
          .timeline = R"({"at": "70s", "do": "enable"}, {"at": "70s", "do": "attach", "count": 2})"}
          .play();
  EXPECT_EQ(play.steps("in_service"), "0s=0 1m10s=2 2m40s=5");
  EXPECT_EQ(play.at_end("launched{reason=scale_out}"), 3);
}

TEST(Sizing, DisablingLetsAnActivityFinishAndStartsNoOther) {
  const Play play =
      Web{.group = both(R"("desired_capacity": 3, "instances": [])", rules({1})),
          .timeline =
              R"({"at": "10s", "do": "disable"}, {"at": "5m", "do": "fail_instances", "count": 1},
                   {"at": "6m", "do": "execute_rule", "rule": "+1"})"}
          .play();
  EXPECT_EQ(play.steps("in_service"), "0s=0 1m30s=3 5m=2");
  EXPECT_EQ(play.steps("total"), "0s=3");
  EXPECT_EQ(refusals(play), Lines{"IncorrectScalingGroupStatus"});
}

TEST(Sizing, WithoutDesiredALossIsMadeUpOnlyBelowMin) {
  const Play play = Web{.group = both(R"("min_size": 2)", fleet(4, 0, 0)),
                        .timeline = R"({"at": "1m", "do": "fail_instances", "count": 1},
                   {"at": "10m", "do": "fail_instances", "count": 2})"}
                        .play();
  EXPECT_EQ(play.steps("in_service"), "0s=4 1m=3 10m=1 12m30s=2");
  EXPECT_EQ(activities(play), (Lines{"2m health Successful", "11m health Successful",
                                     "12m30s scale_out Successful"}));
}

TEST(Sizing, DesiredCanBeSwitchedOffWhileIdle) {
  const Play play = Web{.group = R"("desired_capacity": 3, "instances": [])",
                        .timeline = R"({"at": "1m", "do": "set", "desired_capacity": null},
                   {"at": "5m", "do": "set", "desired_capacity": null},
                   {"at": "6m", "do": "fail_instances", "count": 1})"}
                        .play();
  EXPECT_EQ(refusals(play), Lines{"ScalingActivityInProgress"});
  EXPECT_EQ(play.steps("in_service"), "0s=0 1m30s=3 6m=2");
}

TEST(Sizing, OneActivityMovesAThousandAtMost) {
  const Play play = Web{.group = R"("max_size": 2000, "desired_capacity": 1500, "instances": [])",
                        .timeline = R"({"at": "10m", "do": "set", "desired_capacity": 0})"}
                        .play();
  EXPECT_EQ(play.steps("total"), "0s=1000 30s=1500 11m=500 11m30s=0");
}

TEST(Sizing, ARetryWaitsForTheAssumedBackoff) {
  const Play play = Web{.group = R"("desired_capacity": 1)",
                        .pools = R"({"stock": 0})",
                        .assumptions = R"("retry_backoff": "25m")"}
                        .play();
  EXPECT_EQ(play.steps("failed_launches"), "0s=1 25m=2 50m=3");
}

TEST(Sizing, TheServiceGivesUpAfterAWeekOfFailuresUntilTheGroupIsModified) {
  const Play play =
      Web{.group = R"("desired_capacity": 1, "instances": [])",
          .timeline =
              R"({"at": 0, "do": "stock_out", "for": "8d"}, {"at": "9d", "do": "set", "max_size": 9})",
          .assumptions = R"("check_interval": "1h")",
          .duration = "10d"}
          .play();
  EXPECT_EQ(play.at_end("failed_launches"), 7 * 24);
  EXPECT_EQ(play.steps("in_service"), "0s=0 9d1m30s=1");
  EXPECT_TRUE(play.warns(WarningCode::kServiceGaveUp));
}

TEST(Sizing, ANewActiveConfigurationAffectsOnlyLaterLaunches) {
  const Play play =
      Web{.group = R"("desired_capacity": 2, "active_configuration": "v1",
                                    "configurations": {"v2": {"instance_type": "t2"}})",
          .timeline =
              R"({"at": "1m", "do": "set", "active_configuration": "v2", "desired_capacity": 3})"}
          .play();
  EXPECT_EQ(by_type(play, "1h"), "2/1");
}

}  // namespace
}  // namespace fleetsim::one_group
