#include "tests/providers/alibaba/refresh/rollout.h"

namespace fleetsim::rollout {
namespace {

TEST(RefreshCheckpoints, CutABatchShortRatherThanOvershoot) {
  const Play run = play(healthy(
      80, 100, checkpoints("20,50,100", 15, {"cloud.boot_time=10m", "cloud.remove_time=0"})));
  EXPECT_EQ(run.steps("in_service{refreshed=true}"),
            "0s=0 10m=2 35m=4 45m=5 1h10m=7 1h20m=9 1h30m=10");
  EXPECT_EQ(run.steps("refreshes{status=CheckpointPause}"), "0s=0 10m=1 25m=0 45m=1 1h=0");
  EXPECT_EQ(run.steps("refreshes{status=Successful}"), "0s=0 1h30m=1");
}

TEST(RefreshCheckpoints, PauseForAnHourByDefaultAndNotAtTheEnd) {
  const Play run = play({"timeline.go.checkpoints=[20,50,100]"});
  EXPECT_EQ(launches(run), "0=2 3750=3 7500=4 7650=1");
  EXPECT_EQ(statuses(run),
            "150=CheckpointPause 3750=InProgress 3900=CheckpointPause 7500=InProgress "
            "7800=Successful");
  const auto& pauses = run.outcome().refreshes.at(0).pauses;
  ASSERT_EQ(pauses.size(), 2U);
  EXPECT_EQ(pauses[1].percentage, 50);
  EXPECT_EQ(pauses[1].from, 3900 * kSecond);
  EXPECT_EQ(pauses[1].until, 7500 * kSecond);
}

TEST(RefreshCheckpoints, PauseAtTheEndWhenAssumedTo) {
  const Play run = play(checkpoints("20,50,100", 60, {"assumptions.pause_at_100=true"}));
  EXPECT_EQ(run.outcome().refreshes.at(0).ended, 11'400 * kSecond);
  EXPECT_EQ(run.at_end("refresh_pauses{checkpoint=100}"), 1);
}

TEST(RefreshCheckpoints, ReachedTogetherGiveOnePause) {
  const Play run = play(checkpoints("10,40,100", 10, {"groups.web.desired_capacity=2"}));
  EXPECT_EQ(launches(run), "0=1 750=1");
  EXPECT_EQ(statuses(run), "150=CheckpointPause 750=InProgress 900=Successful");
}

TEST(RefreshCheckpoints, AreTestedWhenTheNextBatchIsDue) {
  const Play run = play(checkpoints("40,100", 10, {"assumptions.batch_gap=50s"}));
  EXPECT_EQ(statuses(run), "200=CheckpointPause 800=InProgress 1150=Successful");
}

TEST(RefreshCheckpoints, CountAScaleOutDuringAPauseAsNew) {
  const Play run =
      play(checkpoints("20,50,100", 10), R"({"at": 200, "do": "set", "desired_capacity": 14})");
  EXPECT_EQ(launches(run, Reason::kScaleOut), "210=4");
  EXPECT_EQ(launches(run), "0=2 750=1 1500=4 1650=3");
  EXPECT_EQ(statuses(run),
            "150=CheckpointPause 750=InProgress 900=CheckpointPause 1500=InProgress "
            "1800=Successful");
  EXPECT_EQ(run.at_end("terminated{reason=refresh}"), 10);
  EXPECT_EQ(run.at_end("in_service{configuration=B}"), 14);
}

TEST(RefreshCheckpoints, DoNotHoldUpATaskThatExemptInstancesKeepBelowThem) {
  const Play run = play(checkpoints("80,100", 10, {R"(groups.web.instances=[
      {"zone": "a", "count": 6, "state": "Protected"}, {"zone": "a", "count": 4}])"}));
  EXPECT_EQ(statuses(run), "150=Successful");
}

TEST(RefreshCheckpoints, FailTheTaskWhenTheirPausesOutlastTheWeek) {
  const Play run = play(checkpoints("20,40,60,80,100", 2880, {"duration=8d"}),
                        R"({"at": "7d1h", "do": "set", "desired_capacity": 11})");
  EXPECT_EQ(statuses(run),
            "150=CheckpointPause 172950=InProgress 173100=CheckpointPause 345900=InProgress "
            "346050=CheckpointPause 518850=InProgress 519000=CheckpointPause 604800=Failed");
  EXPECT_EQ(run.at_end("in_service{configuration=B}"), 8);
  EXPECT_EQ(run.at_end("in_service{configuration=A}"), 3);
}

TEST(RefreshCheckpoints, NeedTheirShareRoundedUp) {
  // 21% of 10 is 2.1, so 3.
  EXPECT_EQ(launches(play(checkpoints("21,100", 10))), "0=3 750=4 900=3");
}

TEST(RefreshCheckpoints, TheLastLimitsNoBatch) {
  // One more new instance would make 10 of 10, but the dip has room for 2.
  const Play run = play(checkpoints("50,100", 10, {R"(groups.web.instances=[
      {"zone": "a", "count": 9, "configuration": "B"}, {"zone": "a", "count": 3}])"}));
  EXPECT_EQ(launches(run), "0=2");
}

}  // namespace
}  // namespace fleetsim::rollout
