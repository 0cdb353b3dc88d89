#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

Web workers(int instances, const std::string& jobs, const std::string& timeline = "") {
  return {.group = fmt::format(R"("desired_capacity": {}, "jobs": {{{}}})", instances, jobs),
          .timeline = timeline,
          .duration = "2h"};
}

std::string batch(int count, const char* duration, const std::string& more = "") {
  return both(
      fmt::format(R"("batches": [{{"at": 0, "count": {}}}], "duration": "{}")", count, duration),
      more);
}

TEST(Jobs, J1WaitsAsErlangCSays) {
  Web web = workers(
      10,
      fmt::format(R"("arrivals": {}, "duration": {{"distribution": "exponential", "mean": "20m"}})",
                  8.0 / 1200));
  web.duration = "1500d";
  const Play play = web.play();
  // Over some 860,000 jobs, the standard errors are about 0.003 and 5 s.
  EXPECT_NEAR(play.at_end("slow_jobs{over=0} / jobs_done"), 0.409, 0.01);
  const run::Outcome& outcome = play.outcome();
  EXPECT_NEAR(outcome.of(Metric::kJobWaitSeconds).final / outcome.of(Metric::kJobsDone).final,
              245.5, 15);
  EXPECT_NEAR(outcome.of(Metric::kJobsRunning).mean, 8, 0.04);
}

TEST(Jobs, J2LosesWorkToInstancesThatDie) {
  Web web = workers(50, R"("arrivals": 0.02, "duration": "20m")");
  web.cloud =
      R"("images": {"default": {"crash_after": {"distribution": "exponential", "mean": "1h"}}})";
  web.duration = "30d";
  const run::Outcome outcome = web.play().outcome();
  const double done = outcome.of(Metric::kJobsDone).final;
  // Over some 52,000 jobs, the standard errors are 0.003 and 2.2 s.
  EXPECT_NEAR(outcome.of(Metric::kJobsRestarted).final / done, 0.396, 0.01);
  EXPECT_NEAR(outcome.of(Metric::kLostWorkSeconds).final / done, 224, 7);
}

TEST(Jobs, J3ABatchRunsInWaves) {
  const Play play = workers(10, batch(100, "10m")).play();
  EXPECT_EQ(play.steps("jobs_done == 100"), "0s=0 1h40m=1");
  EXPECT_DOUBLE_EQ(play.at_end("job_wait_seconds / jobs_done"), 45 * 60);
  EXPECT_EQ(play.at_end("slow_jobs{over=10m}"), 80);
  EXPECT_DOUBLE_EQ(play.at("25m", "oldest_job_age"), 1500);
  EXPECT_DOUBLE_EQ(play.outcome().of(Metric::kOldestJobAge).max, 5400);
  EXPECT_EQ(play.at("25m", "jobs_waiting"), 70);
}

TEST(Jobs, SlotsFollowTheInstanceOrItsSize) {
  EXPECT_EQ(workers(2, batch(100, "10m", R"("slots": 4)")).play().at("1m", "jobs_running"), 8);
  // The type has 2 vCPUs.
  EXPECT_EQ(
      workers(2, batch(100, "10m", R"("slots_per_vcpu": 1.8)")).play().at("1m", "jobs_running"), 6);
  EXPECT_EQ(
      workers(2, batch(100, "10m", R"("slots_per_vcpu": 0.1)")).play().at("1m", "jobs_running"), 2);
}

TEST(Jobs, ArrivalsFollowTheirSeries) {
  const Play play =
      workers(1, R"("arrivals": [[0, 0], ["1h", 10], ["90m", 0]], "duration": "1ms")").play();
  EXPECT_EQ(play.at("1h", "jobs_arrived"), 0);
  EXPECT_NEAR(play.at_end("jobs_arrived"), 18'000, 4 * std::sqrt(18'000));
  EXPECT_EQ(play.at("90m", "jobs_arrived"), play.at_end("jobs_arrived"));
}

TEST(Jobs, EveryVariantMeetsTheSameWork) {
  const auto busy_hours = [](int instances) {
    Web web = workers(instances,
                      R"("arrivals": [[0, 0.02], ["1h", 0]], "batches": [{"at": "5m", "count": 9}],
                                    "duration": {"distribution": "exponential", "mean": "5m"})");
    web.duration = "1d";
    return web.play().at_end("hours(jobs_running)");
  };
  EXPECT_GT(busy_hours(1), 3);
  EXPECT_NEAR(busy_hours(1), busy_hours(20), 1e-9);
}

TEST(Jobs, OneThatNeverStartsCountsAsSlow) {
  EXPECT_EQ(workers(0, batch(5, "1m")).play().at_end("slow_jobs{over=1h}"), 5);
  EXPECT_EQ(workers(0, batch(5, "1m")).play().at_end("slow_jobs{over=3h}"), 0);
}

// ---- Lost work

constexpr const char* kDiesAt25m = R"({"at": "25m", "do": "fail_instances", "count": 1})";

TEST(LostWork, AJobStartsAgainAheadOfTheQueue) {
  // The replacement serves from 26m30s.
  const Play play =
      workers(1,
              R"("batches": [{"at": 0, "count": 1}, {"at": "1m", "count": 1}], "duration": "30m")",
              kDiesAt25m)
          .play();
  EXPECT_EQ(play.steps("jobs_done"), "0s=0 56m30s=1 1h26m30s=2");
  EXPECT_EQ(play.at_end("lost_work_seconds"), 1500);
  EXPECT_EQ(play.at_end("jobs_restarted"), 1);
  EXPECT_EQ(play.at_end("job_wait_seconds"), 55.5 * 60);
  EXPECT_DOUBLE_EQ(play.at("26m", "oldest_job_age"), 26 * 60);
}

TEST(LostWork, ACheckpointKeepsWhatCameBeforeIt) {
  const Play play = workers(1, batch(1, "30m", R"("checkpoint_every": "10m")"), kDiesAt25m).play();
  EXPECT_EQ(play.steps("jobs_done"), "0s=0 36m30s=1");
  EXPECT_EQ(play.at_end("lost_work_seconds"), 300);
}

TEST(LostWork, TheJobIsBackOnlyAfterRetryAfter) {
  const Play play = workers(1, batch(1, "30m", R"("retry_after": "15m")"), kDiesAt25m).play();
  EXPECT_EQ(play.steps("jobs_running"), "0s=1 25m=0 40m=1 1h10m=0");
}

TEST(LostWork, AnInstanceWithASpotNoticeTakesNoNewJob) {
  Web web = workers(1, batch(3, "2m"), R"({"at": "1m", "do": "spot_reclaim", "count": 1})");
  web.configuration = kSpot;
  const Play play = web.play();
  // It is reclaimed at 6m, and its replacement serves from 7m30s.
  EXPECT_EQ(play.steps("jobs_done"), "0s=0 2m=1 9m30s=2 11m30s=3");
  EXPECT_EQ(play.at_end("jobs_restarted"), 0);
}

// ---- Scaling in

constexpr const char* kToZeroAt5m = R"({"at": "5m", "do": "set", "desired_capacity": 0})";

Web with_hook(Web web, int timeout) {
  web.group += fmt::format(R"(, "lifecycle_hooks": {{"h": {{"lifecycle_transition": "SCALE_IN",
                                 "heartbeat_timeout": {}}}}})",
                           timeout);
  return web;
}

TEST(ScaleIn, KillsByDefault) {
  const Play play = workers(1, batch(2, "20m"), kToZeroAt5m).play();
  EXPECT_EQ(play.steps("jobs_running"), "0s=1 5m=0");
  EXPECT_EQ(play.at_end("lost_work_seconds"), 300);
}

TEST(ScaleIn, DrainHoldsTheHookUntilTheJobIsDone) {
  const Play play =
      with_hook(workers(1, batch(2, "20m", R"("on_scale_in": "drain")"), kToZeroAt5m), 3600).play();
  EXPECT_EQ(life_of(play, "web-1"), "0s=InService 5m=Removing:Wait 20m=Removing 21m=Terminated");
  EXPECT_EQ(play.steps("jobs_done"), "0s=0 20m=1");
  EXPECT_EQ(play.at_end("jobs_restarted"), 0);
  EXPECT_FALSE(play.warns(WarningCode::kDrainWithoutHook));
}

TEST(ScaleIn, DrainLosesAJobThatOutlastsTheHook) {
  const Play play =
      with_hook(workers(1, batch(2, "20m", R"("on_scale_in": "drain")"), kToZeroAt5m), 600).play();
  EXPECT_EQ(play.at_end("lost_work_seconds"), 900);
}

TEST(ScaleIn, DrainWithoutAHookWarnsAndAssumesOne) {
  const Play play = workers(1, batch(2, "20m", R"("on_scale_in": "drain")"), kToZeroAt5m).play();
  EXPECT_TRUE(play.warns(WarningCode::kDrainWithoutHook));
  EXPECT_EQ(play.steps("jobs_done"), "0s=0 20m=1");
}

TEST(ScaleIn, ProtectRemovesOnlyIdleInstances) {
  const Play play = workers(5, batch(2, "20m", R"("on_scale_in": "protect")"), kToZeroAt5m).play();
  EXPECT_EQ(play.steps("in_service"), "0s=5 5m=2 20m=0");
  EXPECT_EQ(play.at_end("jobs_done - jobs_restarted"), 2);
}

TEST(ScaleIn, ProtectMakesARefreshWaitForEachJob) {
  const Play play =
      workers(4, R"("arrivals": 0.004, "duration": "10m", "on_scale_in": "protect")",
              R"({"at": "30m", "do": "start_refresh", "desired_configuration_image_id": "new"})")
          .play({"duration=6h"});
  EXPECT_EQ(play.at_end("refreshes{status=Successful}"), 1);
  EXPECT_EQ(play.at_end("jobs_restarted"), 0);
  EXPECT_GT(play.at_end("jobs_done"), 50);
}

TEST(ScaleIn, ARefreshThatBusyInstancesStallSaysSo) {
  const Play play =
      workers(2, batch(200, "10m", R"("on_scale_in": "protect")"),
              R"({"at": "1m", "do": "start_refresh", "desired_configuration_image_id": "new"})")
          .play();
  EXPECT_TRUE(std::ranges::any_of(play.outcome().warnings, [](const auto& warning) {
    return warning.message.find("protected by their jobs") != std::string::npos;
  }));
}

TEST(ScaleIn, ProtectDoesNotShieldADeadInstance) {
  const Play play = workers(1, batch(1, "30m", R"("on_scale_in": "protect")"), kDiesAt25m).play();
  EXPECT_EQ(play.steps("jobs_done"), "0s=0 56m30s=1");
}

// ---- Scaling on the backlog

Play tracking(const char* metric, double target) {
  Web web = workers(
      0, R"("batches": [{"at": "10m", "count": 40}], "duration": "10m", "on_scale_in": "protect")");
  web.group += fmt::format(R"(, "rules": {{"r": {{"scaling_rule_type": "TargetTrackingScalingRule",
                                 "metric_name": "{}", "target_value": {}}}}})",
                           metric, target);
  web.duration = "4h";
  return web.play();
}

TEST(Backlog, TrackingGrowsAGroupFromZeroAndTakesItBack) {
  for (const char* metric : {"jobs_waiting_per_instance", "jobs_per_instance"}) {
    const Play play = tracking(metric, 4);
    // After three high minutes: 40 jobs at 4 each.
    EXPECT_EQ(play.at("12m59s", "desired"), 0) << metric;
    EXPECT_EQ(play.at("13m", "desired"), 10) << metric;
    EXPECT_EQ(play.at_end("jobs_done"), 40) << metric;
    EXPECT_EQ(play.at_end("total"), 0) << metric;
    EXPECT_FALSE(play.warns(WarningCode::kAlarmCannotGrowEmptyGroup)) << metric;
  }
}

TEST(Backlog, AnAlarmSeesTheOldestJobAgeRiseWithinItsPeriod) {
  const auto reading = [](const char* statistic) {
    Web web = workers(0, batch(1, "1m"));
    web.group +=
        fmt::format(R"(, {}, "alarms": {{"old": {{"metric_name": "oldest_job_age", "period": 300,
        "evaluation_count": 1, "statistics": "{}", "threshold": 0, "alarm_actions": ["+1"]}}}})",
                    rules({1}), statistic);
    return web.play().all<PolicyFired>().at(0).second.value;
  };
  EXPECT_DOUBLE_EQ(reading("Minimum"), 0);
  EXPECT_DOUBLE_EQ(reading("Average"), 150);
  EXPECT_DOUBLE_EQ(reading("Maximum"), 300);
}

}  // namespace
}  // namespace fleetsim::one_group
