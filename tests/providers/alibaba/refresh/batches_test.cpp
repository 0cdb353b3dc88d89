#include "tests/providers/alibaba/refresh/rollout.h"

namespace fleetsim::rollout {
namespace {

TEST(RefreshBatches, FollowFromTheHealthyPercentages) {
  struct Case {
    int size, min, max;
    std::vector<int> batches;
    int fewest_serving, most_committed, ends;
  };
  const std::vector<Case> cases{
      {10, 80, 120, {4, 4, 2}, 8, 12, 450},
      {10, 100, 100, std::vector(10, 1), 10, 11, 1500},
      {10, 100, 150, {5, 5}, 10, 15, 300},
      {10, 80, 100, std::vector(5, 2), 8, 10, 600},
      {10, 100, 120, std::vector(5, 2), 10, 12, 750},
      {10, 90, 150, {6, 4}, 9, 15, 300},
      {10, 0, 100, {10}, 0, 10, 120},
      {10, 100, 200, {10}, 10, 20, 150},
      {1, 80, 120, {1}, 1, 2, 150},
      {4, 80, 120, {1, 1, 1, 1}, 4, 5, 600},
      {5, 80, 120, {2, 2, 1}, 4, 6, 450},
      {7, 80, 120, {2, 2, 2, 1}, 6, 8, 600},
      {15, 80, 120, {6, 6, 3}, 12, 18, 450},
  };
  for (const Case& each : cases) {
    SCOPED_TRACE(fmt::format("{} at {}/{}", each.size, each.min, each.max));
    const Play run = play(
        healthy(each.min, each.max, {fmt::format("groups.web.desired_capacity={}", each.size)}));
    std::string expected;
    Time start{};
    for (const int batch : each.batches) {
      append(expected, start, batch);
      start += each.ends * kSecond / std::ssize(each.batches);
    }
    EXPECT_EQ(launches(run), expected);
    EXPECT_EQ(run.at_end("min(in_service)"), each.fewest_serving);
    EXPECT_EQ(most_committed(run), each.most_committed);
    EXPECT_EQ(statuses(run), fmt::format("{}=Successful", each.ends));
  }
}

TEST(RefreshBatches, OverlapASurgeAndADipByDefault) {
  const Play run = play({}, R"({"at": 600, "do": "set", "desired_capacity": 11})");
  EXPECT_EQ(run.steps("in_service"), "0s=8 2m=10 2m30s=8 4m30s=10 12m=11");
  EXPECT_EQ(run.steps("in_service{refreshed=true}"), "0s=0 2m=4 4m30s=8 7m=10 12m=11");
  EXPECT_EQ(run.steps("total - in_service - pending"),
            "0s=2 30s=0 2m=2 3m=0 4m30s=2 5m=0 7m=2 7m30s=0");
  std::string sizes;
  for (const auto& [time, size] : committed(run)) append(sizes, time, size);
  EXPECT_EQ(sizes, "0=12 30=12 120=10 150=12 180=12 270=10 300=12 420=10 450=10 600=11 720=11");
  EXPECT_EQ(run.at_end("in_service{configuration=B}"), 11);
  EXPECT_EQ(run.at("500s", "refresh_percent"), 100);
  EXPECT_EQ(run.at_end("refresh_seconds"), 450);
}

TEST(RefreshBatches, NeverDipWhenAssumedToLaunchFirst) {
  const Play run = play({"assumptions.batch_mode=launch_first"});
  EXPECT_EQ(launches(run), "0=2 150=2 300=2 450=2 600=2");
  EXPECT_EQ(run.steps("in_service"), "0s=10");
  EXPECT_EQ(statuses(run), "750=Successful");
}

TEST(RefreshBatches, WaitForTheGapBetweenThem) {
  const Play run = play({"assumptions.batch_gap=50s"});
  EXPECT_EQ(launches(run), "0=4 200=4 400=2");
  EXPECT_EQ(statuses(run), "550=Successful");
}

TEST(RefreshBatches, SurgePastMaxSizeUnlessAssumedNotTo) {
  EXPECT_EQ(most_committed(play({"groups.web.max_size=10"})), 12);
  const Play capped = play({"groups.web.max_size=10", "assumptions.surge_above_max_size=false"});
  EXPECT_EQ(most_committed(capped), 10);
  EXPECT_EQ(launches(capped), "0=2 120=2 240=2 360=2 480=2");
}

TEST(RefreshBatches, TakeTheOldestFirst) {
  const Play run = play({R"(groups.web.instances=[{"zone": "a", "count": 6, "age": "1h"},
                                                  {"zone": "b", "count": 4, "age": "2h"}])"});
  EXPECT_EQ(run.steps("in_service{zone=b}"), "0s=2 2m=0");
}

TEST(RefreshBatches, UseTheInstanceCountWithoutADesiredCapacity) {
  const Play run = play(
      {"groups.web.desired_capacity=null", R"(groups.web.instances=[{"zone": "a", "count": 10}])"});
  EXPECT_EQ(launches(run), "0=4 150=4 300=2");
  EXPECT_EQ(run.at_end("total"), 10);
}

TEST(RefreshBatches, LeaveAttachedProtectedAndStandbyInstancesAlone) {
  const Play run = play({R"(groups.web.instances=[
      {"zone": "a", "attached": true}, {"zone": "a", "count": 2, "state": "Protected"},
      {"zone": "a", "state": "Standby"}, {"zone": "a", "count": 6}])"});
  EXPECT_EQ(launches(run), "0=3 150=3");
  EXPECT_EQ(statuses(run), "300=Successful");
  EXPECT_EQ(run.at_end("total{configuration=B}"), 6);
  EXPECT_EQ(run.at_end("total{configuration=A}"), 4);
}

TEST(RefreshBatches, TakeAnInstanceThatLosesItsProtectionInTime) {
  const Settings two_protected{R"(groups.web.instances=[
      {"zone": "a", "count": 2, "state": "Protected"}, {"zone": "a", "count": 8}])"};
  EXPECT_EQ(launches(play(two_protected, R"({"at": 200, "do": "unprotect", "count": 2})")),
            "0=4 150=4 300=2");
  EXPECT_EQ(launches(play(two_protected, R"({"at": 301, "do": "unprotect", "count": 2})")),
            "0=4 150=4");
}

TEST(RefreshBatches, AreLengthenedByBothKindsOfHook) {
  const Play run = play({R"(groups.web.lifecycle_hooks={
      "warm": {"lifecycle_transition": "SCALE_OUT", "heartbeat_timeout": 300},
      "drain": {"lifecycle_transition": "SCALE_IN", "heartbeat_timeout": 60}})"});
  EXPECT_EQ(launches(run), "0=4 510=4 1020=2");
  EXPECT_EQ(statuses(run), "1530=Successful");
}

TEST(RefreshBatches, DoNotBeginWhileScalingIsSuspended) {
  for (const char* process : {"ScaleOut", "ScaleIn"}) {
    const Play run =
        play({}, fmt::format(R"({{"at": 60, "do": "suspend_process", "process": "{0}"}},
                                             {{"at": 1000, "do": "resume_process", "process": "{0}"}})",
                             process));
    EXPECT_EQ(launches(run), "0=4 1000=4 1150=2") << process;
  }
}

TEST(RefreshBatches, StillDipUnderLaunchFirstWhenTheyMayNotSurge) {
  EXPECT_EQ(launches(play(healthy(80, 100, {"assumptions.batch_mode=launch_first"}))),
            "0=2 120=2 240=2 360=2 480=2");
}

TEST(RefreshBatches, TakeInstancesOfOneAgeByTheirNumber) {
  // The first two make the dip, and their replacements go to a.
  const Play run =
      play({R"(groups.web.instances=[{"zone": "b", "count": 2}, {"zone": "a", "count": 8}])"});
  EXPECT_EQ(run.steps("in_service{zone=b}"), "0s=0");
}

TEST(RefreshBatches, WithNoRoomTakeOneIfThatJustFitsMaxSize) {
  // Two on standby use up the dip of 80/100.
  const auto launches_under = [](int max_size) {
    return launches(
        play(healthy(80, 100,
                     {"duration=200", "assumptions.surge_above_max_size=false",
                      fmt::format("groups.web.max_size={}", max_size),
                      R"(groups.web.instances=[{"zone": "a", "count": 2, "state": "Standby"},
                                  {"zone": "a", "count": 8}])"})));
  };
  EXPECT_EQ(launches_under(11), "0=1 150=1");
  EXPECT_EQ(launches_under(10), "");
}

}  // namespace
}  // namespace fleetsim::rollout
