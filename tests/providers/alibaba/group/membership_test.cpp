// Attaching, detaching, standby, and stopping instead of releasing.

#include <gtest/gtest.h>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

TEST(Membership, ARequestThatWouldPassABoundFailsWhole) {
  const struct {
    const char *action, *code;
  } rows[] = {
      {R"("do": "attach", "count": 3)", "IncorrectCapacity.MaxSize"},
      {R"("do": "remove", "count": 2)", "IncorrectCapacity.MinSize"},
      {R"("do": "detach", "count": 2)", "IncorrectCapacity.MinSize"},
      {R"("do": "exit_standby", "count": 1)", "InvalidInstanceId.NotFound"},
      {R"("do": "protect", "count": 1, "zone": "b")", "InvalidInstanceId.NotFound"},
  };
  for (const auto& row : rows) {
    const Play play = Web{.group = R"("min_size": 2, "desired_capacity": 3, "max_size": 5)",
                          .timeline = std::string(R"({"at": "1m", )") + row.action + "}"}
                          .play();
    EXPECT_EQ(refusals(play), Lines{row.code}) << row.action;
    EXPECT_EQ(play.steps("in_service + desired"), "0s=6") << row.action;
  }
}

TEST(Membership, ADetachedInstanceLeavesAtOnceAndIsReplacedOnlyOnRequest) {
  const Web web{.group = R"("desired_capacity": 3)",
                .timeline = R"({"at": "1m", "do": "detach", "instances": ["web-2"]})"};
  EXPECT_EQ(life_of(web.play(), "web-2"), "0s=InService 1m=Removing 1m=Terminated");
  EXPECT_EQ(web.play().steps("in_service"), "0s=3 1m=2");
  EXPECT_EQ(web.play({"timeline.0.decrease_desired_capacity=false"}).steps("in_service"),
            "0s=3 1m=2 2m30s=3");
}

TEST(Membership, AProtectedInstanceCanBeRemovedByName) {
  const Play play = Web{.group = R"("desired_capacity": 2, "protected_instances": ["web-1"])",
                        .timeline = R"({"at": "1m", "do": "remove", "instances": ["web-1"]})"}
                        .play();
  EXPECT_EQ(entered(play, State::kTerminated), "web-1");
  EXPECT_EQ(play.at_end("desired"), 1);
}

TEST(Membership, ANameIsAttachedOnlyOnce) {
  const Play play =
      Web{.group = R"("desired_capacity": 0)",
          .timeline = R"({"at": "1m", "do": "attach", "instances": ["guest"], "zone": "b"},
                   {"at": "2m", "do": "attach", "instances": ["guest"]})"}
          .play();
  EXPECT_EQ(spread(play, "1h"), "0/1/0");
  EXPECT_EQ(refusals(play), Lines{"InvalidInstanceId.InUse"});
}

TEST(Membership, StandbyIsNotReplacedAndComesBack) {
  const Play play = Web{.group = R"("desired_capacity": 3)",
                        .timeline = R"({"at": "1m", "do": "enter_standby", "count": 2},
                   {"at": "9m", "do": "exit_standby", "count": 1})"}
                        .play();
  EXPECT_EQ(play.steps("in_service"), "0s=3 1m=1 9m=2");
  EXPECT_EQ(play.steps("total"), "0s=3");
}

TEST(Membership, AStopTimeoutCapsTheShutdown) {
  const Play play =
      Web{.group = both(R"("desired_capacity": 0, "stop_instance_timeout": 40)", fleet(1, 0, 0))}
          .play();
  EXPECT_EQ(life_of(play, "web-1"), "0s=InService 0s=Removing 40s=Terminated");
}

Web recycled_at_1m_and_wanted_at_10m() {
  return {.group = R"("desired_capacity": 1, "scaling_policy": "recycle")",
          .timeline = R"({"at": "1m", "do": "set", "desired_capacity": 0},
                         {"at": "10m", "do": "set", "desired_capacity": 2})"};
}

TEST(Recycle, AScaleOutRestartsStoppedInstancesFirst) {
  const Play play = recycled_at_1m_and_wanted_at_10m().play();
  EXPECT_EQ(life_of(play, "web-1"),
            "0s=InService 1m=Removing 2m=Stopped 10m=Pending 11m30s=InService");
  EXPECT_EQ(entered(play, State::kPending), "web-1 web-2");
}

TEST(Recycle, AnInstanceThatCannotRestartIsReleased) {
  Web web = recycled_at_1m_and_wanted_at_10m();
  web.timeline += R"(, {"at": "5m", "do": "stock_out", "zone": "a"})";
  EXPECT_EQ(life_of(web.play(), "web-1"), "0s=InService 1m=Removing 2m=Stopped 10m=Terminated");
  EXPECT_EQ(spread(web.play(), "11m30s"), "0/2/0");
}

TEST(Recycle, ALowerMaxReleasesStoppedInstancesFirst) {
  const Play play = Web{.group = R"("scaling_policy": "recycle",
    "instances": [{"id": "busy", "zone": "a", "age": "1d"}, {"id": "idle", "zone": "a", "state": "Stopped"}])",
                        .timeline = R"({"at": "1m", "do": "set", "max_size": 1})"}
                        .play();
  EXPECT_EQ(life_of(play, "idle"), "0s=Stopped 1m=Terminated");
  EXPECT_EQ(life_of(play, "busy"), "0s=InService");
}

TEST(Recycle, ADeadInstanceIsReleased) {
  const Play play = Web{.group = R"("desired_capacity": 1, "scaling_policy": "recycle")",
                        .timeline = R"({"at": "1m", "do": "fail_instances", "count": 1})"}
                        .play();
  EXPECT_EQ(life_of(play, "web-1"), "0s=InService 1m=Unhealthy 1m=Removing 2m=Terminated");
}

TEST(Recycle, NothingRestartsInADroppedZone) {
  Web web = recycled_at_1m_and_wanted_at_10m();
  web.timeline += R"(, {"at": "5m", "do": "set", "zones": ["b"]})";
  EXPECT_EQ(life_of(web.play(), "web-1"), "0s=InService 1m=Removing 2m=Stopped 10m=Terminated");
  EXPECT_EQ(spread(web.play(), "11m30s"), "0/2/0");
  EXPECT_EQ(spread(web.play({"assumptions.drain_dropped_zones=false"}), "11m30s"), "1/1/0");
}

TEST(Recycle, AnInstanceThatFailedWhileStoppedStaysDead) {
  Web web = recycled_at_1m_and_wanted_at_10m();
  web.timeline += R"(, {"at": "5m", "do": "fail_instances", "instances": ["web-1"]})";
  EXPECT_EQ(life_of(web.play(), "web-1"), "0s=InService 1m=Removing 2m=Stopped 10m=Terminated");
}

TEST(Attach, ThatAHookAbandonsIsNotReleased) {
  // It is a member for 200 s at 0.36 an hour. A release would round that up to 5 minutes.
  const Play play =
      Web{.group = R"("lifecycle_hooks": {"test": {"lifecycle_transition": "SCALE_OUT",
                          "heartbeat_timeout": 200, "default_result": "ABANDON"}})",
          .timeline = R"({"at": "10m", "do": "attach", "count": 1, "lifecycle_hook": true})"}
          .play();
  EXPECT_EQ(play.steps("total"), "0s=0 10m=1 13m20s=0");
  EXPECT_NEAR(play.at_end("cost"), 0.02, 1e-12);
}

}  // namespace
}  // namespace fleetsim::one_group
