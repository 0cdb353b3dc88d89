#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/aws_group.h"

namespace fleetsim::aws_group {
namespace {

using namespace one_group;

/// Every instance fails all that it is sent, so its errors are its share of the 100 requests a
/// second.
double share_of_zone_a(const std::string& target_group) {
  const Play play = Asg{.group = fmt::format(
                            R"("desired_capacity": 10, "suspended_processes": ["AZRebalance"], {},
      "load": {{"demand": 100, "per_instance": 100}}, "target_groups": {{"web": {{{}}}}})",
                            one_group::fleet(2, 8, 0), target_group),
                        .cloud = R"("images": {"old": {"error_rate": 1}})",
                        .duration = "1s"}
                        .play();
  return play.at_end("errors{zone=a}");
}

TEST(AwsTargetGroups, WithoutCrossZoneEachZoneGetsAnEqualShare) {
  EXPECT_NEAR(share_of_zone_a("") / 2, 10, 1e-9);
  const double share = share_of_zone_a(R"("load_balancing_cross_zone_enabled": "false")");
  EXPECT_NEAR(share / 2, 25, 1e-9);
  EXPECT_NEAR((100 - share) / 8, 6.25, 1e-9);
  EXPECT_NEAR(share_of_zone_a(R"("protocol": "TCP")"), 50, 1e-9);
}

/// Two zones of ten, of which six in the first are broken.
Play with_six_broken(const std::string& target_group) {
  return Asg{
      .group =
          R"("desired_capacity": 20, "zones": ["a", "b"], "load": {"demand": 100, "per_instance": 100},
      "instances": [{"zone": "a", "count": 6, "image": "bad"}, {"zone": "a", "count": 4}, {"zone": "b", "count": 10}],
      "target_groups": {"web": {)" +
          target_group + "}}",
      .cloud = R"("images": {"bad": {"broken_rate": 1}})"}
      .play();
}

TEST(AwsTargetGroups, BelowItsMinimumTheBalancerFailsOpenOrWithdrawsTheZone) {
  const std::string routing =
      R"("unhealthy_state_routing": {"minimum_healthy_targets_percentage": 50})";
  const std::string both_limits =
      R"("target_group_health": {"dns_failover": {"minimum_healthy_targets_percentage": "50"}, )" +
      routing + "}";
  const std::string apart = R"("load_balancing_cross_zone_enabled": false)";
  EXPECT_EQ(with_six_broken(both_limits).at_end("error_rate"), 0);
  EXPECT_EQ(with_six_broken(both(apart, both_limits)).at_end("error_rate"), 0);
  // While the zone keeps its half of the requests, six of its ten targets fail them.
  EXPECT_NEAR(with_six_broken(both(apart, R"("target_group_health": {)" + routing + "}"))
                  .at_end("error_rate"),
              0.3, 1e-9);
  EXPECT_EQ(with_six_broken(apart).at_end("error_rate"), 0);
}

TEST(AwsTargetGroups, ADeadTargetIsSentRequestsUntilItsChecksFail) {
  const Play play =
      Asg{.group = R"("desired_capacity": 2, "load": {"demand": 10, "per_instance": 100},
      "target_groups": {"web": {"health_check": {"interval": 10, "unhealthy_threshold": 3}}})",
          .timeline = R"({"at": "1m", "do": "fail_instances", "count": 1})"}
          .play();
  EXPECT_NEAR(play.at_end("errors"), 5 * 25, 1e-6);
}

TEST(AwsTargetGroups, SlowStartRampsANewTargetsShare) {
  const Play play =
      Asg{.group = R"("desired_capacity": 2, "instances": [{"zone": "a", "configuration": "web:2"}],
      "load": {"demand": 10, "per_instance": 100}, "target_groups": {"web": {"slow_start": 100}})",
          .cloud = R"("images": {"old": {"error_rate": 1}})"}
          .play();
  EXPECT_NEAR(play.at("121s", "error_rate"), 0.1 / 1.1, 1e-9);
  EXPECT_NEAR(play.at("170s", "error_rate"), 0.5 / 1.5, 1e-9);
  EXPECT_NEAR(play.at("220s", "error_rate"), 0.5, 1e-9);
}

}  // namespace
}  // namespace fleetsim::aws_group
