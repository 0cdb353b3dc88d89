#include "tests/providers/alibaba/refresh/rollout.h"

namespace fleetsim::rollout {
namespace {

TEST(RefreshControl, SuspendLetsTheRunningBatchFinish) {
  const Play run =
      play({}, R"({"at": 60, "do": "suspend_refresh"}, {"at": 1000, "do": "resume_refresh"})");
  EXPECT_EQ(statuses(run), "60=Paused 1000=InProgress 1300=Successful");
  EXPECT_EQ(launches(run), "0=4 1000=4 1150=2");
  EXPECT_EQ(run.at("150s", "terminated"), 4);
}

TEST(RefreshControl, ResumeDropsTheRestOfACheckpointPause) {
  const Play run = play(checkpoints("20,100", 60), R"({"at": 500, "do": "resume_refresh"})");
  EXPECT_EQ(statuses(run), "150=CheckpointPause 500=InProgress 800=Successful");
}

TEST(RefreshControl, SuspendStopsACheckpointsTimer) {
  const Play run = play(checkpoints("20,100", 10), R"({"at": 500, "do": "suspend_refresh"})");
  EXPECT_EQ(statuses(run), "150=CheckpointPause 500=Paused");
}

TEST(RefreshControl, CancelKeepsWhatWasReplacedAndTheOldConfiguration) {
  const Play run = play({}, R"({"at": 200, "do": "cancel_refresh"},
                               {"at": 400, "do": "set", "desired_capacity": 11})");
  EXPECT_EQ(statuses(run), "200=Cancelling 300=Cancelled");
  EXPECT_EQ(run.at("300s", "in_service{configuration=A}"), 2);
  EXPECT_EQ(run.at_end("in_service{configuration=A}"), 3);
  EXPECT_EQ(run.at_end("in_service{configuration=B}"), 8);
}

TEST(RefreshControl, RollbackCanBeNeitherCancelledNorSuspended) {
  const Play run = play(checkpoints("20,50,100", 60), R"({"at": 1000, "do": "rollback_refresh"},
      {"at": 1100, "do": "cancel_refresh"}, {"at": 1100, "do": "suspend_refresh"})");
  EXPECT_EQ(launches(run), "0=2 1000=2");
  EXPECT_EQ(statuses(run), "150=CheckpointPause 1000=RollbackInProgress 1150=RollbackSuccessful");
  EXPECT_EQ(run.at_end("in_service{configuration=A}"), 10);
  EXPECT_EQ(refusals(run),
            "1100=IncorrectInstanceRefreshStatus 1100=IncorrectInstanceRefreshStatus");
}

TEST(RefreshControl, RollbackBeginsWhenTheRunningBatchEnds) {
  const Play run = play({}, R"({"at": 200, "do": "rollback_refresh"})");
  EXPECT_EQ(launches(run), "0=4 150=4 300=4 450=4");
  EXPECT_EQ(statuses(run), "200=RollbackInProgress 600=RollbackSuccessful");
  EXPECT_EQ(run.at_end("in_service{configuration=A}"), 10);
}

TEST(RefreshControl, RollbackCoversScaleOutsButNotInstancesThatWereKept) {
  const Play run = play(checkpoints("50,100", 60, {R"(groups.web.instances=[
      {"zone": "a", "count": 4, "configuration": "B"}, {"zone": "a", "count": 6}])"}),
                        R"({"at": 300, "do": "set", "desired_capacity": 12},
                           {"at": 1000, "do": "rollback_refresh"})");
  EXPECT_EQ(launches(run), "0=1 1000=3");
  EXPECT_EQ(run.at_end("in_service{configuration=B}"), 4);
  EXPECT_EQ(run.at_end("in_service{configuration=A}"), 8);
}

TEST(RefreshControl, RollbackGetsAWeekOfItsOwn) {
  const Play run =
      play(checkpoints("20,100", 60, {"duration=8d"}),
           R"({"at": 900, "do": "stock_out"}, {"at": 1000, "do": "rollback_refresh"})");
  EXPECT_EQ(statuses(run), "150=CheckpointPause 1000=RollbackInProgress 605800=RollbackFailed");
}

TEST(RefreshControl, ASecondStartIsRefusedUntilTheFirstEnds) {
  const Play run = play({}, R"({"at": 449, "do": "start_refresh", "configuration": "A"},
                               {"at": 450, "do": "start_refresh", "configuration": "A"})");
  EXPECT_EQ(refusals(run), "449=InstanceRefreshInProgress");
  EXPECT_EQ(statuses(run), "450=Successful 900=Successful");
  EXPECT_EQ(run.at_end("in_service{configuration=A,refreshed=true}"), 10);
}

TEST(RefreshControl, CommandsNeedATaskInTheRightStatus) {
  const Play run = play({}, R"({"at": 10, "do": "resume_refresh"},
                               {"at": 500, "do": "rollback_refresh"})");
  EXPECT_EQ(refusals(run), "10=IncorrectInstanceRefreshStatus 500=IncorrectInstanceRefreshStatus");
}

TEST(RefreshControl, ADisabledGroupRefusesAStart) {
  EXPECT_EQ(refusals(play({"timeline.go.at=60"}, R"({"at": 0, "do": "disable"})")),
            "60=IncorrectScalingGroupStatus");
}

TEST(RefreshControl, GroupsThatTheServiceCannotRefreshAreAWhatIfOrRefused) {
  for (const char* setting :
       {"groups.web.multi_az_policy=BALANCE", "groups.web.multi_az_policy=COST_OPTIMIZED",
        "groups.web.multi_az_policy=COMPOSABLE", "groups.web.scaling_policy=recycle"}) {
    SCOPED_TRACE(setting);
    const Play what_if = play({setting});
    EXPECT_EQ(statuses(what_if), "450=Successful");
    EXPECT_TRUE(what_if.warns(WarningCode::kRefreshNeedsPriority) ||
                what_if.warns(WarningCode::kRefreshUnsupported));
    EXPECT_EQ(refusals(play({setting, "assumptions.enforce_preconditions=true"})),
              "0=OperationDenied");
  }
  EXPECT_EQ(refusals(play({"assumptions.enforce_preconditions=true"})), "");
}

TEST(RefreshControl, ArgumentsOutOfRangeAreInputErrors) {
  const std::vector<std::pair<Settings, std::string>> cases{
      {checkpoints("20,50", 60), "the last checkpoint must be 100"},
      {checkpoints("50,20,100", 60), "checkpoints must ascend"},
      {checkpoints("50,50,100", 60), "checkpoints must ascend"},
      {checkpoints("0,100", 60), "1 to 100"},
      {checkpoints("50,100", 0), "1 to 2880"},
      {checkpoints("50,100", 2881), "1 to 2880"},
      {healthy(101, 120), "0 to 100"},
      {healthy(80, 99), "100 to 200"},
      {healthy(80, 201), "100 to 200"},
  };
  for (const auto& [settings, cause] : cases) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, errors_of({kTenOfA}, settings));
  }
}

TEST(RefreshControl, RollbackSparesAKeptInstanceThatWasTheLastToBeLaunched) {
  // 4 of the checkpoint's 5 are kept, so only one is replaced, and only that one goes back.
  const Play run = play(checkpoints("50,100", 60, {R"(groups.web.instances=[
      {"zone": "a", "count": 6}, {"zone": "a", "count": 4, "configuration": "B"}])"}),
                        R"({"at": 1000, "do": "rollback_refresh"})");
  EXPECT_EQ(launches(run), "0=1 1000=1");
}

}  // namespace
}  // namespace fleetsim::rollout
