// Whatever else happens to a group, it stays under the ceiling of its refresh.

#include "tests/providers/alibaba/refresh/rollout.h"

namespace fleetsim::rollout {
namespace {

constexpr const char* kAllInA = R"(groups.web.instances=[{"zone": "a", "count": 10}])";

TEST(RefreshCeiling, LeavesAShortfallToTheSizeCheck) {
  // Ten of twenty exist, and 110% allows 22. The check adds 10, so a batch may add 2.
  const Play run = play(healthy(100, 110, {"groups.web.desired_capacity=20", kAllInA}));
  EXPECT_EQ(launches(run, Reason::kScaleOut), "0=10");
  EXPECT_EQ(launches(run), "0=2 150=2 300=2 450=2 600=2");
  EXPECT_EQ(most_committed(run), 22);
}

TEST(RefreshCeiling, WithoutASurgeWaitsUntilAShortGroupIsWhole) {
  // At 80/100 of 20, 16 must serve. All 20 do from 120, and then 4 at a time can go.
  const Play run = play(healthy(80, 100, {"groups.web.desired_capacity=20", kAllInA}));
  EXPECT_EQ(most_committed(run), 20);
  EXPECT_EQ(run.at("119s", "launched{reason=refresh}"), 0);
  EXPECT_EQ(run.at_end("total{configuration=B}"), 20);
}

TEST(RefreshCeiling, WithoutASurgeWaitsForTheHealthCheck) {
  const Play run = play(healthy(
      90, 100,
      {R"(groups.web.instances=[{"zone": "a", "count": 9}, {"zone": "a", "state": "Unhealthy"}])"}));
  EXPECT_EQ(most_committed(run), 10);
  EXPECT_EQ(run.at("119s", "launched{reason=refresh}"), 0);
  EXPECT_EQ(run.at_end("total{configuration=B}"), 10);
}

TEST(RefreshCeiling, BindsARetryOnceTheDesiredCapacityHasFallen) {
  // Five launches fail. The group falls to 5, of which 150% is 7, so only 2 are tried again.
  const Play run = play(healthy(100, 150, {"timeline.go.at=1"}), R"(
      {"at": 0, "do": "stock_out", "for": 100}, {"at": 60, "do": "set", "desired_capacity": 5})");
  EXPECT_EQ(launches(run), "120=2 270=2 420=1");
  EXPECT_EQ(run.at("120s", "in_service + pending"), 7);
  EXPECT_EQ(run.at_end("total{configuration=B}"), 5);
}

TEST(RefreshCeiling, HoldsAScaleOutThatTakesAwayTheOneExtraInstance) {
  // 80/100 of 4 rounds to 4 and 4, which allows a fifth. Of 6 it is 5 and 6, which allows no
  // seventh, so the second new instance waits until the old one leaves at 120.
  const Settings four = healthy(80, 100, {"groups.web.desired_capacity=4"});
  const char* grow = R"({"at": 30, "do": "set", "desired_capacity": 6})";
  const Play run = play(four, grow);
  EXPECT_EQ(launches(run, Reason::kScaleOut), "30=1 120=1");
  EXPECT_EQ(most_committed(run), 6);
  EXPECT_EQ(most_committed(play(four, grow, R"({"assumptions": {"ceiling_caps_group": false}})")),
            7);
}

TEST(RefreshCeiling, CountsInstancesThatAHookMaySendBack) {
  // The dip's two return at 60, every time. Had they been replaced at once, there would be 14.
  const Play run = play({"duration=1h", R"(groups.web.lifecycle_hooks={"veto": {
      "lifecycle_transition": "SCALE_IN", "heartbeat_timeout": 60, "default_result": "ROLLBACK"}})"});
  EXPECT_EQ(launches(run), "0=2");
  EXPECT_EQ(run.at_end("max(total)"), 12);
}

TEST(RefreshCeiling, ReplacesTheDipOnceSuchAHookHasLetItGo) {
  const Play run = play(healthy(80, 100, {"duration=400", R"(groups.web.lifecycle_hooks={"veto": {
      "lifecycle_transition": "SCALE_IN", "default_result": "ROLLBACK", "completes_after": 60}})"}));
  EXPECT_EQ(launches(run), "60=2 240=2");
  EXPECT_EQ(most_committed(run), 10);
}

TEST(RefreshCeiling, HoldsAnExpiredInstanceUntilThereIsRoom) {
  // The last instance expires at 30, when the batch has all the surge. Room comes at 120.
  const Play run =
      play(healthy(100, 120,
                   {"groups.web.max_instance_lifetime=86400",
                    R"(groups.web.instances=[{"zone": "a", "count": 10, "age": 86370}])"}));
  EXPECT_EQ(run.at("119s", "launched{reason=lifetime}"), 0);
  EXPECT_EQ(run.at("120s", "launched{reason=lifetime}"), 1);
  EXPECT_EQ(most_committed(run), 12);
}

TEST(RefreshCeiling, LendsNobodyTheRoomOfAnInstanceThatGoesAlone) {
  // Two on standby use up the dip, so each batch goes to 11. It is back at 10 from 120 to 150.
  const Play run =
      play(healthy(80, 100,
                   {"duration=200", "groups.web.max_instance_lifetime=86400",
                    R"(groups.web.instances=[{"zone": "a", "count": 2, "state": "Standby"},
                               {"zone": "a", "count": 8, "age": 86370}])"}));
  EXPECT_EQ(launches(run), "0=1 150=1");
  EXPECT_EQ(launches(run, Reason::kLifetime), "");
}

TEST(RefreshCeiling, HoldsASpotRemedyUntilThereIsRoom) {
  // All ten get a notice at 30. The batch's two old ones leave at 120, which makes room for two.
  const Play run = play(
      healthy(100, 120,
              {"groups.web.multi_az_policy=COST_OPTIMIZED", "groups.web.spot_instance_remedy=true",
               "groups.web.configurations.A.spot_strategy=SpotAsPriceGo"}),
      R"({"at": 30, "do": "spot_reclaim", "percent": 100})");
  EXPECT_EQ(run.at("119s", "launched{reason=remedy}"), 0);
  EXPECT_EQ(run.at("120s", "launched{reason=remedy}"), 2);
  EXPECT_EQ(most_committed(run), 12);
}

TEST(RefreshCeiling, AllowsForTheOvershootOfHeavyReplacements) {
  // 150% of 12 leaves 6 units. Six old ones would need two of weight 4, so only four go.
  const Play run =
      play(healthy(100, 150, {"groups.web.desired_capacity=12"}), "", R"({"groups": {"web": {
      "configurations": {"B": {"instance_types": null,
        "instance_type_override": [{"instance_type": "large", "weighted_capacity": 4}]}}}}})");
  EXPECT_EQ(launches(run), "0=1 150=1 300=1");
  EXPECT_EQ(run.at_end("capacity{configuration=B}"), 12);
}

}  // namespace
}  // namespace fleetsim::rollout
