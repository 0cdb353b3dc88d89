#include "sim/model/kube/node_offer.h"
#include "sim/providers/alibaba/assumptions.h"
#include "sim/providers/alibaba/parts.h"
#include "tests/kube/cluster_play.h"

namespace fleetsim {
namespace {

TEST(Allocatable, FivePodsFitUnderACustomKubelet) {
  const std::string fields =
      R"("workloads": {"app": {"replicas": 9, "cpu": "500m", "memory": "1Gi"}},
    "node_pools": {"main": {"desired_size": "1", "kubelet_configuration": [{
      "system_reserved": {"cpu": "1", "memory": "1Gi"}, "kube_reserved": {"cpu": "500m", "memory": "1Gi"},
      "eviction_hard": {"memory.available": "1024Mi"}}]}})";
  EXPECT_EQ(play_cluster(fields).at_end("pods_running"), 5);
  EXPECT_EQ(play_cluster(fields, {"assumptions.memory_overhead=0.065"}).at_end("pods_running"), 4);
  EXPECT_EQ(play_cluster(fields, {"cluster.daemon_sets.cpu=600m"}).at_end("pods_running"), 3);
  EXPECT_EQ(play_cluster(fields, {"node_pools.main.kubelet_configuration.max_pods=4",
                                  "node_pools.main.daemon_sets.pods=2"})
                .at_end("pods_running"),
            2);
}

TEST(Scheduling, SelectorsTaintsAndGpus) {
  const Play run = play_cluster(R"("node_pools": {
      "main": {"desired_size": 1, "labels": [{"key": "tier", "value": "web"}]},
      "train": {"desired_size": 1, "instance_types": ["gpu"], "taints": [{"key": "gpu", "value": "yes"}]}},
    "workloads": {
      "web": {"replicas": 5, "cpu": 1, "node_selector": {"tier": "web"}},
      "job": {"replicas": 3, "gpu": 1, "tolerations": [{"key": "gpu", "value": "yes"}]},
      "rude": {"replicas": 1, "gpu": 1, "tolerations": [{"key": "gpu", "value": "no"}]},
      "zonal": {"replicas": 1, "node_selector": {"topology.kubernetes.io/zone": "a"}}})");
  EXPECT_EQ(run.at_end("pods_running{workload=web}"), 3);
  EXPECT_EQ(run.at_end("pods_running{workload=job}"), 2);
  EXPECT_EQ(run.at_end("pods_running{workload=rude}"), 0);
  EXPECT_EQ(run.at_end("pods_running{workload=zonal}"), 1);
  EXPECT_TRUE(run.warns(WarningCode::kPodsFitNowhere));
}

TEST(Scheduling, NewTaintsReachOldNodesOnlyOnRequest) {
  const std::string fields =
      R"("node_pools": {"main": {"desired_size": 1}}, "workloads": {"app": {"replicas": 2}},
    "timeline": [{"at": "1h", "do": "update_node_pool", "update_nodes": true, "taints": [{"key": "k", "effect": "NoExecute"}]}])";
  EXPECT_EQ(play_cluster(fields).steps("pods_running"), "0s=2 1h=0");
  EXPECT_EQ(play_cluster(fields, {"timeline[0].update_nodes=false"}).steps("pods_running"), "0s=2");
  EXPECT_EQ(play_cluster(fields, {"timeline[0].taints[0].effect=NoSchedule"}).steps("pods_running"),
            "0s=2");
}

TEST(Scheduling, MemoryNeedsItsUnit) {
  for (const char* memory : {"4", "512m", "4GB", "-1Gi"}) {
    EXPECT_ANY_THROW(play_cluster(R"("workloads": {"app": {"replicas": 1}})",
                                  {fmt::format("workloads.app.memory={}", memory)}))
        << memory;
  }
}

TEST(Allocatable, TheHiddenShareOfMemoryFallsWithSize) {
  const Assumptions assume{AssumptionValues(alibaba::assumption_table())};
  const KubernetesRules& rules = alibaba::kubernetes_rules();
  const auto hidden_share = [](double kibibytes, double gib) {
    return 1 - kibibytes / 0x1p20 / gib;
  };
  // Published nodes of 8 and 16 GiB.
  EXPECT_NEAR(rules.memory_overhead(8, assume), hidden_share(7'925'980, 8), 0.01);
  EXPECT_NEAR(rules.memory_overhead(16, assume), hidden_share(16'117'896, 16), 0.001);
  // Halfway from 8 to 60 GiB, halfway from 0.52 to 1.2 GiB is hidden.
  EXPECT_DOUBLE_EQ(rules.memory_overhead(34, assume), 0.86 / 34);
  EXPECT_EQ(rules.memory_overhead(60, assume), 0.02);
  EXPECT_EQ(rules.memory_overhead(768, assume), 0.02);
}

TEST(Allocatable, ALargeNodeHoldsALargePodUnlessOneShareIsGivenForAll) {
  // 98% of 768 GiB is 752.6, and 95% is 729.6. Reservations take about 1 more.
  const auto running = [](const std::string& assumptions) {
    return play_cluster(R"("node_pools": {"main": {"desired_size": 1}},
                           "workloads": {"job": {"replicas": 1, "memory": "740Gi"}})",
                        {"cloud.instance_types.four.memory_gib=768", "assumptions=null",
                         "assumptions=" + assumptions})
        .at_end("pods_running");
  };
  EXPECT_EQ(running("{}"), 1);
  EXPECT_EQ(running(R"({"memory_overhead": 0.05})"), 0);
  EXPECT_EQ(running(R"({"memory_overhead": 0.05, "large_memory_overhead": 0.02})"), 1);
}

}  // namespace
}  // namespace fleetsim
