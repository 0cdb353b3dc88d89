// The examples are those of Kubernetes' page "Horizontal Pod Autoscaling", unless a test names
// another.

#include "sim/kube/workloads/hpa_algorithm.h"
#include "tests/kube/cluster_play.h"

namespace fleetsim {
namespace {

/// Each pod requests 200m and aims at 100m, which is 50 requests a second. There is room for all.
Play play_hpa(int replicas, const std::string& demand, std::vector<std::string> settings = {}) {
  return play_cluster(
      fmt::format(
          R"("duration": "30m", "node_pools": {{"main": {{"desired_size": 6}}}}, "workloads": {{"web": {{
        "replicas": {}, "cpu": "200m", "load": {{"per_pod": 100, "demand": {}}},
        "hpa": {{"max_replicas": 100, "target_cpu_utilization": 50}}}}}})",
          replicas, demand),
      std::move(settings));
}

/// "SECONDS:REPLICAS" for each change.
std::string hpa_steps(int replicas, const std::string& demand,
                      std::vector<std::string> settings = {}) {
  return happenings(play_hpa(replicas, demand, std::move(settings)), Happening::kHpaScaled);
}

std::string behavior(const std::string& json) { return "workloads.web.hpa.behavior=" + json; }

TEST(HpaExamples, TwiceTheTargetDoublesAndHalfOfItHalves) {
  EXPECT_EQ(play_hpa(4, "400").steps("pods_running"), "0s=4 15s=8");
  // The size at the start counts as a recommendation, and so holds for 5 minutes.
  EXPECT_EQ(play_hpa(4, "100").steps("pods_running"), "0s=4 5m=2");
}

TEST(HpaExamples, ATenthEitherWayIsTolerated) {
  for (const auto& [demand, want] :
       {std::pair{"550", ""}, {"560", "15:12"}, {"450", ""}, {"440", "300:9"}})
    EXPECT_EQ(hpa_steps(10, demand), want) << demand;
  EXPECT_EQ(hpa_steps(10, "550", {behavior(R"({"scale_up": {"tolerance": 0.05}})")}), "15:11");
}

TEST(HpaExamples, PodsWithoutMetricsDampenAChange) {
  const HpaSpec spec{.target = 50, .up = {.tolerance = 0.1}, .down = {.tolerance = 0.1}};
  const struct {
    const char* why;
    int replicas;
    kube::HpaReading reading;
    int want;
  } cases[] = {{"unready pods count as idle: 600 / 8 is 75%", 8, {150, 4, 0}, 12},
               {"which may bring it within the tolerance", 8, {105, 4, 0}, 8},
               {"or reverse the direction", 8, {60, 4, 0}, 8},
               {"they are left out on the way down", 10, {25, 4, 0}, 2},
               {"a missing pod counts as idle on the way up", 4, {100, 3, 1}, 6},
               {"and as busy on the way down: 130 / 4 is 32%", 4, {10, 3, 1}, 3},
               {"which may reverse that direction too", 4, {20, 2, 2}, 4}};
  for (const auto& [why, replicas, reading, want] : cases)
    EXPECT_EQ(kube::recommend_replicas(spec, replicas, reading), want) << why;
}

TEST(Hpa, DoesNotAskAgainForPodsThatAreStarting) {
  EXPECT_EQ(hpa_steps(4, "400", {"workloads.web.startup_time=2m"}), "15:8");
}

/// One change a minute, from the first decision on.
std::string each_minute(std::initializer_list<int> sizes) {
  std::string text;
  int at = 15;
  for (const int size : sizes)
    text += fmt::format("{}{}:{}", text.empty() ? "" : " ", std::exchange(at, at + 60), size);
  return text;
}

TEST(HpaExamples, EightyReplicasFallByATenthAndThenByFour) {
  EXPECT_EQ(hpa_steps(80, "500",
                      {behavior(R"({"scale_down": {"stabilization_window_seconds": 0, "policies": [
      {"type": "Pods", "value": 4, "period_seconds": 60}, {"type": "Percent", "value": 10, "period_seconds": 60}]}})")}),
            each_minute({72, 64, 57, 51, 45, 40, 36, 32, 28, 24, 20, 16, 12, 10}));
}

TEST(HpaExamples, MinTakesTheSmallerChange) {
  EXPECT_EQ(
      hpa_steps(
          80, "500",
          {"duration=10m",
           behavior(R"({"scale_down": {"stabilization_window_seconds": 0, "select_policy": "Min",
      "policies": [{"type": "Percent", "value": 10, "period_seconds": 60}, {"type": "Pods", "value": 5, "period_seconds": 60}]}})")}),
      each_minute({75, 70, 65, 60, 55, 50, 45, 40, 36, 32}));
}

TEST(HpaExamples, DisabledStopsOneDirection) {
  EXPECT_EQ(hpa_steps(4, R"([[0, 400], ["10m", 0]])",
                      {behavior(R"({"scale_down": {"select_policy": "Disabled"}})")}),
            "15:8");
}

TEST(HpaExamples, AStabilizationWindowRunsFromTheLastContraryRecommendation) {
  const std::string falls = R"([[0, 400], ["10m", 100]])";
  EXPECT_EQ(hpa_steps(8, falls), "900:2");
  EXPECT_EQ(
      hpa_steps(8, falls, {behavior(R"({"scale_down": {"stabilization_window_seconds": 60}})")}),
      "660:2");
  const std::string wait_to_rise =
      behavior(R"({"scale_up": {"stabilization_window_seconds": 60}})");
  EXPECT_EQ(hpa_steps(4, R"([[0, 200], ["10m", 400]])", {wait_to_rise}), "660:8");
  EXPECT_EQ(hpa_steps(4, R"([[0, 200], [600, 400], [645, 200]])", {wait_to_rise}), "");
}

// The "HorizontalPodAutoscaler Walkthrough" has one pod at 305% of its request, and ends with
// seven.
TEST(HpaExamples, TheWalkthroughReachesSevenReplicas) {
  const std::string burst = "assumptions.pod_cpu_burst=4";
  EXPECT_EQ(hpa_steps(1, "305", {burst}), "15:4 30:7");
  EXPECT_EQ(hpa_steps(1, "305", {burst, behavior("{}")}), "15:5 30:7");
}

TEST(Hpa, WithoutABehaviorItGoesOnRisingAfterASpike) {
  // One measurement calls for 20 pods, and stays the highest for 5 minutes.
  const std::string spike = "[[0, 50], [600, 1000], [615, 50]]";
  const std::string burst = "assumptions.pod_cpu_burst=10";
  EXPECT_EQ(hpa_steps(1, spike, {burst}), "615:4 630:8 645:16 660:20 915:1");
  EXPECT_EQ(hpa_steps(1, spike, {burst, behavior("{}")}), "615:5 915:1");
}

TEST(Hpa, SeesNoMoreCpuThanAPodCanGet) {
  const auto first_reading = [](std::vector<std::string> settings) {
    for (const auto& [at, event] : play_hpa(1, "305", std::move(settings)).all<ClusterEvent>()) {
      if (event.kind == Happening::kHpaScaled) return event.cpu_percent;
    }
    return 0;
  };
  EXPECT_EQ(first_reading({}), 100);
  EXPECT_EQ(first_reading({"assumptions.pod_cpu_burst=4"}), 305);
  EXPECT_EQ(first_reading({"assumptions.pod_cpu_burst=4", "workloads.web.cpu_limit=500m"}), 250);
}

TEST(Hpa, ActsAtTheFirstDecisionAfterAMeasurement) {
  const std::string rises = R"([[0, 200], ["10m", 400]])";
  EXPECT_EQ(hpa_steps(4, rises), "615:8");
  EXPECT_EQ(hpa_steps(4, rises, {"assumptions.pod_metrics_interval=60s"}), "660:8");
  EXPECT_EQ(hpa_steps(4, rises, {"workloads.web.hpa.sync_period=40s"}), "640:8");
  // Two thirds of the first measurement are at 100%, so it reads 83%.
  EXPECT_EQ(hpa_steps(4, "[[0, 200], [605, 400]]"), "615:7 630:8");
}

TEST(Hpa, KeepsToItsBounds) {
  const Play capped = play_hpa(4, "400", {"workloads.web.hpa.max_replicas=6"});
  EXPECT_EQ(capped.steps("pods_running"), "0s=4 15s=6");
  EXPECT_EQ(happenings(capped, Happening::kHpaAtMax), "15:8");
  const std::string at_least_three = "workloads.web.hpa.min_replicas=3";
  EXPECT_EQ(play_hpa(8, "0", {at_least_three}).steps("pods_running"), "0s=8 5m=3");
  EXPECT_EQ(play_hpa(1, "0", {at_least_three}).steps("pods_running"), "0s=3");
}

TEST(Hpa, LeavesAloneAWorkloadWithNoReplicasOrNoCpuRequest) {
  EXPECT_EQ(play_hpa(0, "400").steps("pods_running"), "0s=0");
  EXPECT_EQ(play_hpa(4, "400", {"workloads.web.cpu=0"}).steps("pods_running"), "0s=4");
}

}  // namespace
}  // namespace fleetsim
