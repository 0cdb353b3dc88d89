#include <cmath>

#include "tests/kube/cluster_play.h"

namespace fleetsim {
namespace {

TEST(PodTraffic, ASpikeIsLostUntilTheHpaANodeAndItsPodsHaveFollowed) {
  const Play run = play_cluster(
      R"("duration": "30m", "node_pools": {"main": {"scaling_config": {"min_size": 1, "max_size": 9}}},
    "workloads": {"web": {"replicas": 3, "cpu": 1, "startup_time": "30s", "hpa": {"max_replicas": 20, "target_cpu_utilization": 50},
                          "load": {"per_pod": 100, "demand": [[0, 150], ["10m", 600]]}}})");
  // Three pods fill a node. The HPA takes 15 s, the next scan 15 s more, the boot 120 s and the
  // pods 30 s. For those 180 s, 300 requests a second are too many.
  EXPECT_EQ(happenings(run, Happening::kHpaScaled), "615:6 795:12");
  EXPECT_EQ(happenings(run, Happening::kScaleUp), "630:1 810:2");
  EXPECT_EQ(run.steps("pods_running"), "0s=3 13m=6 16m=12");
  EXPECT_NEAR(run.at_end("unserved"), 180 * 300, 1e-6);
}

TEST(PodTraffic, EachPodIsAnMMcQueue) {
  const Play run = play_cluster(
      R"("node_pools": {"main": {"desired_size": 1}}, "workloads": {"web": {"replicas": 5,
    "load": {"per_pod": 100, "demand": 400, "service_time": "40ms", "timeout": "60s"}}})");
  // A pod has 4 servers, of which 3.2 are busy. Erlang's C formula gives the chance of a wait.
  constexpr double kBusy = 3.2;
  const double all_busy = std::pow(kBusy, 4) / 24 / (1 - kBusy / 4);
  const double waits =
      all_busy / (1 + kBusy + kBusy * kBusy / 2 + std::pow(kBusy, 3) / 6 + all_busy);
  const auto share_slower_than = [&](double seconds) {
    const double services = seconds / 0.04;
    const double gap = 4 - 1 - kBusy;
    return std::exp(-services) * (1 + waits * (1 - std::exp(-services * gap)) / gap);
  };
  EXPECT_NEAR(share_slower_than(run.at("1h", "latency{workload=web, quantile=0.99}")), 0.01, 1e-4);
  EXPECT_NEAR(share_slower_than(run.at("1h", "latency{workload=web, quantile=0.5}")), 0.5, 1e-3);
  EXPECT_NEAR(run.at("1h", "backlog"), 5 * waits * 0.8 / (1 - 0.8), 1e-3);
}

constexpr const char* kTwoPodsInEachZone =
    R"("node_pools": {"main": {"desired_size": 2, "multi_az_policy": "BALANCE"}},
  "workloads": {"web": {"replicas": 4, "cpu": "500m", "startup_time": "5m", "load": {"per_pod": 100, "demand": 100}}})";

TEST(PodTraffic, ADeadPodFailsItsShareUntilItIsEjected) {
  const std::string outage = R"(timeline=[{"at": "10m", "do": "zone_outage", "zone": "a"}])";
  for (const auto& [setting, seconds] : {std::pair{"seed=1", 0},
                                         {"workloads.web.load.balancer={}", 19},
                                         {"workloads.web.load.balancer.eject_after=40s", 40}}) {
    const Play run = play_cluster(kTwoPodsInEachZone, {outage, setting});
    EXPECT_NEAR(run.at_end("errors"), 50 * seconds, 1e-6) << setting;
    EXPECT_EQ(run.at_end("unserved"), 0) << setting;
  }
}

TEST(PodTraffic, APodThatIsDrainedFailsNoRequest) {
  const Play run = play_cluster(
      kTwoPodsInEachZone,
      {"workloads.web.load.balancer.eject_after=40s", "workloads.web.max_unavailable=1",
       R"(timeline=[{"at": "10m", "do": "update_node_pool", "upgrade_policy": {"use_replace": true}}])"});
  // The first node's two pods move to the second, and then all four move back.
  EXPECT_EQ(run.at_end("pods_evicted"), 6);
  EXPECT_EQ(run.at_end("errors + unserved"), 0);
}

TEST(PodTraffic, LoadMetricsAreNarrowedByWorkload) {
  const Play run =
      play_cluster(R"("duration": 100, "node_pools": {"main": {"desired_size": 1}}, "workloads": {
    "web": {"replicas": 2, "load": {"per_pod": 100, "demand": 50}},
    "api": {"replicas": 1, "load": {"per_pod": 10, "demand": 30}}})");
  EXPECT_NEAR(run.at_end("requests"), 8000, 1e-6);
  EXPECT_NEAR(run.at_end("requests{workload=web}"), 5000, 1e-6);
  EXPECT_NEAR(run.at_end("unserved{workload=api}"), 2000, 1e-6);
  EXPECT_EQ(run.at_end("unserved{workload=web}"), 0);
  EXPECT_EQ(run.at("50s", "demand{workload=api}"), 30);
}

}  // namespace
}  // namespace fleetsim
