#include "tests/providers/alibaba/scaling/policy.h"

namespace fleetsim::policy {
namespace {

Play with_task(const std::string& task, Settings settings = {"groups.web.desired_capacity=4"}) {
  return play(4,
              hot_alarm("50", adds(1)) + R"(, "scheduled_tasks": {"rush": {"launch_time": 600, )" +
                  task + "}}",
              "", std::move(settings));
}

/// The alarm "hot" adds 1 at 80 or more, and "cold" removes 1 at `low` or less.
Play with_cold_alarm(const std::string& cpu, int low, Settings settings = {}) {
  settings.push_back("groups.web.rules.down=" + adds(-1));
  settings.push_back(
      fmt::format(R"(groups.web.alarms.cold={{"metric_name": "CpuUtilization", "period": 60,
      "comparison_operator": "<=", "threshold": {}, "alarm_actions": ["down"]}})",
                  low));
  return play(4, hot_alarm(cpu, adds(1)), "", std::move(settings));
}

TEST(PolicyAdvice, AnAlarmCanUndoAScheduledDesiredCapacity) {
  constexpr WarningCode kUndoes = WarningCode::kAlarmUndoesSchedule;
  EXPECT_TRUE(with_task(R"("desired_capacity": 20)").warns(kUndoes));
  EXPECT_TRUE(with_task(R"("scheduled_action": "up")").warns(kUndoes));
  EXPECT_TRUE(with_task(R"("desired_capacity": 20, "min_value": 2)").warns(kUndoes));
  EXPECT_FALSE(with_task(R"("desired_capacity": 20, "min_value": 20)").warns(kUndoes));
  EXPECT_FALSE(with_task(R"("desired_capacity": 4, "min_value": 2)").warns(kUndoes));
  EXPECT_FALSE(with_task(R"("min_value": 20)", {}).warns(kUndoes));
  EXPECT_FALSE(with_task(R"("desired_capacity": 20)",
                         {"groups.web.desired_capacity=4", "groups.web.alarms.hot.enable=false"})
                   .warns(kUndoes));
}

TEST(PolicyAdvice, ATaskThatIsNeverDue) {
  constexpr WarningCode kNeverRuns = WarningCode::kTaskNeverRuns;
  EXPECT_FALSE(with_task(R"("min_value": 2)").warns(kNeverRuns));
  const char* on_sundays =
      R"("min_value": 2, "recurrence_type": "Weekly", "recurrence_value": "0")";
  EXPECT_TRUE(with_task(on_sundays).warns(kNeverRuns));
  EXPECT_FALSE(
      with_task(on_sundays, {"assumptions.launch_time_always_fires=true"}).warns(kNeverRuns));
}

TEST(PolicyAdvice, ValuesThatTheServiceWouldTurnDown) {
  const auto warns = [](const char* path, int value) {
    return with_task(R"("min_value": 2)", {fmt::format("groups.web.{}={}", path, value)})
        .warns(WarningCode::kServiceLimit);
  };
  EXPECT_TRUE(warns("alarms.hot.period", 30));
  EXPECT_FALSE(warns("alarms.hot.period", 15));
  EXPECT_TRUE(warns("rules.up.adjustment_value", -1001));
  EXPECT_FALSE(warns("rules.up.adjustment_value", 1000));
  EXPECT_TRUE(warns("scheduled_tasks.rush.launch_expiration_time", 1801));
  EXPECT_FALSE(warns("scheduled_tasks.rush.launch_expiration_time", 1800));

  Settings hooks;
  for (int count = 1; count <= 11; ++count) {
    hooks.push_back(fmt::format(
        R"(groups.web.lifecycle_hooks.h{}={{"lifecycle_transition": "SCALE_IN"}})", count));
    EXPECT_EQ(play(1, "", "", hooks).warns(WarningCode::kServiceLimit), count > 10);
  }
}

TEST(PolicyAdvice, ThresholdsThatLeaveNoRest) {
  EXPECT_TRUE(with_cold_alarm("50", 80, {"duration=60"}).warns(WarningCode::kFlapping));
  EXPECT_FALSE(with_cold_alarm("50", 30).warns(WarningCode::kFlapping));
}

TEST(PolicyAdvice, FlappingIsQuickReversalsNotADailyCycle) {
  const auto swings = [](const char* half) {
    return with_cold_alarm(
        fmt::format(R"({{"steps": [[0, 90], ["{}", 10]], "repeat": true}})", half), 30,
        {"duration=3d", "groups.web.min_size=2", "groups.web.max_size=6"});
  };
  EXPECT_TRUE(swings("10m").warns(WarningCode::kFlapping));
  const Play daily = swings("12h");
  EXPECT_EQ(daily.at_end("reversals"), 5);
  EXPECT_FALSE(daily.warns(WarningCode::kFlapping));
}

TEST(PolicyAdvice, NoAlarmCanGrowAnEmptyGroup) {
  constexpr WarningCode kCannotGrow = WarningCode::kAlarmCannotGrowEmptyGroup;
  EXPECT_TRUE(with_cold_alarm("50", 30).warns(kCannotGrow));
  EXPECT_FALSE(with_cold_alarm("50", 30, {"groups.web.min_size=1"}).warns(kCannotGrow));
  EXPECT_FALSE(
      with_cold_alarm("50", 30, {"groups.web.alarms.hot.metric_type=custom"}).warns(kCannotGrow));
}

}  // namespace
}  // namespace fleetsim::policy
