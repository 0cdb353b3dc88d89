#include "tests/providers/alibaba/scaling/policy.h"

namespace fleetsim::policy {
namespace {

using Fired = PolicyFired::Kind;

std::string tasks(const std::string& map) { return R"("scheduled_tasks": {)" + map + "}"; }

std::string recurring(const char* type, const char* value) {
  return tasks(fmt::format(R"("it": {{"min_value": 1, "launch_time": "2027-01-01T08:00Z",
      "recurrence_end_time": "2027-12-01T00:00Z", "recurrence_type": "{}", "recurrence_value": "{}"}})",
                           type, value));
}

/// The first three runs in 2027, as "01-04T08:00".
std::string first_runs(const char* type, const char* value, Settings settings = {}) {
  settings.insert(settings.end(), {"start=2027-01-01T00:00:00Z", "duration=365d"});
  const Play run = play(1, recurring(type, value), "", std::move(settings));
  std::vector<Time> times = times_of(run, Fired::kTask);
  times.resize(std::min<std::size_t>(times.size(), 3));
  std::string text;
  for (const Time time : times) {
    text += (text.empty() ? "" : " ") + format_timestamp(run.scenario().start + time).substr(5, 11);
  }
  return text;
}

TEST(ScheduledTasks, RecurDailyWeeklyAndMonthly) {
  EXPECT_EQ(first_runs("Daily", "3"), "01-01T08:00 01-04T08:00 01-07T08:00");
  EXPECT_EQ(first_runs("Weekly", "0,6"), "01-02T08:00 01-03T08:00 01-09T08:00");
  EXPECT_EQ(first_runs("Monthly", "30-31"), "01-30T08:00 01-31T08:00 03-30T08:00");
}

TEST(ScheduledTasks, RecurByCron) {
  EXPECT_EQ(first_runs("Cron", "0 12 ? * 7"), "01-03T12:00 01-10T12:00 01-17T12:00");
  EXPECT_EQ(first_runs("Cron", "0 12 ? * 1"), "01-04T12:00 01-11T12:00 01-18T12:00");
  EXPECT_EQ(first_runs("Cron", "15 10 L * ?"), "01-31T10:15 02-28T10:15 03-31T10:15");
  EXPECT_EQ(first_runs("Cron", "15 10 ? * 6L"), "01-30T10:15 02-27T10:15 03-27T10:15");
  EXPECT_EQ(first_runs("Cron", "15 10 ? * 6#3"), "01-16T10:15 02-20T10:15 03-20T10:15");
  EXPECT_EQ(first_runs("Cron", "0 12 5W 6,9,10 ?"), "06-04T12:00 09-06T12:00 10-05T12:00");
  EXPECT_EQ(first_runs("Cron", "0 12 LW * ?"), "01-29T12:00 02-26T12:00 03-31T12:00");
  EXPECT_EQ(first_runs("Cron", "0 12 1W 5,8 ?"), "05-03T12:00 08-02T12:00");
  EXPECT_EQ(first_runs("Cron", "30 2/8 * * ?"), "01-01T10:30 01-01T18:30 01-02T02:30");
}

TEST(ScheduledTasks, RunAtTheEndTimeButNotAfter) {
  EXPECT_EQ(first_runs("Daily", "1",
                       {"groups.web.scheduled_tasks.it.recurrence_end_time=2027-01-02T08:00Z"}),
            "01-01T08:00 01-02T08:00");
}

TEST(ScheduledTasks, RunAtAGivenLaunchTimeWhenAssumedTo) {
  const char* always = "assumptions.launch_time_always_fires=true";
  EXPECT_EQ(first_runs("Weekly", "0", {always}), "01-01T08:00 01-03T08:00 01-10T08:00");
  EXPECT_EQ(
      first_runs("Cron", "0 12 ? * 7", {always, "groups.web.scheduled_tasks.it.launch_time=null"}),
      "01-03T12:00 01-10T12:00 01-17T12:00");
}

TEST(ScheduledTasks, RefuseAWrongRecurrence) {
  for (const auto& [type, value] : {std::pair{"Daily", "32"},
                                    {"Weekly", "7"},
                                    {"Monthly", "5-1"},
                                    {"Cron", "0,30 12 * * ?"},
                                    {"Cron", "0 12 ? * 0"},
                                    {"Cron", "0 12 1 * 1"},
                                    {"Cron", "0 0 12 * * ?"}}) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "`recurrence_value` is wrong",
                        errors_of(layers(1, recurring(type, value))))
        << value;
  }
}

TEST(ScheduledTasks, RetryWhileTheGroupIsBusyUntilTheyExpire) {
  const auto busy_until = [](int second) {
    return play(1,
                R"("rules": {"up": )" + adds(1) + "}," +
                    tasks(R"("it": {"launch_time": 1000, "scheduled_action": "up"})"),
                execute(0, "up"), {fmt::format("cloud.boot_time={}", second)});
  };
  EXPECT_EQ(moves(busy_until(1400)), "0=+1 1400=+1");
  EXPECT_EQ(moves(busy_until(1600)), "0=+1 1600=+1");
  const Play dropped = busy_until(1700);
  EXPECT_EQ(moves(dropped), "0=+1");
  EXPECT_EQ(times_of(dropped, Fired::kTaskDropped), std::vector{1600 * kSecond});
}

TEST(ScheduledTasks, RetryWhileTheGroupIsDisabled) {
  EXPECT_EQ(play(1, tasks(R"("it": {"launch_time": 600, "min_value": 2})"),
                 R"({"at": 0, "do": "disable"}, {"at": 900, "do": "enable"})")
                .steps("min_size"),
            "0s=0 15m=2");
}

TEST(ScheduledTasks, IgnoreTheCooldown) {
  const Play run = play(1, hot_alarm("[[0, 90], [180, 0]]", adds(1, R"("cooldown": 1100)")) + "," +
                               tasks(R"("it": {"launch_time": 1000, "scheduled_action": "up"})"));
  EXPECT_EQ(moves(run), "180=+1 1000=+1");
}

TEST(ScheduledTasks, LeaveTheSizeWhenTheyLowerTheMinimumAgain) {
  const Play run = play(4, R"("min_size": 2, "max_size": 10,)" + tasks(R"(
      "up": {"launch_time": 600, "min_value": 6}, "down": {"launch_time": 1800, "min_value": 2})"));
  EXPECT_EQ(moves(run), "600=+2");
  EXPECT_EQ(run.steps("min_size"), "0s=2 10m=6 30m=2");
}

TEST(ScheduledTasks, AreRejectedIfTheDesiredCapacityWouldLeaveTheBounds) {
  const std::string fields = R"("min_size": 2, "max_size": 10, "desired_capacity": 4,)" +
                             tasks(R"("up": {"launch_time": 600, "min_value": 6})");
  const Play rejected = play(4, fields);
  EXPECT_EQ(moves(rejected), "");
  EXPECT_TRUE(rejected.warns(WarningCode::kTaskRejected));
  const Play accepted = play(4, fields, "", {"groups.web.scheduled_tasks.up.desired_capacity=7"});
  EXPECT_EQ(moves(accepted), "600=+3");
  EXPECT_FALSE(accepted.warns(WarningCode::kTaskRejected));
  EXPECT_EQ(moves(play(4, fields, "", {"groups.web.scheduled_tasks.up.desired_capacity=11"})), "");
}

TEST(ScheduledTasks, InATieTheLastDeclaredSetsTheDesiredCapacity) {
  const Play run = play(4, R"("desired_capacity": 4,)" + tasks(R"(
      "first": {"launch_time": 600, "desired_capacity": 9},
      "last": {"launch_time": 600, "desired_capacity": 6})"));
  EXPECT_EQ(moves(run), "600=+2");
}

TEST(ScheduledTasks, InATieWithoutADesiredCapacityTheLastDeclaredGoesFirst) {
  const Play rules =
      play(4, R"("rules": {"one": )" + adds(1) + R"(, "two": )" + adds(2) + "}," + tasks(R"(
      "first": {"launch_time": 600, "scheduled_action": "one"},
      "last": {"launch_time": 600, "scheduled_action": "two"})"));
  EXPECT_EQ(moves(rules), "600=+2 720=+1");

  const std::string bounds = tasks(R"("first": {"launch_time": 600, "min_value": 5},
                                      "last": {"launch_time": 600, "min_value": 8})");
  EXPECT_EQ(moves(play(4, bounds)), "600=+4");
  EXPECT_EQ(play(4, bounds).steps("min_size"), "0s=0 10m=8 12m=5");
  // A launch that fails at once keeps nobody waiting.
  EXPECT_EQ(play(4, bounds, R"({"at": 0, "do": "stock_out"})").steps("min_size"), "0s=0 10m=5");
}

TEST(ScheduledTasks, RunOnResumeOnlyInsideTheirRetryWindow) {
  const Play run = play(1,
                        R"("suspended_processes": ["ScheduledAction"],)" +
                            tasks(R"("missed": {"launch_time": 600, "min_value": 5},
                                     "later": {"launch_time": 1500, "min_value": 2})"),
                        R"({"at": 1800, "do": "resume_process", "process": "ScheduledAction"})");
  EXPECT_EQ(moves(run), "1800=+1");
}

TEST(ScheduledTasks, DoNothingWhenDisabled) {
  EXPECT_EQ(
      moves(play(1, tasks(R"("it": {"launch_time": 60, "min_value": 5, "task_enabled": false})"))),
      "");
}

}  // namespace
}  // namespace fleetsim::policy
