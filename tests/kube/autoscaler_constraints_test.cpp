#include "tests/kube/cluster_play.h"

namespace fleetsim {
namespace {

constexpr const char* kOnePool = R"("cloud": {"zones": ["a", "b", "c"]},
  "node_pools": {"main": {"multi_az_policy": "BALANCE", "scaling_config": {"max_size": 9}}},
  "workloads": {"app": {"replicas": 3, "cpu": "100m"}})";
constexpr const char* kPoolForEachZone = R"("cloud": {"zones": ["a", "b", "c"]}, "node_pools": {
    "main": {"zones": ["a"], "scaling_config": {"max_size": 9}},
    "second": {"zones": ["b"], "instance_types": ["four"], "scaling_config": {"max_size": 9}},
    "third": {"zones": ["c"], "instance_types": ["four"], "scaling_config": {"max_size": 9}}},
  "workloads": {"app": {"replicas": 3, "cpu": "100m"}})";

constexpr const char* kNeedsThreeZones =
    R"(workloads.app.topology_spread=[{"topology_key": "topology.kubernetes.io/zone", "min_domains": 3}])";
constexpr const char* kOneInEachZone =
    R"(workloads.app.pod_anti_affinity=[{"topology_key": "topology.kubernetes.io/zone"}])";
constexpr const char* kOneOnEachNode =
    R"(workloads.app.pod_anti_affinity=[{"topology_key": "kubernetes.io/hostname"}])";
constexpr const char* kBlindToZones = "assumptions.autoscaler_knows_zones=false";

std::string final_by_zone(const Play& run, const char* metric) {
  std::string counts;
  for (const char* zone : {"a", "b", "c"})
    counts += fmt::format("{}", run.at_end(fmt::format("{}{{zone={}}}", metric, zone)));
  return counts;
}

TEST(ScaleUpForRules, BuysANodeForEachPodThatMustBeAlone) {
  EXPECT_EQ(happenings(play_cluster(kOnePool), Happening::kScaleUp), "0:1");
  const Play run = play_cluster(kOnePool, {kOneOnEachNode, kBlindToZones});
  EXPECT_EQ(happenings(run, Happening::kScaleUp), "0:3");
  EXPECT_EQ(run.steps("pods_running"), "0s=0 2m=3");
}

TEST(ScaleUpForRules, ABalancedPoolReachesEveryZoneInOneScan) {
  for (const char* rule : {kNeedsThreeZones, kOneInEachZone}) {
    const Play run = play_cluster(kOnePool, {rule});
    EXPECT_EQ(happenings(run, Happening::kScaleUp), "0:3") << rule;
    EXPECT_EQ(final_by_zone(run, "pods_running"), "111") << rule;
  }
}

TEST(ScaleUpForRules, APoolForEachZoneTakesAScanForEach) {
  for (const char* rule : {kNeedsThreeZones, kOneInEachZone}) {
    const Play run = play_cluster(kPoolForEachZone, {rule, kBlindToZones});
    EXPECT_EQ(happenings(run, Happening::kScaleUp), "0:1 30:1 60:1") << rule;
    EXPECT_EQ(final_by_zone(run, "pods_running"), "111") << rule;
  }
}

TEST(ScaleUpForRules, BuysNoNodeThatWouldLandInTheWrongZone) {
  for (const auto& [rule, why] : {std::pair{kNeedsThreeZones, ClusterReason::kTopologySpread},
                                  {kOneInEachZone, ClusterReason::kAntiAffinity}}) {
    const Play run = play_cluster(kOnePool, {rule, "node_pools.main.multi_az_policy=PRIORITY"});
    EXPECT_EQ(final_by_zone(run, "launched"), "100") << rule;
    EXPECT_EQ(last_why(run, Happening::kPodsPending), why) << rule;
  }
}

TEST(ScaleUpForRules, AnAutoscalerThatDoesNotKnowTheZoneLeavesThePoolAlone) {
  EXPECT_EQ(play_cluster(kOnePool, {kNeedsThreeZones, kBlindToZones}).at_end("launched"), 0);
}

TEST(ScaleUpForRules, CountsOnTheRoomThatANewNodeOpensInOtherZones) {
  // The nodes in a and b have room for 7 pods each, and a pod in c lets each of them take one more.
  const Play run = play_cluster(
      kPoolForEachZone, {kNeedsThreeZones, "workloads.app.cpu=500m", "workloads.app.replicas=21",
                         "node_pools.main.desired_size=1", "node_pools.second.desired_size=1"});
  EXPECT_EQ(final_by_zone(run, "launched"), "001");
  EXPECT_EQ(run.steps("pods_running"), "0s=2 2m=21");
}

/// The pod leaves its volume in zone b, and returns after its node has been removed.
Play play_returning_pod(const char* pools, const std::string& pool,
                        std::vector<std::string> settings) {
  settings.insert(settings.end(), {"workloads.app.zonal_volume=true",
                                   R"(workloads.app.replicas=[[0, 1], ["10m", 0], ["1h", 1]])",
                                   "node_pools." + pool + R"(.instances=[{"zone": "b"}])",
                                   "node_pools." + pool + ".desired_size=1"});
  return play_cluster(pools, std::move(settings));
}

TEST(ScaleUpForVolumes, GrowsThePoolOfTheVolumesZone) {
  const Play run =
      play_returning_pod(kPoolForEachZone, "second",
                         {"autoscaler.expander=priority",
                          R"(autoscaler.priorities={"9": "main,third", "1": "second"})"});
  EXPECT_EQ(final_by_zone(run, "launched"), "010");
  EXPECT_EQ(run.steps("pods_running"), "0s=1 10m=0 1h2m=1");
}

TEST(ScaleUpForVolumes, ABalancedPoolGrowsUntilItComesToTheZone) {
  const Play run = play_returning_pod(kOnePool, "main", {});
  EXPECT_EQ(final_by_zone(run, "launched"), "110");
  EXPECT_EQ(final_by_zone(run, "in_service"), "010");
  EXPECT_EQ(run.steps("pods_running"), "0s=1 10m=0 1h2m=1");
}

TEST(ScaleUpForVolumes, APoolThatIsFullBeforeItComesToTheZoneSaysSo) {
  const Play run =
      play_returning_pod(kOnePool, "main", {"node_pools.main.scaling_config.max_size=1"});
  EXPECT_EQ(run.at_end("launched"), 0);
  EXPECT_EQ(last_why(run, Happening::kPodsPending), ClusterReason::kAtMaxSize);
}

TEST(ScaleUpForVolumes, APoolThatPrefersAnotherZoneStrandsThePod) {
  const Play run =
      play_returning_pod(kOnePool, "main", {"node_pools.main.multi_az_policy=PRIORITY"});
  EXPECT_EQ(run.at_end("launched"), 0);
  EXPECT_EQ(last_why(run, Happening::kPodsPending), ClusterReason::kVolumeZone);
}

TEST(ScaleUpForVolumes, APoolThatRecyclesGrowsWhereItsStoppedNodeIs) {
  const Play run = play_returning_pod(
      kOnePool, "main",
      {"node_pools.main.multi_az_policy=PRIORITY", "node_pools.main.scaling_policy=recycle"});
  EXPECT_EQ(happenings(run, Happening::kScaleUp), "3600:1");
  EXPECT_EQ(run.steps("pods_running"), "0s=1 10m=0 1h1m=1");
}

TEST(ScaleDownForRules, KeepsTheNodesWhosePodsMayGoNowhereElse) {
  const std::pair<const char*, int> cases[] = {
      {"seed=1", 1},
      {kOneOnEachNode, 3},
      {kOneInEachZone, 3},
      {"workloads.app.zonal_volume=true", 3},
      // A node that is being drained still makes its zone the emptiest, unless taints are honored.
      {R"(workloads.app.topology_spread=[{"topology_key": "topology.kubernetes.io/zone"}])", 3},
      {R"(workloads.app.topology_spread=[{"topology_key": "topology.kubernetes.io/zone", "node_taints_policy": "Honor"}])",
       1},
      {R"(workloads.app.topology_spread=[{"topology_key": "topology.kubernetes.io/zone", "when_unsatisfiable": "ScheduleAnyway"}])",
       1}};
  for (const auto& [rule, nodes] : cases) {
    const Play run = play_cluster(kOnePool, {"node_pools.main.desired_size=3", rule});
    EXPECT_EQ(run.at_end("in_service"), nodes) << rule;
    EXPECT_EQ(run.at_end("launched + max(pods_pending)"), 0) << rule;
  }
}

// The cluster autoscaler's FAQ gives the cutoff, and what becomes of the pods below it.
TEST(ExpendablePods, AddNoNode) {
  EXPECT_EQ(play_cluster(kOnePool, {"workloads.app.priority=-10"}).at_end("launched"), 1);
  const Play run = play_cluster(kOnePool, {"workloads.app.priority=-11"});
  EXPECT_EQ(run.at_end("launched"), 0);
  EXPECT_EQ(last_why(run, Happening::kPodsPending), ClusterReason::kExpendable);
  EXPECT_EQ(play_cluster(kOnePool, {"workloads.app.priority=-1",
                                    "autoscaler.expendable_pods_priority_cutoff=0"})
                .at_end("launched"),
            0);
}

TEST(ExpendablePods, KeepNoNode) {
  const std::string fields =
      R"("node_pools": {"main": {"desired_size": 3, "scaling_config": {"min_size": 1, "max_size": 3}}},
    "workloads": {"batch": {"replicas": 3, "cpu": 3, "priority": -11, "max_unavailable": 0}})";
  EXPECT_EQ(play_cluster(fields).steps("in_service"), "0s=3 10m30s=1");
  EXPECT_EQ(play_cluster(fields, {"workloads.batch.priority=-10"}).steps("in_service"), "0s=3");
}

}  // namespace
}  // namespace fleetsim
