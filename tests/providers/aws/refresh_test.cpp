#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/aws_group.h"

namespace fleetsim::aws_group {
namespace {

using namespace one_group;
using testing::HasSubstr;

constexpr const char* kEighty =
    R"("min_healthy_percentage": 80, "max_healthy_percentage": 100, "instance_warmup": 60)";

/// Ten instances at 80/100 with a warm-up of 60 s, so that a batch of two takes 180 s.
Asg ten(const std::string& preferences = "", const std::string& group = "") {
  return {.group = both(R"("desired_capacity": 10)", group),
          .timeline = refresh(both(kEighty, preferences)),
          .assumptions = kByTheRules};
}

struct Pace {
  int size;
  int min;
  /// 0 leaves it out.
  int max;
  int batch_count;
  int first_batch;
  int fewest_ready;
  int most_committed;
  int seconds;
  /// When a batch does not wait for its old instances, as real ones do not.
  int seconds_by_default;
};

TEST(AwsRefresh, TheHealthyPercentagesSetItsPace) {
  for (const Pace& pace : {Pace{100, 90, 100, 10, 10, 90, 100, 1800, 1800},
                           {10, 0, 100, 1, 10, 0, 10, 180, 180},
                           {10, 100, 100, 10, 1, 10, 11, 2100, 1800},
                           {10, 80, 100, 5, 2, 8, 10, 900, 900},
                           {25, 90, 0, 13, 2, 23, 25, 2340, 2340},
                           {25, 100, 110, 13, 2, 25, 27, 2730, 2340},
                           {100, 90, 120, 4, 30, 90, 120, 840, 720},
                           {10, 100, 200, 1, 10, 10, 20, 210, 180},
                           {4, 90, 0, 4, 1, 3, 4, 720, 720},
                           {4, 90, 100, 4, 1, 4, 5, 840, 720},
                           {1, 90, 0, 1, 1, 0, 1, 180, 180},
                           {1, 100, 100, 1, 1, 1, 2, 210, 180}}) {
    SCOPED_TRACE(fmt::format("{} at {}/{}", pace.size, pace.min, pace.max));
    const std::string max =
        pace.max > 0 ? fmt::format(R"("max_healthy_percentage": {})", pace.max) : "";
    Asg asg{
        .group = fmt::format(R"("desired_capacity": {})", pace.size),
        .timeline = refresh(both(
            fmt::format(R"("min_healthy_percentage": {}, "instance_warmup": 60)", pace.min), max))};
    EXPECT_EQ(ending(asg.play()), fmt::format("Successful {}", pace.seconds_by_default));
    asg.assumptions = kByTheRules;
    const Play play = asg.play();
    EXPECT_EQ(ending(play), fmt::format("Successful {}", pace.seconds));
    EXPECT_EQ(std::ranges::count(batches(play), ' ') + 1, pace.batch_count);
    EXPECT_EQ(play.at("0s", "pending"), pace.first_batch);
    EXPECT_EQ(play.at_end("min(in_service)"), pace.fewest_ready);
    EXPECT_EQ(play.at_end("max(in_service + pending)"), pace.most_committed);
    EXPECT_EQ(play.at_end("in_service{image=new}"), pace.size);
  }
}

TEST(AwsRefresh, AGroupOfOneHasAnOutageByDefault) {
  const Play play =
      Asg{.group = R"("desired_capacity": 1)", .timeline = refresh(R"("instance_warmup": 60)")}
          .play();
  EXPECT_EQ(play.steps("in_service"), "0s=0 2m=1");
}

TEST(AwsRefresh, ItEndsAtALastCheckpointUnder100) {
  Asg asg = ten(R"("checkpoint_percentages": [20, 50], "checkpoint_delay": 900)");
  asg.cloud = R"("boot_time": "9m")";
  const Play play = asg.play({"assumptions.warming_credit=0"});
  EXPECT_EQ(batches(play), "2 2 1");
  EXPECT_EQ(play.steps("refresh_percent"), "0s=0 10m=20 35m=40 45m=50");
  EXPECT_EQ(ending(play), "Successful 2700");
  EXPECT_EQ(play.at_end("in_service{image=old}"), 5);
  EXPECT_TRUE(play.warns(WarningCode::kPartialRefresh));
}

TEST(AwsRefresh, CheckpointsThatAreReachedTogetherGiveOneWait) {
  const Play play =
      Asg{.group = R"("desired_capacity": 2)",
          .timeline = refresh(R"("instance_warmup": 60, "checkpoint_percentages": [10, 40, 100])")}
          .play();
  EXPECT_EQ(play.steps("refreshes{status=CheckpointPause}"), "0s=0 3m=1 1h3m=0");
  EXPECT_EQ(play.at_end("refresh_pauses{checkpoint=40}"), 1);
  EXPECT_EQ(ending(play), "Successful 3960");
}

TEST(AwsRefresh, OneCanary) {
  const Play play = ten(R"("checkpoint_percentages": [20, 100], "checkpoint_delay": 600)").play();
  EXPECT_EQ(play.steps("refreshes{status=CheckpointPause}"), "0s=0 3m=1 13m=0");
  EXPECT_EQ(ending(play), "Successful 1500");
}

TEST(AwsRefresh, SkipMatchingKeepsWhatMatchesAlready) {
  const auto with_new = [](int count, const char* skips) {
    return ending(ten(fmt::format(R"("skip_matching": {})", skips),
                      fmt::format(R"("zones": ["a"], "instances": [{{"zone": "a", "count": {}}},
        {{"zone": "a", "count": {}, "configuration": "web:2"}}])",
                                  10 - count, count))
                      .play());
  };
  EXPECT_EQ(with_new(4, "true"), "Successful 540");
  EXPECT_EQ(with_new(10, "true"), "Successful 0");
  EXPECT_EQ(with_new(4, "false"), "Successful 900");
  EXPECT_EQ(with_new(10, "false"), "Successful 900");
}

TEST(AwsRefresh, ProtectedInstancesAreSkippedReplacedOrWaitedFor) {
  const auto under = [](const char* choice) {
    return ten(fmt::format(R"("scale_in_protected_instances": "{}")", choice),
               R"("protected_instances": ["web-1", "web-2"])");
  };
  EXPECT_EQ(ending(under("Ignore").play()), "Successful 720");
  EXPECT_EQ(ending(under("Refresh").play()), "Successful 900");
  Asg waiting = under("Wait");
  EXPECT_EQ(ending(waiting.play()), "Failed 4320");
  EXPECT_EQ(waiting.play().at("720s", "in_service{image=new}"), 8);
  waiting.timeline += R"(, {"at": 3000, "do": "unprotect", "count": 2})";
  EXPECT_EQ(ending(waiting.play()), "Successful 3180");
}

TEST(AwsRefresh, InstancesOnStandbyAreSkippedTerminatedOrWaitedFor) {
  const auto under = [](const char* choice) {
    return ten(fmt::format(R"("standby_instances": "{}")", choice),
               R"("zones": ["a"], "instances": [{"zone": "a", "count": 10}, {"zone": "a", "state": "Standby"}])")
        .play();
  };
  EXPECT_EQ(ending(under("Ignore")), "Successful 900");
  EXPECT_EQ(under("Ignore").at_end("total"), 11);
  EXPECT_EQ(ending(under("Terminate")), "Successful 900");
  EXPECT_EQ(under("Terminate").at_end("total"), 10);
  EXPECT_EQ(ending(under("Wait")), "Failed 4500");
}

TEST(AwsRefresh, AnHourWithoutStockFailsIt) {
  Asg asg = ten();
  asg.top = R"("launch_templates": {"web": {"versions": {"2": {"instance_type": "t2"}}}})";
  asg.cloud = R"("pools": [{"instance_type": "t2", "stock": 0}])";
  EXPECT_EQ(ending(asg.play()), "Failed 3600");
  EXPECT_EQ(asg.play().steps("in_service{image=old}"), "0s=8 1h2m=10");
  const Play surging = asg.play({"timeline[0].preferences.min_healthy_percentage=100",
                                 "timeline[0].preferences.max_healthy_percentage=120"});
  EXPECT_EQ(ending(surging), "Failed 3600");
  EXPECT_EQ(surging.steps("in_service"), "0s=10");
}

TEST(AwsRefresh, OnlyTheLoadBalancersCheckSeesABrokenApplication) {
  Asg asg = ten();
  asg.cloud = R"("images": {"new": {"broken_rate": 1}})";
  EXPECT_EQ(ending(asg.play()), "Successful 900");
  EXPECT_EQ(asg.play().at_end("in_service"), 0);
  const Play checked = asg.play({"groups.web.health_check_type=ELB"});
  EXPECT_EQ(ending(checked), "Failed 3600");
  EXPECT_EQ(checked.at("1h", "in_service"), 8);
  EXPECT_EQ(checked.at_end("min(in_service)"), 8);
  EXPECT_EQ(checked.at_end("in_service{image=old}"), 10);
}

TEST(AwsRefresh, ALongWarmUpIsNoStall) {
  const Play play =
      Asg{.group = R"("desired_capacity": 1)", .timeline = refresh(R"("instance_warmup": 4000)")}
          .play();
  EXPECT_EQ(ending(play), "Successful 4120");
}

constexpr const char* kAlarmAt400 =
    R"("metrics": {"faults": [[0, 0], [390, 1]]}, "alarms": {"faults": {"metric_name": "faults", "period": 10,
    "evaluation_periods": 1, "threshold": 1, "comparison_operator": "GreaterThanOrEqualToThreshold"}})";
constexpr const char* kWatchesAlarm = R"("alarm_specification": {"alarms": ["faults"]})";

TEST(AwsRefresh, AnAlarmFailsItOrRollsItBack) {
  EXPECT_EQ(ending(ten(kWatchesAlarm, kAlarmAt400).play()), "Failed 400");
  const Play play = ten(both(kWatchesAlarm, R"("auto_rollback": true)"), kAlarmAt400).play();
  EXPECT_EQ(ending(play), "RollbackSuccessful 1080");
  EXPECT_EQ(play.at("539s", "in_service{image=new}"), 6);
  EXPECT_EQ(play.at_end("in_service{image=old}"), 10);
  EXPECT_EQ(play.at_end("refresh_percent"), 0);
}

TEST(AwsRefresh, AnAlarmThatIsOffAlreadyRefusesIt) {
  EXPECT_EQ(refusals(ten(kWatchesAlarm, kAlarmAt400).play({"timeline[0].at=10m"})),
            Lines{"ValidationError"});
}

TEST(AwsRefresh, ItBakesBeforeItSucceeds) {
  const Play play = ten(R"("bake_time": 600)").play();
  EXPECT_EQ(play.steps("refreshes{status=Baking}"), "0s=0 15m=1 25m=0");
  EXPECT_EQ(ending(play), "Successful 1500");
}

TEST(AwsRefresh, ACancelEndsWithTheRunningBatchAndUndoesNothing) {
  Asg asg = ten();
  asg.timeline +=
      R"(, {"at": 200, "do": "cancel_refresh"}, {"at": "30m", "do": "set", "desired_capacity": 12})";
  EXPECT_EQ(ending(asg.play()), "Cancelled 360");
  EXPECT_EQ(asg.play().at_end("in_service{image=new}"), 4);
  EXPECT_EQ(asg.play().at_end("in_service{image=old}"), 8);
  EXPECT_EQ(ending(asg.play({"timeline[1].wait_for_transitioning_instances=false"})),
            "Cancelled 200");
}

TEST(AwsRefresh, DrainingSlowsItOnlyIfBatchesWaitForIt) {
  const Asg asg = ten("", R"("target_groups": {"web": {}})");
  const std::vector<std::string> surging{"timeline[0].preferences.min_healthy_percentage=100",
                                         "timeline[0].preferences.max_healthy_percentage=120"};
  EXPECT_EQ(ending(asg.play()), "Successful 1650");
  EXPECT_EQ(ending(asg.play(surging)), "Successful 2550");
  EXPECT_EQ(ending(asg.play({"assumptions.batch_waits_for_old=false"})), "Successful 900");
}

TEST(AwsRefresh, ItPausesWhileItsProcessIsSuspended) {
  Asg asg = ten();
  asg.timeline +=
      R"(, {"at": 60, "do": "suspend_process", "process": "InstanceRefresh"}, {"at": 4000, "do": "resume_process", "process": "InstanceRefresh"})";
  EXPECT_EQ(ending(asg.play()), "Successful 4720");
}

TEST(AwsRefresh, PreferencesThatTheServiceRefuses) {
  const auto errors = [](const char* preferences) {
    return Asg{.timeline = refresh(preferences)}.errors();
  };
  EXPECT_THAT(errors(R"("min_healthy_percentage": 40, "max_healthy_percentage": 150)"),
              HasSubstr("at most 100 above"));
  EXPECT_THAT(errors(R"("max_healthy_percentage": 150)"),
              HasSubstr("has no `min_healthy_percentage`"));
  EXPECT_THAT(errors(R"("checkpoint_percentages": [50, 20])"), HasSubstr("must ascend"));
  EXPECT_THAT(errors(R"("checkpoint_delay": 60)"), HasSubstr("has no `checkpoint_percentages`"));
  EXPECT_THAT(errors(R"("checkpoint_percentages": [50, 100], "checkpoint_delay": 172801)"),
              HasSubstr("0 to 172800"));
  EXPECT_THAT(
      (Asg{.timeline =
               R"({"at": 0, "do": "start_refresh", "preferences": {"auto_rollback": true}})"}
           .errors()),
      HasSubstr("needs a desired configuration"));
  EXPECT_EQ(
      refusals(
          ten(R"("auto_rollback": true)").play({"groups.web.launch_template.version=$Latest"})),
      Lines{"IrreversibleInstanceRefresh"});
}

constexpr const char* kToVersion2 =
    R"({"at": 0, "do": "set", "launch_template": {"version": "2"}})";

TEST(AwsTerraform, ANewVersionStartsTheGroupsOwnRefresh) {
  const Play play =
      Asg{.group =
              R"("desired_capacity": 10, "health_check_grace_period": 300, "instance_refresh": {"strategy": "Rolling"})",
          .timeline = kToVersion2}
          .play();
  EXPECT_EQ(batches(play), "1 1 1 1 1 1 1 1 1 1");
  EXPECT_EQ(ending(play), "Successful 4200");
}

TEST(AwsTerraform, LatestStartsNoRefresh) {
  const Play play =
      Asg{.group =
              R"("desired_capacity": 10, "zones": ["a"], "instance_refresh": {}, "instances": [{"zone": "a", "count": 10, "configuration": "web:1"}])",
          .source = R"("launch_template": {"id": "web", "version": "$Latest"})",
          .timeline = R"({"at": 0, "do": "set", "launch_template": {"version": "$Latest"}})"}
          .play();
  EXPECT_EQ(play.at_end("in_service{image=old}"), 10);
  EXPECT_TRUE(play.warns(WarningCode::kNoRefreshStarts));
}

TEST(AwsTerraform, ARollbackRedeploysTheNewVersion) {
  const Play play =
      Asg{.group = both(kAlarmAt400,
                        R"("desired_capacity": 10, "instance_refresh": {"preferences": {)" +
                            both(kEighty, both(kWatchesAlarm, R"("auto_rollback": true}})"))),
          .timeline = kToVersion2,
          .assumptions = kByTheRules}
          .play();
  EXPECT_EQ(ending(play), "RollbackSuccessful 1080");
  EXPECT_EQ(play.at_end("launched{image=new}"), 12);
  EXPECT_EQ(play.at_end("in_service{image=new}"), 6);
  EXPECT_TRUE(play.warns(WarningCode::kRollbackRedeploys));
}

TEST(AwsTerraform, ASecondChangeCancelsTheFirstRefresh) {
  const Play play =
      Asg{.group = fmt::format(
              R"("desired_capacity": 10, "instance_refresh": {{"preferences": {{{}}}}})", kEighty),
          .timeline =
              both(kToVersion2, R"({"at": 200, "do": "set", "launch_template": {"version": "1"}})")}
          .play();
  EXPECT_EQ(ending(play), "Cancelled 360");
  EXPECT_EQ(play.steps("refreshes{status=Successful}"), "0s=0 21m=1");
  EXPECT_EQ(play.at_end("in_service{image=old}"), 10);
}

}  // namespace
}  // namespace fleetsim::aws_group
