#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/aws_group.h"

namespace fleetsim::aws_group {
namespace {

using namespace one_group;

constexpr const char* kOutageOfC =
    R"({"at": "10m", "do": "zone_outage", "zone": "c", "for": "1h"})";

TEST(AwsZones, AGroupRebalancesOnceAFailedZoneReturns) {
  const Play play =
      Asg{.group = R"("desired_capacity": 2, "zones": ["a", "b"])",
          .timeline = R"({"at": "10m", "do": "zone_outage", "zone": "b", "for": "30m"})"}
          .play();
  EXPECT_EQ(spread(play, "5m"), "1/1/0");
  EXPECT_EQ(spread(play, "39m"), "2/0/0");
  // The third is launched at 40m, and the old one leaves only as that enters service.
  EXPECT_EQ(play.at("41m", "total"), 3);
  EXPECT_EQ(spread(play, "42m"), "1/1/0");
  EXPECT_EQ(play.at_end("launched{reason=rebalance}"), 1);
}

TEST(AwsZones, BestEffortMovesAFailedLaunchAndBalancedOnlyDoesNot) {
  Asg asg{.group = R"("desired_capacity": 12)",
          .timeline = both(kOutageOfC, R"({"at": "30m", "do": "set", "desired_capacity": 15})")};
  EXPECT_EQ(spread(asg.play(), "29m"), "6/6/0");
  EXPECT_EQ(spread(asg.play(), "40m"), "8/7/0");
  asg.group +=
      R"(, "availability_zone_distribution": {"capacity_distribution_strategy": "balanced-only"})";
  EXPECT_EQ(spread(asg.play(), "29m"), "4/4/0");
  EXPECT_EQ(spread(asg.play(), "40m"), "5/5/0");
  EXPECT_EQ(spread(asg.play(), "2h"), "5/5/5");
}

TEST(AwsZones, ARebalanceMayPassTheMaximumByATenthOrByOne) {
  // With Terminate suspended it launches all that it may.
  for (const auto& [max_size, highest] : {std::pair{5, 6}, {30, 33}, {100, 110}}) {
    const Play play =
        Asg{.group = fmt::format(
                R"("desired_capacity": {0}, "max_size": {0}, "suspended_processes": ["Terminate"], {1})",
                max_size, one_group::fleet(max_size, 0, 0))}
            .play();
    EXPECT_EQ(play.at_end("max(total)"), highest);
  }
}

TEST(AwsZones, ADroppedZoneIsEmptiedUnlessRebalancingIsSuspended) {
  Asg asg{.group = R"("desired_capacity": 6)",
          .timeline = R"({"at": "10m", "do": "set", "zones": ["a", "b"]})"};
  EXPECT_EQ(spread(asg.play(), "1h"), "3/3/0");
  EXPECT_EQ(asg.play().at_end("min(in_service)"), 6);
  asg.group += R"(, "suspended_processes": ["AZRebalance"])";
  EXPECT_EQ(spread(asg.play(), "1h"), "2/2/2");
}

Play shifted(const char* behaviour) {
  return Asg{.group = fmt::format(R"("desired_capacity": 9, "availability_zone_impairment_policy":
        {{"zonal_shift_enabled": true, "impaired_zone_health_check_behavior": "{}"}},
        "policies": {{"up": {{"adjustment_type": "ExactCapacity", "scaling_adjustment": 13}},
                     "down": {{"adjustment_type": "ExactCapacity", "scaling_adjustment": 6}}}})",
                                  behaviour),
             .timeline = R"({"at": "1m", "do": "zonal_shift", "zone": "a", "for": "1h"},
                     {"at": "2m", "do": "execute_rule", "policy": "up"},
                     {"at": "10m", "do": "execute_rule", "policy": "down"},
                     {"at": "20m", "do": "fail_instances", "zone": "a", "count": 2})"}
      .play();
}

TEST(AwsZones, AZonalShiftKeepsLaunchesOutAndBlocksScaleIn) {
  const Play ignoring = shifted("IgnoreUnhealthy");
  EXPECT_EQ(spread(ignoring, "19m"), "3/5/5");
  EXPECT_EQ(ignoring.at("19m", "desired"), 13);
  EXPECT_EQ(ignoring.at("1h", "total{zone=a}"), 3);
  EXPECT_EQ(ignoring.at("1h", "total"), 13);
  const Play replacing = shifted("ReplaceUnhealthy");
  EXPECT_EQ(spread(replacing, "1h"), "1/6/6");
  EXPECT_EQ(replacing.at_end("zone_skew"), 1);
}

TEST(AwsZones, AZonalShiftNeedsToBeEnabled) {
  const Play play = Asg{.timeline = R"({"at": 0, "do": "zonal_shift", "zone": "a"})"}.play();
  EXPECT_EQ(refusals(play), Lines{"ValidationError"});
}

}  // namespace
}  // namespace fleetsim::aws_group
