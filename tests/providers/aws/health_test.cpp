#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/aws_group.h"

namespace fleetsim::aws_group {
namespace {

using namespace one_group;

constexpr const char* kBalancerCheck =
    R"("health_check_type": "ELB", "target_groups": {"web": {"deregistration_delay": 0}})";

/// `broken` of them fail the load balancer's check from before time 0.
Asg with_broken(int size, int broken) {
  return {
      .group = both(
          kBalancerCheck,
          fmt::format(
              R"("desired_capacity": {}, "zones": ["a"], "instances": [{{"zone": "a", "count": {}}},
              {{"zone": "a", "count": {}, "image": "bad", "age": "1h"}}])",
              size, size - broken, broken)),
      .cloud = R"("images": {"bad": {"broken_rate": 1}})",
      .assumptions = kByTheRules};
}

TEST(AwsHealth, RunningInstancesAreReplacedATenthAtATime) {
  EXPECT_EQ(with_broken(30, 9).play().steps("in_service"), "0s=21 2m=24 4m=27 6m=30");
  EXPECT_EQ(with_broken(5, 2).play().steps("in_service"), "0s=3 2m=4 4m=5");
  // While every instance fails, only one goes.
  EXPECT_EQ(with_broken(30, 30).play().at("3m", "in_service"), 1);
}

TEST(AwsHealth, ThoseThatStopRunningAllGoAtOnce) {
  const Play play = Asg{.group = both(kBalancerCheck, R"("desired_capacity": 30)"),
                        .timeline = R"({"at": 0, "do": "fail_instances", "count": 9})",
                        .assumptions = kByTheRules}
                        .play();
  EXPECT_EQ(play.steps("in_service"), "0s=21 2m=30");
}

TEST(AwsHealth, TheGracePeriodSheltersOnlyAnInstanceThatRuns) {
  Asg asg{
      .group = both(kBalancerCheck,
                    R"("desired_capacity": 1, "instances": [], "health_check_grace_period": 300)"),
      .cloud = R"("images": {"old": {"broken_rate": 1}})",
      .assumptions = kByTheRules};
  EXPECT_EQ(life_of(asg.play(), "web-1"), "0s=Pending 2m=Unhealthy 7m=Removing 7m30s=Terminated");
  asg.timeline = R"({"at": 150, "do": "fail_instances", "instances": ["web-1"]})";
  EXPECT_EQ(life_of(asg.play(), "web-1"), "0s=Pending 2m=Unhealthy 2m30s=Removing 3m=Terminated");
}

TEST(AwsHealth, AnApplicationThatOutlastsItsGraceNeverServes) {
  Asg asg{
      .group = both(kBalancerCheck,
                    R"("desired_capacity": 1, "instances": [], "health_check_grace_period": 60)"),
      .cloud = R"("ready_time": "5m")"};
  EXPECT_EQ(asg.play().at_end("max(in_service)"), 0);
  EXPECT_TRUE(asg.play().warns(WarningCode::kGraceTooShort));
  const Play patient = asg.play({"groups.web.health_check_grace_period=300"});
  EXPECT_EQ(life_of(patient, "web-1"), "0s=Pending 2m=InService:Initial 7m=InService");
  EXPECT_FALSE(patient.warns(WarningCode::kGraceTooShort));
}

TEST(AwsHealth, AnImpairedZoneTakesLongerAndIsPaced) {
  Asg asg{.group = R"("desired_capacity": 30)",
          .timeline = R"({"at": 0, "do": "zone_outage", "zone": "c"})",
          .assumptions = kByTheRules};
  EXPECT_EQ(asg.play().steps("in_service"), "0s=20 2m=30");
  EXPECT_EQ(asg.play({"assumptions.outage_appears_as=impaired"}).steps("in_service"),
            "0s=20 7m=23 9m=26 11m=29 13m=30");
}

TEST(AwsHealth, EachSuspendedProcessStopsItsOwnPart) {
  const auto after_failure = [](const char* process) {
    const Play play =
        Asg{.group = fmt::format(
                R"("desired_capacity": 3, "target_groups": {{"web": {{}}}}, "suspended_processes": ["{}"])",
                process),
            .timeline = R"({"at": 0, "do": "fail_instances", "count": 1})"}
            .play();
    return fmt::format("{:g} of {:g}", play.at_end("in_service"), play.at_end("total"));
  };
  EXPECT_EQ(after_failure("Launch"), "2 of 2");
  EXPECT_EQ(after_failure("Terminate"), "2 of 3");
  EXPECT_EQ(after_failure("HealthCheck"), "2 of 3");
  EXPECT_EQ(after_failure("ReplaceUnhealthy"), "2 of 3");
  EXPECT_EQ(after_failure("AddToLoadBalancer"), "2 of 3");
  EXPECT_EQ(after_failure("AZRebalance"), "3 of 3");
}

TEST(AwsHealth, AMaintenancePolicyBoundsReplacements) {
  Asg asg{.group = R"("desired_capacity": 100, "max_instance_lifetime": 86400)", .duration = "26h"};
  EXPECT_EQ(asg.play().at_end("min(in_service)"), 90);
  EXPECT_EQ(asg.play().at_end("max(in_service + pending)"), 100);
  asg.group +=
      R"(, "instance_maintenance_policy": {"min_healthy_percentage": 90, "max_healthy_percentage": 120})";
  const Play play = asg.play({"assumptions.lifetime_batch=1"});
  EXPECT_EQ(play.at_end("min(in_service)"), 90);
  EXPECT_EQ(play.at_end("max(in_service + pending)"), 120);
  EXPECT_EQ(play.at_end("total"), 100);
  EXPECT_EQ(play.at_end("terminated{reason=lifetime}"), 100);
}

TEST(AwsHealth, ADayOfFailedLaunchesSuspendsTheGroup) {
  const Play play =
      Asg{.group = R"("desired_capacity": 1, "instances": [])",
          .timeline =
              R"({"at": 0, "do": "stock_out", "for": "25h"}, {"at": "30h", "do": "resume_process", "process": "Launch"})",
          .duration = "2d"}
          .play();
  EXPECT_TRUE(play.warns(WarningCode::kServiceGaveUp));
  EXPECT_EQ(play.steps("in_service"), "0s=0 1d6h2m=1");
}

}  // namespace
}  // namespace fleetsim::aws_group
