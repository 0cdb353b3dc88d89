// Input that is easy to get wrong, and changes that depend on those before them.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/aws_group.h"

namespace fleetsim::aws_group {
namespace {

using testing::HasSubstr;

constexpr const char* kLoad =
    R"("desired_capacity": 4, "load": {"demand": 100, "per_instance": 100})";

std::string set_version(const char* at, const char* reference) {
  return fmt::format(R"({{"at": "{}", "do": "set", "launch_template": {{{}}}}})", at, reference);
}

TEST(AwsChanges, ANewVersionBringsItsOwnRequirements) {
  const Play play =
      Asg{.group = R"("desired_capacity": 1)",
          .source =
              R"("mixed_instances_policy": {"launch_template": {"launch_template_specification": {"id": "any", "version": "1"}}})",
          .cloud =
              R"("instance_types": {"small": {"vcpu": 4, "memory_gib": 8, "price": 1}, "big": {"vcpu": 16, "memory_gib": 32, "price": 4}})",
          .timeline = R"({"at": "1m", "do": "set", "desired_capacity": 2,
          "mixed_instances_policy": {"launch_template": {"launch_template_specification": {"version": "2"}}}})",
          .top = R"("launch_templates": {"any": {"versions": {
          "1": {"instance_requirements": {"vcpu_count": {"min": 4, "max": 4}, "memory_mib": {"min": 1}}},
          "2": {"instance_requirements": {"vcpu_count": {"min": 16}, "memory_mib": {"min": 1}}}}}})"}
          .play();
  EXPECT_EQ(play.at_end("vcpus"), 4 + 16);
}

TEST(AwsChanges, AVersionIsOfTheTemplateThatAnEarlierChangeNamed) {
  Asg asg{
      .timeline = set_version("1m", R"("id": "other")") + "," +
                  set_version("2m", R"("version": "7")") +
                  R"(, {"at": "3m", "do": "set", "desired_capacity": 1})",
      .top =
          R"("launch_templates": {"other": {"instance_type": "t1", "versions": {"1": {}, "7": {"image_id": "seven"}}}})"};
  EXPECT_EQ(asg.play().at_end("in_service{image=seven}"), 1);
  asg.timeline = set_version("2m", R"("version": "7")");
  EXPECT_THAT(asg.errors(), HasSubstr("no version `7`"));
}

TEST(AwsChanges, ABlankClearsABidAndDetachesTargetGroups) {
  const Play bid =
      Asg{.source =
              mixed(R"("on_demand_percentage_above_base_capacity": 0, "spot_max_price": 0.01)"),
          .timeline = R"({"at": 0, "do": "set", "desired_capacity": 4},
          {"at": "10m", "do": "set", "mixed_instances_policy": {"instances_distribution": {"spot_max_price": ""}}})"}
          .play();
  EXPECT_EQ(bid.at("9m", "total"), 0);
  EXPECT_EQ(bid.at_end("in_service"), 4);
  EXPECT_EQ((Asg{.group = R"("desired_capacity": 2, "target_group_arns": ["web"])",
                 .timeline =
                     R"({"at": "1m", "do": "set", "target_group_arns": [], "desired_capacity": 1})"}
                 .play()
                 .steps("total")),
            "0s=2 1m30s=1");
}

TEST(AwsChanges, AScaleInSparesTheImageThatARefreshHasBrought) {
  const Play play = Asg{.group = R"("desired_capacity": 4, "zones": ["a"])",
                        .timeline = R"({"at": "5m", "do": "start_refresh", "image_id": "canary",
                      "preferences": {"checkpoint_percentages": [50, 100], "checkpoint_delay": 7200}},
                     {"at": "62m", "do": "set", "desired_capacity": 2})"}
                        .play();
  EXPECT_EQ(play.at("70m", "in_service{image=canary}"), 2);
  EXPECT_EQ(play.at("70m", "in_service"), 2);
}

TEST(AwsChanges, ATriggerStartsARefreshOnlyWhenItsValueChanges) {
  const auto play = [](const char* trigger, const char* change) {
    return Asg{
        .group = fmt::format(
            R"("desired_capacity": 2, "zones": ["a", "b"], "tag": [{{"key": "k", "value": "1"}}], "instance_refresh": {{"triggers": ["{}"]}})",
            trigger),
        .timeline = fmt::format(R"({{"at": "1m", "do": "set", {}}})", change)}
        .play();
  };
  EXPECT_EQ(play("tag", R"("tag": [{"key": "k", "value": "2"}])").at_end("refreshes"), 1);
  EXPECT_EQ(play("tag", R"("tag": [{"key": "k", "value": "1"}])").at_end("refreshes"), 0);
  EXPECT_EQ(play("tag", R"("desired_capacity": 3)").at_end("refreshes"), 0);
  EXPECT_EQ(play("availability_zones", R"("availability_zones": ["a", "c"])").at_end("refreshes"),
            1);
  EXPECT_EQ(play("desired_capacity", R"("desired_capacity": 2)").at_end("refreshes"), 0);
  EXPECT_EQ(play("desired_capacity", R"("desired_capacity": 3)").at_end("refreshes"), 1);
  EXPECT_TRUE(play("desired_capcity", R"("desired_capacity": 3)").warns(WarningCode::kNoEffect));
}

TEST(AwsChanges, AnInstanceMayBeProtectedTwice) {
  const Play play =
      Asg{.group = R"("desired_capacity": 1, "instances": [{"id": "x", "zone": "a"}])",
          .timeline =
              R"({"at": "1m", "do": "protect", "instances": ["x"]}, {"at": "2m", "do": "protect", "instances": ["x"]})"}
          .play();
  EXPECT_THAT(play.outcome().refusals, testing::IsEmpty());
  EXPECT_EQ(one_group::entered(play, State::kProtected), "x");
}

TEST(AwsChanges, AShiftOfAZoneThatIsNotUsedChangesNothing) {
  const Play play =
      Asg{.group =
              R"("desired_capacity": 4, "zones": ["a", "b"], "availability_zone_impairment_policy": {"zonal_shift_enabled": true},
          "policies": {"in": {"adjustment_type": "ChangeInCapacity", "scaling_adjustment": -1}})",
          .timeline =
              R"({"at": 0, "do": "zonal_shift", "zone": "c"}, {"at": "1m", "do": "execute_rule", "policy": "in"})"}
          .play();
  EXPECT_EQ(play.at_end("desired"), 3);
  EXPECT_TRUE(play.warns(WarningCode::kNoEffect));
}

TEST(AwsInput, WhatIsNotSimulatedDrawsAWarning) {
  const std::string tracks =
      R"(, "policies": {"p": {"policy_type": "TargetTrackingScaling", "target_tracking_configuration":
      {"target_value": 50, "customized_metric_specification": {"metric_name": "CPUUtilization", )";
  const std::vector<Asg> cases{
      {.group = kLoad + std::string(R"(, "target_groups": {"web": {}})"),
       .timeline = R"({"at": "1m", "do": "set", "target_groups": {"web": {"slow_start": 60}}})"},
      {.group = kLoad + tracks + R"("namespace": "AWS/RDS"}}}})"},
      {.group = kLoad + tracks + R"("statistic": "Maximum"}}}})"},
      {.source = mixed("", R"({"instance_type": "m6i.large"}, {"instance_type": "m6g.large"})")},
      {.top = R"("launch_templates": {"web": {"placement": [{"tenancy": "dedicated"}]}})"},
      {.top = R"("launch_templates": {"web": {"instance_market_options": {"market_type": "spot",
          "spot_options": {"instance_interruption_behavior": "stop"}}}})"}};
  for (const Asg& asg : cases)
    EXPECT_TRUE(asg.play().warns(WarningCode::kNotModelled)) << asg.group << asg.top;
  EXPECT_FALSE(
      (Asg{.group = kLoad + tracks + R"("namespace": "AWS/EC2", "statistic": "Average"}}}})"}
           .play()
           .warns(WarningCode::kNotModelled)));
}

TEST(AwsInput, AnAlarmThatWouldLackDataOnAwsIsNamed) {
  const auto warns = [](const char* name, int period) {
    return Asg{.group = fmt::format(
                   R"({}, "alarms": {{"a": {{"metric_name": "{}", "period": {}, "statistic": "Sum",
        "comparison_operator": "GreaterThanThreshold", "threshold": 1, "evaluation_periods": 1}}}})",
                   kLoad, name, period)}
        .play()
        .warns(WarningCode::kNoMetricData);
  };
  EXPECT_FALSE(warns("HTTPCode_Target_5XX_Count", 60));
  EXPECT_TRUE(warns("HTTPCode_Target_5xx_Count", 60));
  EXPECT_TRUE(warns("HTTPCode_Target_5XX_Count", 10));
}

TEST(AwsInput, AHookThatCompletesTooLateIsNamed) {
  const auto warns = [](const char* more) {
    return Asg{
        .group = fmt::format(
            R"("lifecycle_hooks": {{"boot": {{"lifecycle_transition": "autoscaling:EC2_INSTANCE_LAUNCHING",
        "heartbeat_timeout": 60, "completes_after": "5m"{}}}}})",
            more)}
        .play()
        .warns(WarningCode::kHookNeverCompleted);
  };
  EXPECT_TRUE(warns(""));
  EXPECT_FALSE(warns(R"(, "heartbeat_every": "30s")"));
}

TEST(AwsInput, SchedulesThatTheServiceRefusesAreNamed) {
  EXPECT_TRUE((Asg{
      .group =
          R"("schedules": {"a": {"recurrence": "0 12 * * *", "min_size": 24, "desired_capacity": 10}})"}
                   .play()
                   .warns(WarningCode::kTaskRejected)));
  EXPECT_TRUE((Asg{
      .group =
          R"("schedules": {"a": {"start_time": "5m", "desired_capacity": 1}, "b": {"start_time": "5m", "desired_capacity": 2}})"}
                   .play()
                   .warns(WarningCode::kTaskRejected)));
}

TEST(AwsInput, MistakesAreErrors) {
  EXPECT_THAT((Asg{.group = R"("target_groups": {"web": {"protocol": "HTPS"}})"}.errors()),
              HasSubstr("HTPS"));
  EXPECT_THAT(
      (Asg{
          .group =
              R"("schedules": {"a": {"start_time": "30m", "end_time": "10m", "recurrence": "* * * * *", "min_size": 1}})"}
           .errors()),
      HasSubstr("`end_time` is before `start_time`"));
  EXPECT_THAT(
      (Asg{.timeline = R"({"at": 0, "do": "set", "suspended_processes": ["Launch"]})"}.errors()),
      HasSubstr("`suspended_processes` is not supported"));
  EXPECT_THAT(
      (Asg{
          .source = mixed(
              "",
              R"({"instance_requirements": {"vcpu_count": {"min": 8, "max": 2}, "memory_mib": {"min": 1}}})")}
           .errors()),
      HasSubstr("the `max` of `vcpu_count` is below its `min`"));
}

}  // namespace
}  // namespace fleetsim::aws_group
