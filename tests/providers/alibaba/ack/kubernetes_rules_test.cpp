#include "sim/model/kube/node_offer.h"
#include "sim/providers/alibaba/ack/pool_settings.h"
#include "sim/providers/alibaba/parts.h"
#include "tests/kube/cluster_play.h"

namespace fleetsim {

using alibaba::kubernetes_rules;
using alibaba::OwnClusterSettings;

namespace {

Resources both_reservations(const Resources& capacity, int minor_version) {
  const Reservations reserved = kubernetes_rules().default_reservations(capacity, minor_version);
  return reserved.kube + reserved.system;
}

Resources ack_allocatable(const Resources& capacity, const Kubelet& kubelet, int minor_version) {
  return allocatable_of(capacity, kubelet,
                        kubernetes_rules().default_reservations(capacity, minor_version));
}

TEST(Allocatable, DefaultReservationsAreThePublishedOnes) {
  struct Row {
    std::int64_t cores, gib, pods, new_cpu, new_mib, old_cpu, old_mib;
  };
  for (const Row& row : {Row{2, 4, 15, 70, 420, 100, 1024},
                         {4, 8, 48, 80, 783, 100, 1843},
                         {8, 16, 48, 90, 783, 200, 2662},
                         {16, 32, 213, 110, 2598, 400, 3645},
                         {32, 64, 213, 150, 2598, 800, 5611},
                         {64, 128, 213, 230, 2598, 1600, 9543},
                         {128, 256, 423, 390, 4908, 2400, 12164},
                         {256, 512, 453, 710, 5238, 3040, 17407}}) {
    const Resources capacity{row.cores * 1000, row.gib * kGibibyte, 0, row.pods};
    EXPECT_EQ(both_reservations(capacity, 28), (Resources{row.new_cpu, row.new_mib * kMebibyte}))
        << row.cores;
    EXPECT_EQ(both_reservations(capacity, 27), (Resources{row.old_cpu, row.old_mib * kMebibyte}))
        << row.cores;
  }
}

TEST(Allocatable, MatchesAPublishedNode) {
  constexpr std::int64_t kKibibyte = 1024;
  EXPECT_EQ(ack_allocatable({4000, 7'925'980 * kKibibyte}, {}, 26),
            (Resources{3900, 5'824'732 * kKibibyte}));
}

TEST(Allocatable, AGivenValueReplacesOnlyItsOwnHalf) {
  const Kubelet kubelet{.kube_reserved = {.millicores = Amount{500}},
                        .eviction_bytes = Amount{25, true}};
  EXPECT_EQ(ack_allocatable({4000, 8 * kGibibyte, 0, 48}, kubelet, 28),
            (Resources{4000 - 500 - 40, (8192 - 783 - 2048) * kMebibyte, 0, 48}));
}

TEST(Allocatable, TheNetworkLimitsPods) {
  const InstanceType type{.enis = 8, .ips_per_eni = 30};
  EXPECT_EQ(
      capacity_of(kubernetes_rules(), type,
                  {.own = OwnClusterSettings{.network = alibaba::NetworkPlugin::kTerway}}, {}, 0)
          .pods,
      213);
  EXPECT_EQ(
      capacity_of(kubernetes_rules(), type,
                  {.own = OwnClusterSettings{.network = alibaba::NetworkPlugin::kTerwayExclusive}},
                  {}, 0)
          .pods,
      7);
  EXPECT_EQ(capacity_of(kubernetes_rules(), type, {.own = OwnClusterSettings{.node_cidr_mask = 26}},
                        {}, 0)
                .pods,
            64);
  EXPECT_EQ(capacity_of(kubernetes_rules(), type, {.own = OwnClusterSettings{.node_cidr_mask = 26}},
                        {.max_pods = 9}, 0)
                .pods,
            9);
}

TEST(Scheduling, NodesCarryTheStandardLabels) {
  const struct {
    const char *type, *zone, *key, *value;
    int running;
  } rows[] = {
      {"four", "a", "kubernetes.io/arch", "amd64", 1},
      {"four", "a", "kubernetes.io/arch", "arm64", 0},
      {"four", "a", "beta.kubernetes.io/arch", "amd64", 1},
      {"four", "a", "beta.kubernetes.io/os", "linux", 1},
      {"four", "a", "beta.kubernetes.io/instance-type", "four", 1},
      {"four", "a", "failure-domain.beta.kubernetes.io/zone", "a", 1},
      {"four", "a", "topology.diskplugin.csi.alibabacloud.com/zone", "a", 1},
      {"four", "cn-hangzhou-h", "topology.kubernetes.io/region", "cn-hangzhou", 1},
      {"four", "ap-southeast-1a", "failure-domain.beta.kubernetes.io/region", "ap-southeast-1", 1},
      {"four", "cn-hangzhou-h", "topology.kubernetes.io/region", "cn-beijing", 0},
      {"gpu", "a", "aliyun.accelerator/nvidia_count", "2", 1},
      {"ecs.g8y.xlarge", "a", "kubernetes.io/arch", "arm64", 1},
      {"ecs.c6r.xlarge", "a", "kubernetes.io/arch", "amd64", 0},
      {"ecs.r7.xlarge", "a", "kubernetes.io/arch", "amd64", 1},
  };
  for (const auto& row : rows) {
    // The pool starts empty, so the autoscaler's template must carry the label too.
    const Play run = play_cluster(fmt::format(R"("cloud": {{"zones": ["{}"]}},
      "node_pools": {{"main": {{"instance_types": ["{}"], "scaling_config": {{"max_size": 1}}}}}},
      "workloads": {{"app": {{"replicas": 1, "node_selector": {{"{}": "{}"}}}}}})",
                                              row.zone, row.type, row.key, row.value));
    EXPECT_EQ(run.at_end("pods_running"), row.running) << row.key << "=" << row.value;
    EXPECT_EQ(run.warns(WarningCode::kPodsFitNowhere), row.running == 0)
        << row.key << "=" << row.value;
  }
}

}  // namespace
}  // namespace fleetsim
