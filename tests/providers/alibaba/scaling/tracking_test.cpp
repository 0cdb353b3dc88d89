#include "tests/providers/alibaba/scaling/policy.h"

namespace fleetsim::policy {
namespace {

std::string tracks(const std::string& metric) {
  return R"({"scaling_rule_type": "TargetTrackingScalingRule", "target_value": 50, "metric_name": ")" +
         metric + "\"}";
}

std::string tracks_cpu(const std::string& cpu) {
  return R"("metrics": {"CpuUtilization": )" + cpu + R"(}, "rules": {"cpu": )" +
         tracks("CpuUtilization") + "}";
}

TEST(TargetTracking, RoundsTowardsMoreCapacity) {
  EXPECT_EQ(first_move(play(6, tracks_cpu("62.5"))), "180=+2");
  EXPECT_EQ(first_move(play(6, tracks_cpu("37.5"))), "900=-1");
  EXPECT_EQ(first_move(play(10, tracks_cpu("80"))), "180=+6");
  EXPECT_EQ(first_move(play(2, tracks_cpu("40"))), "");
}

TEST(TargetTracking, RestsBetweenNineTenthsOfTheTargetAndTheTarget) {
  EXPECT_EQ(moves(play(10, tracks_cpu("50"))), "");
  EXPECT_EQ(moves(play(20, tracks_cpu("46"))), "");
  EXPECT_EQ(first_move(play(20, tracks_cpu("46"), "", {"assumptions.scale_in_ratio=1"})), "900=-1");
}

TEST(TargetTracking, CanBeKeptFromScalingIn) {
  EXPECT_EQ(moves(play(6, tracks_cpu("10"), "", {"groups.web.rules.cpu.disable_scale_in=true"})),
            "");
}

TEST(TargetTracking, SettlesInOneMoveOnASteadyLoad) {
  // 800 requests at half of 100 each need 16 instances.
  const std::string fields = R"("load": {"demand": 800, "per_instance": 100}, "rules": {"cpu": )" +
                             tracks("CpuUtilization") + "}";
  EXPECT_EQ(moves(play(10, fields)), "180=+6");
  EXPECT_EQ(moves(play(40, fields)), "900=-24");
}

TEST(TargetTracking, ScalesInByTheLeastThatAllRulesAllow) {
  const auto with_memory = [](int percent) {
    return first_move(play(10, tracks_cpu("10"), "",
                           {fmt::format("groups.web.metrics.MemoryUtilization={}", percent),
                            "groups.web.rules.memory=" + tracks("MemoryUtilization")}));
  };
  EXPECT_EQ(with_memory(40), "900=-2");
  EXPECT_EQ(with_memory(48), "");
  EXPECT_EQ(with_memory(60), "180=+2");
}

TEST(TargetTracking, AllowsOneRuleForEachMetricHoweverItIsSpelt) {
  const std::string fields = R"("load": {"demand": 1, "per_instance": 1}, "rules": {"one": )" +
                             tracks("CpuUtilization") + R"(, "two": )" + tracks("CPUUtilization") +
                             "}";
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "cannot both exist", errors_of(layers(1, fields)));
}

TEST(TargetTracking, UndoesAScheduleThatHasNotLaunchedYet) {
  const auto desired = [](int size, int scheduled, int task_at, int alarm_at, double cpu) {
    // One short period in breach puts the alarm on the second wanted.
    return play(size,
                tracks_cpu(
                    fmt::format("[[0, 50], [{}, {}], [{}, 50]]", alarm_at - 2, cpu, alarm_at)),
                "",
                {fmt::format("groups.web.desired_capacity={}", size),
                 "assumptions.check_interval=60s", "groups.web.rules.cpu.alarm_options_period=2",
                 "groups.web.rules.cpu.scale_out_evaluation_count=1",
                 fmt::format(R"(groups.web.scheduled_tasks={{"rush": {{
                                  "launch_time": {}, "desired_capacity": {}}}}})",
                             task_at, scheduled)})
        .steps("desired");
  };
  EXPECT_EQ(desired(80, 200, 15, 28, 56.25), "0s=80 15s=200 28s=90");
  EXPECT_EQ(desired(20, 40, 8, 50, 52.5), "0s=20 8s=40 50s=21");
}

TEST(TargetTracking, ThrashesUnderALoadThatComesInBursts) {
  const Play run = play(1,
                        R"("min_size": 1, "max_size": 8, "load": {"per_instance": 100,
      "demand": {"steps": [[0, 400], ["10m", 40]], "repeat": "30m"}}, "rules": {"qps": )" +
                            tracks("LoadBalancerRealServerAverageQps") + "}",
                        "", {"duration=89m", "cloud.boot_time=90s", "cloud.remove_time=60s"});
  EXPECT_EQ(moves(run), "180=+7 1500=-7 1980=+7 3300=-7 3780=+7 5100=-7");
  EXPECT_EQ(run.at_end("reversals"), 5);
  // In each cycle one instance faces 400 requests for three periods and a boot.
  EXPECT_EQ(run.at_end("seconds(utilization > 100)"), 3 * 270);
  EXPECT_DOUBLE_EQ(run.at_end("unserved"), 3 * 270 * 300);
  EXPECT_TRUE(run.warns(WarningCode::kFlapping));
}

}  // namespace
}  // namespace fleetsim::policy
