// The rules are those of Kubernetes' page "Pod Priority and Preemption", and the order among nodes
// is that of the scheduler's source.

#include "tests/kube/cluster_play.h"

namespace fleetsim {
namespace {

/// One node in each zone, with 3920m to give. At 10 minutes `urgent` asks for a pod of 3 cores.
Play play_urgent(const std::string& workloads, std::vector<std::string> settings = {}) {
  return play_cluster(R"("node_pools": {"main": {"desired_size": 2, "multi_az_policy": "BALANCE"}},
    "workloads": {"urgent": {"replicas": [[0, 0], ["10m", 1]], "cpu": 3, "priority": 100}, )" +
                          workloads + "}",
                      std::move(settings));
}

std::string held_in(const char* zone, const char* name, int replicas, const char* cpu,
                    int priority) {
  return fmt::format(
      R"("{}": {{"replicas": {}, "cpu": "{}", "priority": {}, "node_selector": {{"topology.kubernetes.io/zone": "{}"}}}})",
      name, replicas, cpu, priority, zone);
}

std::string victims_of(const Play& run) {
  std::string text;
  for (const auto& [at, event] : run.all<ClusterEvent>()) {
    if (event.why == ClusterReason::kPreempted)
      text +=
          fmt::format("{}{}:{}", text.empty() ? "" : " ",
                      run.scenario().cluster.workloads[present(event.workload)].name, event.count);
  }
  return text;
}

TEST(Preemption, ChoosesTheVictimsThatMatterLeast) {
  const std::string peer = held_in("b", "peer", 1, "3", 100);
  const struct {
    const char* why;
    std::string workloads;
    const char* victims;
  } cases[] = {
      {"a node with room comes first", held_in("a", "low", 1, "3", 1), ""},
      {"an equal priority is safe", held_in("a", "equal", 1, "3", 100) + "," + peer, ""},
      {"no more than are needed", held_in("a", "low", 4, "500m", 1) + "," + peer, "low:3"},
      {"the higher priority is spared first",
       held_in("a", "low", 1, "600m", 1) + "," + held_in("a", "mid", 1, "600m", 5) + "," + peer,
       "low:1"},
      {"none if all of them would not be enough",
       held_in("a", "low", 1, "2", 1) + "," + held_in("a", "equal", 1, "1", 100) + "," + peer, ""},
      {"the node whose highest victim is lowest",
       held_in("a", "mid", 1, "3", 5) + "," + held_in("b", "low", 3, "1", 1), "low:3"},
      {"then the one with fewer victims",
       held_in("a", "many", 3, "1", -5) + "," + held_in("b", "one", 1, "3", -5), "one:1"}};
  for (const auto& [why, workloads, victims] : cases)
    EXPECT_EQ(victims_of(play_urgent(workloads)), victims) << why;
}

std::string low_and_mid() {
  return held_in("a", "low", 1, "3", 1) + "," + held_in("b", "mid", 1, "3", 5);
}

TEST(Preemption, KeepsToBudgetsOnlyIfItCan) {
  const std::string guard_low = "workloads.low.max_unavailable=0";
  EXPECT_EQ(victims_of(play_urgent(low_and_mid())), "low:1");
  EXPECT_EQ(victims_of(play_urgent(low_and_mid(), {guard_low})), "mid:1");
  EXPECT_EQ(victims_of(play_urgent(low_and_mid(), {guard_low, "workloads.mid.max_unavailable=0"})),
            "low:1");
}

TEST(Preemption, ANonPreemptingPodWaitsButIsFirstInLine) {
  const Play run = play_urgent(
      R"("old": {"replicas": [[0, 2], ["20m", 1]], "cpu": 3}, "earlier": {"replicas": [[0, 0], ["5m", 1]], "cpu": 3})",
      {"workloads.urgent.preemption_policy=Never"});
  EXPECT_EQ(victims_of(run), "");
  EXPECT_EQ(run.steps("pods_running{workload=urgent}"), "0s=0 20m=1");
  EXPECT_EQ(run.steps("pods_running{workload=earlier}"), "0s=0");
}

TEST(Preemption, ANonPreemptingPodCanBeAVictim) {
  EXPECT_EQ(victims_of(play_urgent(low_and_mid(), {"workloads.low.preemption_policy=Never"})),
            "low:1");
}

TEST(Preemption, ThePreemptorWaitsOutTheGracePeriodAndThenStarts) {
  const Play run = play_urgent(low_and_mid(), {"workloads.low.termination_grace_period_seconds=30",
                                               "workloads.urgent.startup_time=10s"});
  EXPECT_EQ(run.steps("pods_running{workload=low}"), "0s=1 10m=0");
  EXPECT_EQ(run.steps("pods_running{workload=urgent}"), "0s=0 10m40s=1");
}

TEST(Preemption, NoPodUsesAVictimsRoomBeforeItHasStopped) {
  // The first of the three evicts a pod that is large enough to make room for them all.
  const Play run = play_urgent(
      low_and_mid(), {"workloads.low.termination_grace_period_seconds=30", "workloads.urgent.cpu=1",
                      R"(workloads.urgent.replicas=[[0, 0], ["10m", 3]])"});
  EXPECT_EQ(victims_of(run), "low:1");
  EXPECT_EQ(run.steps("pods_running{workload=urgent}"), "0s=0 10m30s=3");
}

TEST(Preemption, LiftsAnAntiAffinityOnlyOnTheNodeItself) {
  // Both nodes are in the same domain of `kubernetes.io/os`, and `urgent` must go to zone a.
  const std::vector<std::string> settings{
      R"(workloads.urgent.node_selector={"topology.kubernetes.io/zone": "a"})",
      R"(workloads.urgent.pod_anti_affinity=[{"topology_key": "kubernetes.io/os", "workloads": ["low"]}])"};
  EXPECT_EQ(victims_of(play_urgent(held_in("a", "low", 1, "100m", 1), settings)), "low:1");
  const Play across = play_urgent(held_in("b", "low", 1, "100m", 1), settings);
  EXPECT_EQ(victims_of(across), "");
  EXPECT_EQ(across.at_end("pods_pending{workload=urgent}"), 1);
}

TEST(Preemption, ABufferOfLowPriorityPodsSavesTheWaitForANode) {
  const std::string fields =
      R"("node_pools": {"main": {"scaling_config": {"min_size": 2, "max_size": 5}}},
    "workloads": {"web": {"replicas": [[0, 1], ["10m", 2]], "cpu": 3}, "spare": {"replicas": 1, "cpu": 3}})";
  EXPECT_EQ(play_cluster(fields).steps("pods_pending{workload=web}"), "0s=0 10m=1 12m=0");
  const Play run = play_cluster(fields, {"workloads.spare.priority=-1"});
  EXPECT_EQ(run.steps("pods_pending{workload=web}"), "0s=0");
  // It is the buffer that waits, and that has the autoscaler restore it.
  EXPECT_EQ(run.steps("pods_pending{workload=spare}"), "0s=0 10m=1 12m=0");
  EXPECT_EQ(run.steps("in_service"), "0s=2 12m=3");
}

}  // namespace
}  // namespace fleetsim
