#include "tests/providers/alibaba/refresh/rollout.h"

namespace fleetsim::rollout {
namespace {

constexpr const char* kFourOfB = R"(groups.web.instances=[
    {"zone": "a", "count": 4, "configuration": "B"}, {"zone": "a", "count": 6}])";
constexpr const char* kNoTarget = "timeline.go.configuration=null";
constexpr const char* kToImage = "timeline.go.desired_configuration_image_id=app-2";
constexpr const char* kGrowLater = R"({"at": "1h", "do": "set", "desired_capacity": 11})";

constexpr const char* kFromTemplate = R"({
  "launch_templates": {"lt": {
    "instance_types": ["small"], "default_version": 1,
    "versions": {"1": {"image_id": "app-1"}, "2": {"image_id": "app-2"}}
  }},
  "groups": {"web": {"launch_template_id": "lt", "configurations": null, "active_configuration": null}},
  "timeline": [{"name": "go", "configuration": null, "desired_configuration_launch_template_id": "lt",
                "desired_configuration_launch_template_version": "2"}]
})";

constexpr const char* kContainers = R"({
  "cloud": {"boot_time": null, "images": {"app-1": {"boot_time": "120s"}}},
  "groups": {"web": {"group_type": "ECI", "active_configuration": "pod", "configurations": {
    "A": null, "B": null,
    "pod": {"cpu": 1, "memory": 2,
            "containers": [{"name": "app", "image": "app-1"}, {"name": "log", "image": "log-1"}]}
  }}},
  "timeline": [{"name": "go", "configuration": null,
                "desired_configuration_containers": [{"name": "app", "image": "app-2"}]}]
})";

std::string change_containers(const char* list) {
  return fmt::format("timeline.go.desired_configuration_containers=[{}]", list);
}

TEST(RefreshTargets, MatchingInstancesAreKeptByDefault) {
  for (const Settings& settings :
       {Settings{kFourOfB}, Settings{kFourOfB, "timeline.go.skip_matching=true"}}) {
    const Play run = play(settings);
    EXPECT_EQ(launches(run), "0=4 150=2");
    EXPECT_EQ(statuses(run), "300=Successful");
  }
}

TEST(RefreshTargets, MatchingInstancesAreReplacedOnRequest) {
  const Play run = play({kFourOfB, "timeline.go.skip_matching=false"});
  EXPECT_EQ(launches(run), "0=4 150=4 300=2");
  EXPECT_EQ(statuses(run), "450=Successful");
}

TEST(RefreshTargets, KeptInstancesCountTowardsCheckpoints) {
  const Play run = play(checkpoints("20,50,100", 10, {kFourOfB}));
  EXPECT_EQ(launches(run), "0=1 750=4 900=1");
  EXPECT_EQ(statuses(run), "150=CheckpointPause 750=InProgress 1050=Successful");
}

TEST(RefreshTargets, AnEditInPlaceLeavesEveryInstanceMatching) {
  const char* edit = R"({"at": 0, "do": "set", "configurations": {"A": {"image_id": "app-3"}}})";
  EXPECT_EQ(refusals(play({kNoTarget, "timeline.go.at=60"}, edit)),
            "60=InvalidInstance.NoInstanceNeedBeRefreshed");
  const Play forced =
      play({kNoTarget, "timeline.go.at=60", "timeline.go.skip_matching=false"}, edit);
  EXPECT_EQ(launches(forced), "60=4 210=4 360=2");
  EXPECT_EQ(statuses(forced), "510=Successful");
  EXPECT_EQ(forced.at_end("in_service{image=app-3}"), 10);
}

TEST(RefreshTargets, WithoutOneThereIsNoRollback) {
  EXPECT_EQ(refusals(play({kNoTarget, "timeline.go.skip_matching=false"},
                          R"({"at": 60, "do": "rollback_refresh"})")),
            "60=OperationDenied");
}

TEST(RefreshTargets, AnImageIsMatchedByIdAndAdoptedOnSuccess) {
  const Play run = play({kNoTarget, kToImage, kFourOfB}, kGrowLater);
  EXPECT_EQ(launches(run), "0=4 150=2");
  EXPECT_EQ(run.at_end("in_service{image=app-2,configuration=A}"), 7);
}

TEST(RefreshTargets, AnImageIsNotAdoptedAfterACancel) {
  const Play run = play({kNoTarget, kToImage},
                        std::string(R"({"at": 60, "do": "cancel_refresh"},)") + kGrowLater);
  EXPECT_EQ(run.at_end("in_service{image=app-1}"), 7);
}

TEST(RefreshTargets, ASecondImageRollsBackToTheFirst) {
  const Play run = play({kNoTarget, kToImage}, R"(
      {"at": 1000, "do": "start_refresh", "desired_configuration_image_id": "app-3"},
      {"at": 1060, "do": "rollback_refresh"})");
  EXPECT_EQ(statuses(run), "450=Successful 1060=RollbackInProgress 1300=RollbackSuccessful");
  EXPECT_EQ(run.at_end("in_service{image=app-2}"), 10);
}

TEST(RefreshTargets, ATemplateVersionAndItsOverridesAreAdoptedOnSuccess) {
  const Play run = play(
      {R"(timeline.go.desired_configuration_launch_template_overrides=[{"instance_type": "large"}])"},
      kGrowLater, kFromTemplate);
  EXPECT_EQ(launches(run), "0=4 150=4 300=2");
  EXPECT_EQ(run.at_end("in_service{image=app-2,instance_type=large}"), 11);
}

TEST(RefreshTargets, OverridesKeepOnlyTheTypesThatTheyList) {
  const Play run = play(
      {"timeline.go.desired_configuration_launch_template_version=1",
       R"(timeline.go.desired_configuration_launch_template_overrides=[{"instance_type": "large"}])",
       R"(groups.web.launch_template_override=[{"instance_type": "small"}, {"instance_type": "large"}])",
       R"(groups.web.instances=[{"zone": "a", "count": 7, "instance_type": "large"},
                                {"zone": "a", "count": 3, "instance_type": "small"}])"},
      "", kFromTemplate);
  EXPECT_EQ(launches(run), "0=3");
  EXPECT_EQ(run.at_end("in_service{instance_type=large}"), 10);
}

TEST(RefreshTargets, OnlyANumberedVersionCanBeRolledBack) {
  const char* rollback = R"({"at": 60, "do": "rollback_refresh"})";
  EXPECT_EQ(play({}, rollback, kFromTemplate).at_end("in_service{image=app-1}"), 10);
  const Play latest = play({"timeline.go.desired_configuration_launch_template_version=Latest"},
                           rollback, kFromTemplate);
  EXPECT_EQ(refusals(latest), "60=OperationDenied");
  EXPECT_EQ(latest.at_end("in_service{image=app-2}"), 10);
}

TEST(RefreshTargets, AnImageDoesNotGoWithATemplate) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "desired_configuration_image_id",
                      errors_of({kTenOfA, kFromTemplate}, {kToImage}));
  EXPECT_EQ(refusals(play({kToImage, "timeline.go.desired_configuration_launch_template_id=null",
                           "timeline.go.desired_configuration_launch_template_version=null"},
                          "", kFromTemplate)),
            "0=InvalidParameter");
}

TEST(RefreshTargets, ContainersAreReplacedAndAdoptedOnSuccess) {
  // The new image has no boot time of its own, so it takes the 30 s of a container instance.
  const Play run = play({}, kGrowLater, kContainers);
  EXPECT_EQ(launches(run), "0=4 60=4 120=2");
  EXPECT_EQ(run.at_end("in_service{image=app-2}"), 11);
}

TEST(RefreshTargets, NoContainerInstanceMatchesEvenWithTheSameImage) {
  const Play run =
      play({change_containers(R"({"name": "app", "image": "app-1"})")}, "", kContainers);
  EXPECT_EQ(launches(run), "0=4 150=4 300=2");
}

TEST(RefreshTargets, ChangingASidecarKeepsTheMainImageAndItsBootTime) {
  const Play run =
      play({change_containers(R"({"name": "log", "image": "log-2"})")}, "", kContainers);
  EXPECT_EQ(launches(run), "0=4 150=4 300=2");
  EXPECT_EQ(run.at_end("in_service{image=app-1,refreshed=true}"), 10);
}

TEST(RefreshTargets, ChangingASidecarKeepsWhatAnEarlierRefreshLeft) {
  const std::string sidecar = R"({"at": 1000, "do": "start_refresh",
      "desired_configuration_containers": [{"name": "log", "image": "log-2"}]})";
  EXPECT_EQ(play({}, sidecar, kContainers).at_end("in_service{image=app-2}"), 10);
  EXPECT_EQ(play({}, R"({"at": 10, "do": "rollback_refresh"},)" + sidecar, kContainers)
                .at_end("in_service{image=app-1}"),
            10);
}

TEST(RefreshTargets, ABrokenSidecarBreaksTheInstanceUntilItIsMended) {
  const Play run = play({change_containers(R"({"name": "log", "image": "log-2"})"),
                         R"(cloud.images.log-2={"broken_rate": 1})"},
                        R"({"at": 1000, "do": "start_refresh",
      "desired_configuration_containers": [{"name": "log", "image": "log-3"}]})",
                        kContainers);
  EXPECT_EQ(run.at("999s", "in_service"), 0);
  EXPECT_EQ(run.at_end("in_service{image=app-1}"), 10);
}

TEST(RefreshTargets, AnUnknownContainerIsAnInputError) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "`ap`",
                      errors_of({kTenOfA, kContainers}, {change_containers(R"({"name": "ap"})")}));
}

}  // namespace
}  // namespace fleetsim::rollout
