#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/aws_group.h"

namespace fleetsim::aws_group {
namespace {

using namespace one_group;

std::string first_to_go(const std::string& instances, const std::string& policies = R"("Default")",
                        int desired = 2) {
  const Play play =
      Asg{.group = fmt::format(
              R"("desired_capacity": 3, "zones": ["a", "b"], "suspended_processes": ["AZRebalance"], "termination_policies": [{}], "instances": [{}])",
              policies, instances),
          .source = R"("launch_template": {"id": "web", "version": "2"})",
          .timeline = fmt::format(R"({{"at": 0, "do": "set", "desired_capacity": {}}})", desired)}
          .play();
  return entered(play, State::kRemoving);
}

TEST(AwsTermination, TheZoneComesBeforeAnyPolicy) {
  EXPECT_EQ(
      first_to_go(R"({"id": "x", "zone": "a"}, {"id": "y", "zone": "a", "configuration": "web:1"},
                           {"id": "z", "zone": "b", "configuration": "web:1", "age": "59m"})"),
      "y");
  EXPECT_EQ(
      first_to_go(R"({"id": "x", "zone": "a", "age": "50m"}, {"id": "y", "zone": "a", "age": "10m"},
                           {"id": "z", "zone": "b", "age": "59m"})"),
      "x");
}

TEST(AwsTermination, TheDefaultGoesByVersionAndThenByTheHourAndNotByAge) {
  const std::string two =
      R"({"id": "middle", "zone": "a", "age": "55m"}, {"id": "eldest", "zone": "a", "age": "130m"}, )";
  const std::string three = two + R"({"id": "youngest", "zone": "a", "age": "10m"})";
  EXPECT_EQ(first_to_go(three), "middle");
  EXPECT_EQ(first_to_go(three, R"("OldestInstance")"), "eldest");
  EXPECT_EQ(first_to_go(three, R"("NewestInstance")"), "youngest");
  const std::string outdated =
      two + R"({"id": "youngest", "zone": "a", "age": "10m", "configuration": "web:1"})";
  EXPECT_EQ(first_to_go(outdated), "youngest");
  EXPECT_EQ(first_to_go(outdated, R"("ClosestToNextInstanceHour", "OldestLaunchTemplate")", 1),
            "middle youngest");
}

TEST(AwsTermination, ALaunchConfigurationsInstancesGoBeforeATemplates) {
  const Play play =
      Asg{.group =
              R"("desired_capacity": 2, "zones": ["a"], "instances": [{"id": "x", "zone": "a", "age": "59m"}, {"id": "y", "zone": "a", "configuration": "legacy"}])",
          .timeline = R"({"at": 0, "do": "set", "desired_capacity": 1})",
          .top = R"("launch_configurations": {"legacy": {"instance_type": "t2"}})"}
          .play();
  EXPECT_EQ(entered(play, State::kRemoving), "y");
}

TEST(AwsTermination, TheMarketOverItsShareGoesFirst) {
  const Play play =
      Asg{.group = R"("desired_capacity": 20)",
          .source = mixed(
              R"("on_demand_base_capacity": 10, "on_demand_percentage_above_base_capacity": 50)"),
          .timeline = R"({"at": "1m", "do": "set", "desired_capacity": 12})"}
          .play();
  EXPECT_EQ(by_market(play, "2m"), "11+1");
}

TEST(AwsTermination, ProtectionStopsAScaleInButNotAHealthCheck) {
  const Play play =
      Asg{.group = R"("desired_capacity": 4, "protect_from_scale_in": true)",
          .timeline =
              R"({"at": "1m", "do": "set", "desired_capacity": 2}, {"at": "10m", "do": "fail_instances", "count": 1})"}
          .play();
  EXPECT_EQ(play.at("9m", "in_service"), 4);
  EXPECT_EQ(play.at_end("total"), 3);
  EXPECT_EQ(play.at_end("launched"), 0);
}

TEST(AwsTermination, StandbyIsOutsideTheDesiredCapacity) {
  Asg asg{
      .group = R"("desired_capacity": 3)",
      .timeline =
          R"({"at": "1m", "do": "enter_standby", "count": 1}, {"at": "10m", "do": "exit_standby", "count": 1})"};
  EXPECT_EQ(asg.play().steps("desired"), "0s=3 1m=2 10m=3");
  EXPECT_EQ(asg.play().at_end("launched"), 0);
  const Play replaced = asg.play({"timeline[0].should_decrement_desired_capacity=false"});
  EXPECT_EQ(replaced.steps("in_service"), "0s=3 1m=2 3m=3 10m=4");
  EXPECT_EQ(refusals(asg.play({"groups.web.min_size=3"})).size(), 2);
}

TEST(AwsTermination, ABoundDragsTheDesiredCapacityAlong) {
  const Play play =
      Asg{.group = R"("min_size": 2)",
          .timeline =
              R"({"at": "1m", "do": "set", "min_size": 5}, {"at": "10m", "do": "set", "min_size": 0, "max_size": 3},
      {"at": "20m", "do": "set", "desired_capacity": 4, "may_fail": true})"}
          .play();
  EXPECT_EQ(play.steps("desired"), "0s=2 1m=5 10m=3");
  EXPECT_EQ(play.steps("in_service"), "0s=2 3m=5 10m=3");
  EXPECT_EQ(refusals(play), Lines{"ValidationError"});
}

TEST(AwsTermination, AnInstanceDrainsBeforeItsHook) {
  const Play play =
      Asg{.group = R"("desired_capacity": 1, "target_groups": {"web": {"deregistration_delay": 60}},
      "lifecycle_hooks": {"drain": {"lifecycle_transition": "autoscaling:EC2_INSTANCE_TERMINATING", "heartbeat_timeout": 600}})",
          .timeline = R"({"at": "1m", "do": "remove", "count": 1})"}
          .play();
  EXPECT_EQ(life_of(play, "web-1"), "0s=InService 1m=Removing:Wait 12m=Removing 12m30s=Terminated");
}

TEST(AwsHooks, AnUnansweredLaunchHookAbandonsAfterAnHour) {
  const auto life = [](const std::string& hook) {
    return life_of(
        Asg{.group = R"("desired_capacity": 1, "instances": [], "lifecycle_hooks": {"boot": {)" +
                     both(R"("lifecycle_transition": "autoscaling:EC2_INSTANCE_LAUNCHING")", hook) +
                     "}}",
            .duration = "3d"}
            .play(),
        "web-1");
  };
  EXPECT_EQ(life(""), "0s=Pending 2m=Pending:Wait 1h2m=Terminated");
  EXPECT_EQ(life(R"("default_result": "CONTINUE", "heartbeat_timeout": 300)"),
            "0s=Pending 2m=Pending:Wait 7m=InService");
  // Heartbeats stretch the wait to 100 time-outs, or to 48 hours.
  EXPECT_EQ(life(R"("heartbeat_timeout": 30, "heartbeat_every": 20)"),
            "0s=Pending 2m=Pending:Wait 52m=Terminated");
  EXPECT_EQ(life(R"("heartbeat_every": "30m")"), "0s=Pending 2m=Pending:Wait 2d2m=Terminated");
}

}  // namespace
}  // namespace fleetsim::aws_group
