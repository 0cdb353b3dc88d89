#include <gtest/gtest.h>

#include "tests/support/one_group.h"

namespace fleetsim::one_group {
namespace {

std::string t1_weighing(int weight) {
  return R"("instance_type_override": [{"instance_type": "t1", "weighted_capacity": )" +
         std::to_string(weight) + "}]";
}

TEST(Weights, AScaleOutOvershootsRatherThanPickASmallerType) {
  const Play play =
      Web{.group = both(R"("multi_az_policy": "COST_OPTIMIZED")", rules({10})),
          .configuration =
              R"("instance_type_override": [{"instance_type": "t1", "weighted_capacity": 2},
      {"instance_type": "t2", "weighted_capacity": 4}, {"instance_type": "t3", "weighted_capacity": 8}])",
          .cloud =
              R"("instance_types": {"t1": {"price": 0.18}, "t2": {"price": 0.34}, "t3": {"price": 0.64}})",
          .timeline = R"({"at": 0, "do": "execute_rule", "rule": "+10"})"}
          .play();
  EXPECT_EQ(by_type(play, "1h"), "0/0/2");
  EXPECT_EQ(play.steps("capacity"), "0s=0 1m30s=16");
}

TEST(Weights, DesiredSixAtWeightFourGivesEight) {
  const Web web{.group = R"("desired_capacity": 6, "instances": [])",
                .configuration = t1_weighing(4)};
  EXPECT_EQ(web.play().steps("capacity"), "0s=0 1m30s=8");
  EXPECT_EQ(web.play().at_end("launched"), 2);
  EXPECT_EQ(web.play({"groups.web.max_size=6"}).steps("capacity"), "0s=0 1m30s=8");
}

TEST(Weights, AScaleInNeverLeavesLessThanDesired) {
  const struct {
    int desired, capacity;
  } rows[] = {{10, 16}, {9, 16}, {8, 8}, {1, 8}, {0, 0}};
  for (const auto& row : rows) {
    const Play play = Web{.group = both(fleet(2, 0, 0), R"("max_size": 10, "desired_capacity": )" +
                                                            std::to_string(row.desired)),
                          .configuration = t1_weighing(8)}
                          .play();
    EXPECT_EQ(play.at_end("capacity"), row.capacity) << row.desired;
    EXPECT_EQ(activities(play), row.capacity == 16 ? Lines{} : Lines{"1m scale_in Successful"});
  }
}

TEST(Weights, AScaleInSkipsACandidateThatWouldUndershoot) {
  const Play play =
      Web{.group = R"("desired_capacity": 5, "instances": [
      {"id": "first", "zone": "a", "age": "3d"}, {"id": "second", "zone": "a", "age": "2d"},
      {"id": "small", "zone": "a", "age": "1d", "instance_type": "t2"},
      {"id": "last", "zone": "a", "instance_type": "t2"}])",
          .configuration =
              R"("instance_type_override": [{"instance_type": "t1", "weighted_capacity": 4},
                                                   {"instance_type": "t2", "weighted_capacity": 1}])"}
          .play();
  EXPECT_EQ(entered(play, State::kRemoving), "first small");
}

TEST(Weights, ANewWeightRevaluesTheMembers) {
  const Play play = Web{.group = R"("desired_capacity": 8)",
                        .configuration = t1_weighing(4),
                        .timeline = R"({"at": "1m", "do": "set", "configurations": {"v1": {)" +
                                    t1_weighing(2) + "}}}"}
                        .play();
  EXPECT_EQ(play.steps("capacity"), "0s=8 1m=4 2m30s=8");
  EXPECT_EQ(play.at_end("in_service"), 4);
}

TEST(Weights, ADroppedTypeKeepsItsWeight) {
  const Play play =
      Web{.group = R"("desired_capacity": 8)",
          .configuration = t1_weighing(4),
          .timeline =
              R"({"at": "1m", "do": "set", "configurations": {"v1": {"instance_type_override":
                    [{"instance_type": "t2", "weighted_capacity": 1}]}}})"}
          .play();
  EXPECT_EQ(play.steps("capacity"), "0s=8");
}

TEST(Weights, AreGivenForAllTypesOrNone) {
  const Web web{.configuration = R"("instance_type_override": [
    {"instance_type": "t1", "weighted_capacity": 4}, {"instance_type": "t2"}])"};
  EXPECT_NE(web.errors().find("only some of the types have a weight"), std::string::npos);
}

}  // namespace
}  // namespace fleetsim::one_group
