// What a group does about a spot notice.

#include <gtest/gtest.h>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

/// Four spot instances. One has its notice at 4000 s (1h6m40s) and is reclaimed at 4300 s.
Web one_notice(bool remedy) {
  return {.group = std::string(R"("multi_az_policy": "COST_OPTIMIZED", "desired_capacity": 4,
                                  "max_size": 4, "spot_instance_remedy": )") +
                   (remedy ? "true" : "false"),
          .configuration = kSpot,
          .timeline = R"({"at": 4000, "do": "spot_reclaim", "count": 1})",
          .duration = "2h"};
}

TEST(Remedy, ReplacesTheInstanceBeforeItIsReclaimed) {
  const Play play = one_notice(true).play();
  EXPECT_EQ(play.steps("in_service"), "0s=4");
  EXPECT_EQ(play.steps("total"), "0s=4 1h6m40s=5 1h9m10s=4");
  EXPECT_EQ(life_of(play, "web-5"), "1h6m40s=Pending 1h8m10s=InService");
  EXPECT_EQ(spread(play, "2h"), "3/1/0");
  EXPECT_EQ(play.at_end("reclaimed"), 0);
}

TEST(Remedy, WithoutItTheGroupWaitsForTheHealthCheck) {
  const Play play = one_notice(false).play();
  EXPECT_EQ(play.steps("in_service"), "0s=4 1h11m40s=3 1h13m30s=4");
  EXPECT_EQ(activities(play), (Lines{"1h13m health Successful", "1h13m30s scale_out Successful"}));
  EXPECT_EQ(play.at_end("reclaimed"), 1);
}

TEST(Remedy, TheOldInstanceCanBeAssumedToServeUntilItsReclaim) {
  const Play play = one_notice(true).play({"assumptions.remedy_removes_old=at_reclaim"});
  EXPECT_EQ(play.steps("in_service"), "0s=4 1h8m10s=5 1h11m40s=4");
  EXPECT_EQ(play.at_end("launched{reason=remedy}"), 1);
  EXPECT_EQ(play.at_end("total"), 4);
}

TEST(Remedy, ASlowBootLeavesAGapButLaunchesOnlyOnce) {
  const Play play = one_notice(true).play({"cloud.boot_time=8m"});
  EXPECT_EQ(play.steps("in_service"), "0s=4 1h11m40s=3 1h14m40s=4");
  EXPECT_EQ(play.at_end("launched"), 1);
}

TEST(Remedy, NoticesOfOneInstantShareAnActivity) {
  const Play play = one_notice(true).play({"timeline.0.count=3"});
  EXPECT_EQ(activities(play), Lines{"1h9m10s remedy Successful"});
  EXPECT_EQ(play.at_end("launched"), 3);
}

TEST(Remedy, FallsBackToOnDemandWhenNoOtherPoolIsLeft) {
  EXPECT_EQ(by_market(one_notice(true).play({R"(groups.web.zones=["a"])"}), "2h"), "1+3");
}

TEST(Remedy, IsTriedAgainAtEachCheck) {
  Web web = one_notice(true);
  web.timeline += R"(, {"at": "1h", "do": "stock_out", "for": "7m10s"})";
  EXPECT_EQ(activities(web.play()), (Lines{"1h6m40s remedy Failed stock",
                                           "1h7m remedy Failed stock", "1h10m remedy Successful"}));
}

TEST(Remedy, NeedsAPolicyThatKnowsItAndScaleOut) {
  const std::vector<Lines> rows{
      {"groups.web.multi_az_policy=BALANCE"},
      {R"(groups.web.suspended_processes=["ScaleOut"])"},
      {"groups.web.multi_az_policy=COMPOSABLE",
       "groups.web.on_demand_percentage_above_base_capacity=0",
       "assumptions.remedy_under_composable=false"},
  };
  for (const Lines& settings : rows) {
    EXPECT_EQ(one_notice(true).play(settings).at_end("min(in_service)"), 3) << settings[0];
  }
  EXPECT_EQ(one_notice(true).play({rows[2][0], rows[2][1]}).at_end("min(in_service)"), 4);
}

TEST(Remedy, ProtectionDoesNotPreventAReclaim) {
  const Play play = one_notice(false).play(
      {"groups.web.desired_capacity=1", R"(groups.web.protected_instances=["web-1"])"});
  EXPECT_EQ(play.steps("in_service"), "0s=1 1h11m40s=0");
  EXPECT_EQ(play.steps("total"), "0s=1");  // No health check looks at it, so it is never replaced.
}

TEST(Remedy, AProtectedInstanceThatItReplacedLeavesAtItsReclaim) {
  const Play play = one_notice(true).play(
      {"groups.web.desired_capacity=1", R"(groups.web.protected_instances=["web-1"])"});
  EXPECT_EQ(play.steps("in_service"), "0s=1 1h8m10s=2 1h11m40s=1");
  EXPECT_EQ(play.steps("total"), "0s=1 1h6m40s=2 1h12m40s=1");
}

}  // namespace
}  // namespace fleetsim::one_group
