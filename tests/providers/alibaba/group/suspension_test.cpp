#include <gtest/gtest.h>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

std::string three_with_suspended(const std::string& process) {
  return R"("desired_capacity": 3, "suspended_processes": [")" + process + R"("])";
}

TEST(Suspension, DesiredStillMovesAndTheGroupCatchesUp) {
  const Play play = Web{.group = both(three_with_suspended("ScaleOut"), rules({2, 1})) + R"(,
      "scheduled_tasks": {"up": {"scheduled_action": "+2", "launch_time": "0s"}},)" +
                                 alarm_at_one_minute("+1"),
                        .timeline = R"({"at": "10m", "do": "resume_process", "process": "ScaleOut"},
                   {"at": "20m", "do": "enter_standby", "count": 1})"}
                        .play();
  EXPECT_EQ(play.steps("desired"), "0s=5");
  EXPECT_EQ(play.steps("total"), "0s=3 10m=5");
  EXPECT_EQ(play.steps("in_service"), "0s=3 11m30s=5 20m=4");
  EXPECT_EQ(activities(play), (Lines{"1m scale_out Rejected", "11m30s scale_out Successful"}));
}

TEST(Suspension, RefusesTheRequestsThatNeedTheProcess) {
  const struct {
    const char *process, *verb;
    bool refused;
  } rows[] = {{"ScaleOut", "attach", true},
              {"ScaleOut", "remove", false},
              {"ScaleIn", "attach", false},
              {"ScaleIn", "remove", true},
              {"ScaleIn", "detach", true}};
  for (const auto& row : rows) {
    const Play play =
        Web{.group = three_with_suspended(row.process),
            .timeline = std::string(R"({"at": "1m", "count": 1, "do": ")") + row.verb + R"("})"}
            .play();
    EXPECT_EQ(refusals(play), row.refused ? Lines{"ProcessSuspended"} : Lines{}) << row.verb;
    EXPECT_EQ(play.at_end("total") == 3, row.refused) << row.verb;
  }
}

TEST(Suspension, ScaleInHoldsTheGroupAboveDesired) {
  const Play play = Web{.group = both(three_with_suspended("ScaleIn"), rules({-2})),
                        .timeline = R"({"at": "1m", "do": "execute_rule", "rule": "-2"},
                   {"at": "10m", "do": "resume_process", "process": "ScaleIn"})"}
                        .play();
  EXPECT_EQ(play.steps("desired"), "0s=3 1m=1");
  EXPECT_EQ(play.steps("in_service"), "0s=3 10m=1");
}

TEST(Suspension, OnlyHealthCheckKeepsADeadInstance) {
  const struct {
    std::string process, assumptions, in_service;
  } rows[] = {
      {"HealthCheck", "", "0s=3 1m=2 11m30s=3"},
      {"ScaleIn", "", "0s=3 1m=2 2m30s=3"},
      {"ScaleIn", R"("scale_in_blocks_health": true)", "0s=3 1m=2 11m30s=3"},
  };
  for (const auto& row : rows) {
    const Play play = Web{.group = three_with_suspended(row.process),
                          .timeline = R"({"at": "1m", "do": "fail_instances", "count": 1},
                     {"at": "10m", "do": "resume_process", "process": ")" +
                                      row.process + R"("})",
                          .assumptions = row.assumptions}
                          .play();
    EXPECT_EQ(play.steps("in_service"), row.in_service) << row.process << row.assumptions;
  }
}

TEST(Suspension, SilencesAlarms) {
  const Play play = Web{.group = both(three_with_suspended("AlarmNotification"),
                                      both(rules({1}), alarm_at_one_minute("+1")))}
                        .play();
  EXPECT_EQ(play.steps("desired"), "0s=3");
}

TEST(Suspension, AScheduledTaskRunsOnResumeOnlyInsideItsRetryWindow) {
  const Web web{
      .group = both(three_with_suspended("ScheduledAction"), rules({1})) +
               R"(, "scheduled_tasks": {"up": {"scheduled_action": "+1", "launch_time": "1m"}})",
      .timeline = R"({"at": "5m", "do": "resume_process", "process": "ScheduledAction"})"};
  EXPECT_EQ(web.play().steps("desired"), "0s=3 5m=4");
  EXPECT_EQ(web.play({"timeline.0.at=12m"}).steps("desired"), "0s=3");
}

TEST(Suspension, LetsARunningActivityFinish) {
  const Play play =
      Web{.group = R"("desired_capacity": 3, "instances": [])",
          .timeline = R"({"at": "10s", "do": "suspend_process", "process": "ScaleOut"})"}
          .play();
  EXPECT_EQ(play.steps("in_service"), "0s=0 1m30s=3");
}

TEST(Suspension, EitherDirectionStopsTheServicesOwnReplacements) {
  const std::string expired = R"("max_instance_lifetime": 86400,
                                 "instances": [{"zone": "a", "count": 3, "age": "2d"}])";
  const std::string surplus =
      R"("multi_az_policy": "COST_OPTIMIZED", "spot_auto_replace_on_demand": true,
                                 "instances": [{"zone": "a", "count": 3, "market": "on_demand"}])";
  for (const std::string process : {"ScaleOut", "ScaleIn"}) {
    for (const std::string& work : {expired, surplus}) {
      const Play play = Web{.group = both(three_with_suspended(process), work),
                            .configuration = kSpot,
                            .timeline = R"({"at": "20m", "do": "resume_process", "process": ")" +
                                        process + R"("})"}
                            .play();
      EXPECT_EQ(play.at("19m", "launched"), 0) << process << work;
      EXPECT_EQ(play.at_end("launched"), 3) << process << work;
    }
  }
}

}  // namespace
}  // namespace fleetsim::one_group
