#include "tests/kube/cluster_play.h"

namespace fleetsim {
namespace {

constexpr const char* kHardSpread =
    R"(workloads.web.topology_spread=[{"topology_key": "topology.kubernetes.io/zone"}])";
constexpr const char* kSoftSpread =
    R"(workloads.web.topology_spread=[{"topology_key": "topology.kubernetes.io/zone", "when_unsatisfiable": "ScheduleAnyway"}])";
/// What the scheduler applies to a pod that has no constraints of its own.
constexpr const char* kDefaultSpread = R"(workloads.web.topology_spread=[
  {"topology_key": "topology.kubernetes.io/zone", "max_skew": 5, "when_unsatisfiable": "ScheduleAnyway"},
  {"topology_key": "kubernetes.io/hostname", "max_skew": 3, "when_unsatisfiable": "ScheduleAnyway"}])";

Play play_three_zones(int nodes, const std::string& timeline, std::vector<std::string> settings) {
  return play_cluster(fmt::format(R"("cloud": {{"zones": ["a", "b", "c"]}},
    "node_pools": {{"main": {{"desired_size": {}, "multi_az_policy": "BALANCE"}}}},
    "workloads": {{"web": {{"replicas": 3, "cpu": "500m", "memory": "1Gi", "startup_time": "1m", "max_unavailable": 1}}}},
    "timeline": [{}])",
                                  nodes, timeline),
                      std::move(settings));
}

/// The replicas that run just after the worst of the three outages. `others` more pods each take
/// about a third of a node.
double fewest_survivors(int nodes, bool upgrades, const char* spread, int others = 0) {
  const char* upgrade =
      R"({"at": "1m", "do": "update_node_pool", "upgrade_policy": {"use_replace": true}},)";
  const std::string crowd =
      fmt::format(R"(workloads.other={{"replicas": {}, "cpu": 1, "memory": "2Gi"}})", others);
  double fewest = 3;
  for (const char* zone : {"a", "b", "c"}) {
    const Play run =
        play_three_zones(nodes,
                         fmt::format(R"({}{{"at": "2h", "do": "zone_outage", "zone": "{}"}})",
                                     upgrades ? upgrade : "", zone),
                         {spread, crowd});
    EXPECT_EQ(run.at("119m", "refreshes{status=Successful}"), upgrades ? 1 : 0)
        << nodes << " nodes";
    fewest = std::min(fewest, run.at("7201s", "pods_running{workload=web}"));
  }
  return fewest;
}

TEST(ZoneLoss, ThreeSpreadReplicasKeepTwoBeforeAndAfterAnUpgrade) {
  for (const char* spread : {kHardSpread, kSoftSpread, kDefaultSpread}) {
    for (int nodes = 6; nodes <= 15; ++nodes) {
      for (const bool upgrades : {false, true})
        EXPECT_EQ(fewest_survivors(nodes, upgrades, spread), 2)
            << nodes << " nodes, upgrade " << upgrades << ", " << spread;
    }
  }
}

TEST(ZoneLoss, OnlyAHardSpreadOutlastsAnUpgradeThatFillsAZone) {
  for (int nodes = 6; nodes <= 15; ++nodes)
    EXPECT_EQ(fewest_survivors(nodes, true, kHardSpread, nodes), 2) << nodes << " nodes";
  // The third batch takes four of seven nodes. Three other pods fill the node that is left in one
  // zone, so a replica that only prefers that zone goes to another, and stays.
  for (const char* spread : {kSoftSpread, kDefaultSpread})
    EXPECT_EQ(fewest_survivors(7, true, spread, 7), 1) << spread;
}

constexpr const char* kHourWithoutA =
    R"({"at": "10m", "do": "zone_outage", "zone": "a", "for": "1h"})";

TEST(ZoneLoss, AHardSpreadKeepsTheLostZonesPodPending) {
  const Play run = play_three_zones(6, kHourWithoutA, {kHardSpread});
  EXPECT_EQ(run.steps("pods_running"), "0s=3 10m=2 1h11m=3");
  EXPECT_EQ(last_why(run, Happening::kPodsPending), ClusterReason::kTopologySpread);
}

TEST(ZoneLoss, ThePodMovesIfTheLostZoneDoesNotCount) {
  const std::vector<std::string> cases[] = {
      {kSoftSpread},
      {kHardSpread, "assumptions.lost_zone_keeps_nodes=false"},
      {R"(workloads.web.topology_spread=[{"topology_key": "topology.kubernetes.io/zone", "node_taints_policy": "Honor"}])"},
      {R"(workloads.web.topology_spread=[{"topology_key": "topology.kubernetes.io/zone", "max_skew": 2}])"}};
  for (const std::vector<std::string>& settings : cases)
    EXPECT_EQ(play_three_zones(6, kHourWithoutA, settings).steps("pods_running"),
              "0s=3 10m=2 11m=3")
        << settings.back();
}

TEST(ZoneLoss, AVolumeKeepsTheLostZonesPodPending) {
  const Play run =
      play_three_zones(6, kHourWithoutA, {kSoftSpread, "workloads.web.zonal_volume=true"});
  // The pool has replaced its nodes in the other zones, so the pod outwaits even the outage.
  EXPECT_EQ(run.steps("pods_running"), "0s=3 10m=2");
  EXPECT_EQ(run.at_end("in_service"), 6);
  EXPECT_EQ(last_why(run, Happening::kPodsPending), ClusterReason::kVolumeZone);
}

TEST(ZoneLoss, PodMetricsAreNarrowedByZone) {
  const Play run = play_three_zones(6, kHourWithoutA, {kSoftSpread});
  EXPECT_EQ(run.steps("pods_running{zone=a}"), "0s=1 10m=0");
  EXPECT_EQ(run.steps("pods_evicted{zone=a}"), "0s=0 10m=1");
  EXPECT_EQ(run.at_end("pods_evicted{zone=b} + pods_evicted{zone=c}"), 0);
  // A pod that is starting belongs to its node's zone, and one that has no node to none.
  const std::string in_zones = "pods_pending{zone=a} + pods_pending{zone=b} + pods_pending{zone=c}";
  EXPECT_EQ(run.steps(in_zones), "0s=0 10m=1 11m=0");
  EXPECT_EQ(play_three_zones(6, kHourWithoutA, {kHardSpread}).at("30m", in_zones), 0);
}

}  // namespace
}  // namespace fleetsim
